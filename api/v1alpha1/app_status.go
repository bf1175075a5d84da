package v1alpha1

// AppStatus compares the version of an app that a cluster should run with the one that it does.
type AppStatus struct {
	// Name is the app's name.
	Name string `json:"name"`
	// Desired is its version in the release. It is empty if the release no longer gives the cluster this app.
	Desired string `json:"desired,omitempty"`
	// Installed is the version of its chart that runs. It is empty if none does, or if that cannot be seen.
	Installed string `json:"installed,omitempty"`
	// Ready is true if it is seen to be installed and to work.
	Ready bool `json:"ready,omitempty"`
	// Reason names what is wrong with it, or what it waits for.
	Reason string `json:"reason,omitempty"`
	// Message explains the reason.
	Message string `json:"message,omitempty"`
}

// Inspection is what the operator last found when it read from a cluster itself.
type Inspection struct {
	// Reason names why it could not.
	Reason string `json:"reason,omitempty"`
	// Message explains the reason.
	Message string `json:"message,omitempty"`
	// Apps are those of which it found something that their HelmReleases do not show.
	Apps []AppInspection `json:"apps,omitempty"`
}

// AppInspection is what was found of one app.
type AppInspection struct {
	// Name is the app's name.
	Name string `json:"name"`
	// Installed is the version of a Helm release that has no HelmRelease of ours.
	Installed string `json:"installed,omitempty"`
	// Reason names why it was not changed, or does not work.
	Reason string `json:"reason,omitempty"`
	// Message explains the reason.
	Message string `json:"message,omitempty"`
	// Images are the keys at which its adopted values set an image's tag or digest, or * if those could not be checked.
	Images []string `json:"images,omitempty"`
}
