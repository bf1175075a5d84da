package v1alpha1

// Gate is the point in a release's deployment at which a job runs by itself.
//
// +kubebuilder:validation:Enum=PreDeploy;PostDeploy
type Gate string

// The gates.
const (
	GatePreDeploy  Gate = "PreDeploy"
	GatePostDeploy Gate = "PostDeploy"
)

// ReleaseJob defines a job once, for gates and batches to run.
type ReleaseJob struct {
	// Name is how a ReleaseBatch refers to the job.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Gate runs the job before or after the deployment. Without it, only a ReleaseBatch runs the job.
	// +optional
	Gate Gate `json:"gate,omitempty"`
	// Image is the container image.
	// +kubebuilder:validation:MinLength=1
	Image string `json:"image"`
}
