package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConditionUpToDate is the condition of a ReleaseBinding. It is true if the cluster runs what its label says.
const ConditionUpToDate = "UpToDate"

// ReleaseBinding is the operator's record of what one cluster runs, and may still use.
// ---
// There is no status subresource, so that one request writes both the record and the status. Both are atomic: the
// operator is their only writer, and tracking the owner of each field would make a binding a quarter larger.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=giantswarm
// +kubebuilder:printcolumn:name="Release",type=string,JSONPath=`.status.release`,description="The release that the cluster's label names"
// +kubebuilder:printcolumn:name="Kubernetes",type=string,JSONPath=`.status.kubernetes.summary`,description="The Kubernetes versions that really run"
// +kubebuilder:printcolumn:name="UpToDate",type=string,JSONPath=`.status.conditions[?(@.type=="UpToDate")].status`,description="Whether the cluster runs what its label says"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="UpToDate")].reason`,description="Why it is up to date or not"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="UpToDate")].message`,priority=1,description="The reason in words"
type ReleaseBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec   ReleaseBindingSpec   `json:"spec"`
	Status ReleaseBindingStatus `json:"status,omitzero"`
}

// ReleaseBindingList is a list of ReleaseBindings.
//
// +kubebuilder:object:root=true
type ReleaseBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ReleaseBinding `json:"items"`
}

// ReleaseBindingSpec is the record. It is in the spec because backups drop status.
// +structType=atomic
type ReleaseBindingSpec struct {
	// Holds are the revisions whose components the cluster may still use. A hold ends one upgrade hold after its `doneAt`.
	Holds []RevisionHold `json:"holds,omitempty"`
	// Revision is the one whose apps and topology the cluster is given. It holds no component.
	Revision string `json:"revision,omitempty"`
	// Rollouts has its progress in each rollout.
	Rollouts []RolloutProgress `json:"rollouts,omitempty"`
	// Variables names the topology variables that releases have set, so that a later hop can remove them.
	Variables []string `json:"variables,omitempty"`
}

// RolloutProgress is how far one rollout has taken a cluster. It outlives the rollout, until another takes the cluster.
type RolloutProgress struct {
	// Name is the rollout's name.
	Name string `json:"name"`
	// ID tells the rollout from another of the same name.
	ID string `json:"id"`
	// Release is the release that the rollout moves clusters to.
	Release string `json:"release"`
	// Wave is the wave in which the cluster had its turn.
	Wave string `json:"wave"`
	// Stage is joined, before, apps, starting, awaiting, upgrading, after, done or failed.
	Stage string `json:"stage"`
	// Since is when that stage began.
	Since metav1.MicroTime `json:"since,omitzero"`
	// From is the release at which the present hop begins.
	From string `json:"from,omitempty"`
	// To is the release at which it ends.
	To string `json:"to,omitempty"`
	// Revision is the revision that the cluster gets with its present or last hop.
	Revision string `json:"revision,omitempty"`
	// StatusBefore is when the cluster's status had last changed before the hop.
	StatusBefore metav1.MicroTime `json:"statusBefore,omitzero"`
	// AlreadyThere is true if the cluster's label named the release before its turn.
	AlreadyThere bool `json:"alreadyThere,omitempty"`
	// Hopped is true once it has finished a hop.
	Hopped bool `json:"hopped,omitempty"`
	// Retried is true while it is being tried again.
	Retried bool `json:"retried,omitempty"`
	// Retries is how often the rollout had been retried when the cluster failed.
	Retries int32 `json:"retries,omitempty"`
	// Reason names why it has failed, or what it waits for.
	Reason string `json:"reason,omitempty"`
	// Message explains the reason.
	Message string `json:"message,omitempty"`
}

// RevisionHold keeps the components of one revision of a release for a cluster.
type RevisionHold struct {
	// Release is the name of the release.
	Release string `json:"release"`
	// Revision is the ID of the revision. It is empty if the operator has never seen the one that the cluster runs.
	Revision string `json:"revision,omitempty"`
	// Components are the names of the components that the cluster may run, where no revision lists them.
	Components []string `json:"components,omitempty"`
	// Scheduled is true if the cluster has only had an upgrade to the release scheduled.
	Scheduled bool `json:"scheduled,omitempty"`
	// LeftAt is since when the cluster no longer names this revision.
	LeftAt *metav1.Time `json:"leftAt,omitempty"`
	// DoneAt is since when the cluster has been done with the upgrade away from this revision. The hold ends one
	// upgrade hold later.
	DoneAt *metav1.Time `json:"doneAt,omitempty"`
}

// ReleaseBindingStatus says what a cluster runs.
// +structType=atomic
type ReleaseBindingStatus struct {
	// Release names the releases that the cluster's label matches, or is the label if it matches none.
	Release string `json:"release,omitempty"`
	// Kubernetes compares the release's Kubernetes version with those that run.
	Kubernetes KubernetesStatus `json:"kubernetes,omitzero"`
	// Apps are those of its release, and those that the operator has installed. It is empty if none of them can be seen.
	Apps []AppStatus `json:"apps,omitempty"`
	// DeploysApps is true if the operator installs this cluster's apps.
	DeploysApps bool `json:"deploysApps,omitempty"`
	// Inspection is what the operator last found in the cluster itself.
	Inspection Inspection `json:"inspection,omitzero"`
	// Conditions has UpToDate.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// KubernetesStatus compares the Kubernetes version that a cluster should run with those that it does.
type KubernetesStatus struct {
	// Desired is the version of the release's kubernetes component.
	Desired string `json:"desired,omitempty"`
	// Running are the versions of the cluster's machines, the lowest first. It is empty if the cluster shows none.
	Running []string `json:"running,omitempty"`
	// Summary is Running as text, or Unknown.
	Summary string `json:"summary,omitempty"`
}
