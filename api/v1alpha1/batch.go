package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxRuns is the size of the largest batch.
const MaxRuns = 1000

// ReleaseBatch runs one job of a release many times, each run at most once.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=giantswarm
// +kubebuilder:printcolumn:name="Release",type=string,JSONPath=`.spec.release`,description="The release that defines the job"
// +kubebuilder:printcolumn:name="Job",type=string,JSONPath=`.spec.job`,description="The job that is run"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`,description="How far the batch has come"
// +kubebuilder:printcolumn:name="Runs",type=integer,JSONPath=`.status.total`,description="All runs"
// +kubebuilder:printcolumn:name="Running",type=integer,JSONPath=`.status.running`,description="Runs under way"
// +kubebuilder:printcolumn:name="Succeeded",type=integer,JSONPath=`.status.succeeded`,description="Runs that succeeded"
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.failed`,description="Runs that failed"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`,description="Why the batch is in its phase"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1,description="The reason in words"
type ReleaseBatch struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ReleaseBatchSpec `json:"spec"`
	// The default keeps kstatus from reading a batch that nothing has seen yet as done.
	// +optional
	// +kubebuilder:default={phase: Waiting, observedGeneration: 0}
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

// ReleaseBatchSpec names the job and its runs. Only parallelism, stop and the TTL can be changed.
//
// +kubebuilder:validation:XValidation:rule="has(self.runs) != has(self.forEachCluster)",message="set either runs or forEachCluster"
// +kubebuilder:validation:XValidation:rule="has(self.runs) == has(oldSelf.runs)",message="runs and forEachCluster cannot be changed; make a new batch"
type ReleaseBatchSpec struct {
	// Release is the name of the Release that defines the job.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed; make a new batch"
	Release string `json:"release"`

	// Job is the name of a job in that release.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed; make a new batch"
	Job string `json:"job"`

	// Parallelism is how many runs may be under way at once. 0 starts no more.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Parallelism *int32 `json:"parallelism,omitempty"`

	// Runs start in this order. A batch has at most 1000.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:XValidation:rule="self.map(r, r.name) == oldSelf.map(r, r.name)",message="runs cannot be added, removed or reordered; make a new batch"
	Runs []Run `json:"runs,omitempty"`

	// ForEachCluster makes one run for each cluster on the release that has these
	// labels when the batch starts. {} selects all. At most 1000 may match.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed; make a new batch"
	ForEachCluster *metav1.LabelSelector `json:"forEachCluster,omitempty"`

	// Stop ends every run that has not finished.
	// +optional
	Stop bool `json:"stop,omitempty"`

	// TTLSecondsAfterFinished deletes the batch, with its Jobs, that long after it has finished.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
}

// Run is one run of the job. Its text reaches the container as it is written: $(NAME) is not expanded.
//
// +kubebuilder:validation:XValidation:rule="(has(self.args) ? self.args : []) == (has(oldSelf.args) ? oldSelf.args : []) && (has(self.env) ? self.env : []) == (has(oldSelf.env) ? oldSelf.env : [])",message="only a run's stop can be changed; make a new batch"
type Run struct {
	// Name tells the run from the batch's others.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Args follow the job's own.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=32768
	Args []string `json:"args,omitempty"`

	// Env adds to the job's environment, or replaces a plain value in it.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	Env []RunEnvVar `json:"env,omitempty"`

	// Stop ends the run, or keeps it from starting. It then fails with the reason Stopped.
	// +optional
	Stop bool `json:"stop,omitempty"`
}

// RunEnvVar is a variable of one run. It has no valueFrom, so that a batch cannot read Secrets.
type RunEnvVar struct {
	// Name is the variable's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_.-]*$`
	Name string `json:"name"`
	// Value is the variable's value.
	// +optional
	// +kubebuilder:default=""
	// +kubebuilder:validation:MaxLength=32768
	Value string `json:"value,omitempty"`
}
