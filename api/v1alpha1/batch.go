package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ReleaseBatch runs one job of a release many times.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=giantswarm
type ReleaseBatch struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ReleaseBatchSpec `json:"spec"`
	// +optional
	Status ReleaseBatchStatus `json:"status,omitzero"`
}

// ReleaseBatchList is a list of ReleaseBatches.
//
// +kubebuilder:object:root=true
type ReleaseBatchList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ReleaseBatch `json:"items"`
}

// ReleaseBatchSpec names the job and its runs.
type ReleaseBatchSpec struct {
	// Release is the name of the Release that defines the job.
	Release string `json:"release"`
	// Job is the name of a job in that release.
	Job string `json:"job"`
}

// Phase is how far a batch or one of its runs has come.
type Phase string

// The phases.
const (
	PhaseWaiting   Phase = "Waiting"
	PhaseRunning   Phase = "Running"
	PhaseSucceeded Phase = "Succeeded"
	PhaseFailed    Phase = "Failed"
)

// ReleaseBatchStatus reports a batch's progress.
type ReleaseBatchStatus struct {
	// Phase is Waiting, Running, Succeeded or Failed.
	// +optional
	Phase Phase `json:"phase,omitempty"`
}
