package batch

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/hash"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// RunObjects are the Kubernetes objects of one run.
type RunObjects struct {
	Job *RunJob
	// Pods are sorted, the oldest first.
	Pods    []RunPod
	Service *RunService
	// Confirmed is true if the Job and the pods come from a live read.
	Confirmed bool
}

// RunJob is the part of a run's Job that decisions need.
type RunJob struct {
	UID, Owner types.UID
	// Phase is Waiting for a Job that is held: suspended, and never started.
	Phase v1alpha1.Phase
	// Failure is the reason and the message of the Job's Failed condition.
	Failure      message.Problem
	Began, Ended time.Time
	// Leaving is true for a Job that is being deleted, and for a finished one that has just gone.
	Leaving bool
	// WantsPod is true for a Job that has started, has no pod under way, and is not about to end.
	WantsPod    bool
	HasDeadline bool
	HasPorts    bool
}

// RunPod is the part of a run's pod that decisions need.
type RunPod struct {
	Name    string
	Created time.Time
	// Phase is Waiting until the container runs.
	Phase v1alpha1.Phase
	// Cause is Kubernetes' own reason and message for a pod that waits or has failed.
	Cause    message.Problem
	ExitCode int32
}

// RunService is the part of a run's Service that decisions need.
type RunService struct {
	Owner   types.UID
	Leaving bool
}

// jobToken returns a short digest of a Job's UID. It tells a restored Job from the original.
func jobToken(job *RunJob) string {
	return hash.Digest(string(job.UID))[:12]
}

func (o *RunObjects) jobIs(phase v1alpha1.Phase) bool {
	return o.Job != nil && o.Job.Phase == phase
}

// busy reports whether a container of the run may be running.
func (o *RunObjects) busy() bool {
	return o.jobIs(v1alpha1.PhaseRunning) || slices.ContainsFunc(o.Pods, func(pod RunPod) bool {
		return !pod.Phase.Finished()
	})
}

// lacksPod reports whether the run waits for the Job controller to create a pod: its first, or a retry.
func (o *RunObjects) lacksPod() bool {
	return o.Job != nil && o.Job.WantsPod && (len(o.Pods) == 0 || o.lastPod().Phase == v1alpha1.PhaseFailed)
}

func (o *RunObjects) lastPod() RunPod {
	if len(o.Pods) == 0 {
		return RunPod{}
	}
	return o.Pods[len(o.Pods)-1]
}

// held reports whether the run's one Job is waiting to be started.
func (r runRecord) held(objects *RunObjects) bool {
	return r.State == runIssued && objects.jobIs(v1alpha1.PhaseWaiting) && r.Job == jobToken(objects.Job)
}

// missing reports whether the Job that the run was issued for is not there.
// A held Job in its place is from a backup or a stale replica, and must not start.
func (r runRecord) missing(objects *RunObjects) bool {
	return r.State == runIssued && (objects.Job == nil || objects.jobIs(v1alpha1.PhaseWaiting) && !r.held(objects))
}
