package batch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
)

const (
	// podTimeout is how long a Job may lack a pod before its events are read, and the shortest time between two reads.
	podTimeout = 2 * time.Second
	// maxEventInterval is the longest time between two reads of events while a Job lacks a pod.
	maxEventInterval = 15 * time.Second
	// pullTimeout is how long a run without a timeout of its own may fail to pull its image.
	pullTimeout = 10 * time.Minute

	podRefused = "the pod cannot be created"
	podMissing = "the Job has no pod"
)

// pullFailures are the kubelet's reasons for an image that it cannot get.
var pullFailures = []string{
	"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "RegistryUnavailable",
}

// PodRefusal is the API server's answer to a Job's last failed attempt to create a pod.
type PodRefusal struct {
	At      time.Time
	Message string
}

// JobEvents is the result of reading the events of Jobs.
type JobEvents struct {
	// Refusals is indexed by the Job's UID.
	Refusals map[types.UID]PodRefusal
	// Err says why the events cannot be read.
	Err error
}

// NeedsEvents reports whether a run's Job lacks a pod. Only the Job's events say why, so the caller should read them.
func (s *Schedule) NeedsEvents() bool {
	return len(s.where(func(run runRecord, objects *RunObjects) bool {
		return run.State == runIssued && objects.lacksPod() && !s.Now.Before(objects.Job.Began.Add(podTimeout))
	})) > 0
}

// SetEvents sets the events of the runs' Jobs. Without them, a run that lacks a pod keeps its message.
func (s *Schedule) SetEvents(events JobEvents) { s.events = &events }

// nextEventRead returns when to read the events of a Job that lacks a pod, or the zero time. Reads slow down as the Job
// ages, as do the Job controller's attempts.
func (s *Schedule) nextEventRead(objects *RunObjects) time.Time {
	if !objects.lacksPod() {
		return time.Time{}
	}
	return s.Now.Add(min(max(podTimeout, s.Now.Sub(objects.Job.Began)/4), maxEventInterval))
}

// pullDeadline returns when a running Job has been without its image for too long, or the zero time.
func pullDeadline(objects *RunObjects) time.Time {
	if pod := objects.lastPod(); !objects.Job.HasDeadline && pod.cannotPull() {
		return pod.Created.Add(pullTimeout)
	}
	return time.Time{}
}

// watch records what holds up a started run, and fails one whose image has not come in time.
func (s *Schedule) watch(run runRecord, objects *RunObjects) runRecord {
	cause := s.pendingCause(run.cause, objects)
	if at := pullDeadline(objects); !at.IsZero() && !s.Now.Before(at) {
		return s.fail(runRecord{Began: unixOf(objects.Job.Began)}, cause.Reason, cause.Message)
	}
	cause.Message = message.Truncate(cause.Message, MaxRunMessage)
	if !sameCause(run.cause, cause) {
		run.cause = cause
	}
	return run
}

// pendingCause returns what holds up a started run. It returns the recorded cause if the objects do not tell, as when a
// deadline has deleted the pod.
func (s *Schedule) pendingCause(recorded message.Problem, objects *RunObjects) message.Problem {
	switch pod := objects.lastPod(); {
	case objects.lacksPod():
		return s.missingPodCause(recorded, objects)
	case pod.cannotPull():
		return message.New(v1alpha1.ReasonImagePullFailed,
			message.WithDetail("the image cannot be pulled", pod.Cause.Message))
	case pod.Phase == v1alpha1.PhaseWaiting && pod.Cause.Exists():
		return message.New(v1alpha1.ReasonPodPending, message.WithDetail(pod.Cause.Reason, pod.Cause.Message))
	case pod.Phase == v1alpha1.PhaseRunning,
		pod.Phase == v1alpha1.PhaseWaiting && recorded.Reason == v1alpha1.ReasonPodPending:
		return message.Problem{}
	}
	return recorded
}

func (s *Schedule) missingPodCause(recorded message.Problem, objects *RunObjects) message.Problem {
	if s.events == nil || s.Now.Before(objects.Job.Began.Add(podTimeout)) {
		return recorded
	}
	switch refusal := s.events.Refusals[objects.Job.UID]; {
	case refusal.At.After(objects.lastPod().Created):
		return message.New(v1alpha1.ReasonPodPending, message.WithDetail(podRefused, refusal.Message))
	case s.events.Err != nil:
		return cmp.Or(recorded, message.New(v1alpha1.ReasonPodPending,
			message.WithDetail(podMissing+", and its events cannot be read", s.events.Err.Error())))
	case len(objects.Pods) > 0:
		return message.Problem{} // The Job controller waits a while before it replaces a failed pod.
	}
	return message.New(v1alpha1.ReasonPodPending, podMissing+", and no event says why")
}

// sameCause reports whether the recorded cause need not be replaced. The kubelet and the scheduler keep rewording their
// details, so those do not count. Nor does a message that the record had no room for.
func sameCause(recorded, current message.Problem) bool {
	if recorded.Reason != current.Reason {
		return false
	}
	summary, _, _ := strings.Cut(current.Message, ":")
	return recorded.Message == "" || recorded == current ||
		summary != podRefused && strings.HasPrefix(recorded.Message, summary+":")
}

func (p RunPod) cannotPull() bool {
	return p.Phase == v1alpha1.PhaseWaiting && slices.Contains(pullFailures, p.Cause.Reason)
}
