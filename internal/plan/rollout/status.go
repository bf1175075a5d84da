package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// halting are the reasons that need someone to act.
var halting = []string{
	v1alpha1.ReasonReverted, v1alpha1.ReasonTooManyFailures,
	v1alpha1.ReasonInvalidSelector, v1alpha1.ReasonInvalidTimeZone, v1alpha1.ReasonJobNotFound,
}

// Status returns the status that the rollout should have once the step's record is stored.
func (s *Step) Status() v1alpha1.ReleaseRolloutStatus {
	status := v1alpha1.ReleaseRolloutStatus{
		ObservedGeneration: s.Rollout.Generation, Clusters: s.listed(),
		StartTime:      cmp.Or(apiTime(s.Record.Began.Time()), s.Rollout.Status.StartTime),
		CompletionTime: apiTime(s.Record.Ended.Time()),
	}
	status.ReleaseChanged = s.stateOf(s.spec.Release).changed
	if len(s.Record.Revisions) > 0 {
		status.Revisions = s.Record.Revisions
	}
	status.ClusterCounts = countsOf(s.members, len(s.skipped))
	for _, w := range s.waves {
		progress := s.Record.Waves[w.Name]
		wave := v1alpha1.WaveStatus{Name: w.Name, State: w.state, ClusterCounts: countsOf(w.members, 0)}
		if progress.Ended && w.state == v1alpha1.WavePending { // It was not judged.
			wave.State = v1alpha1.WaveEnded
		} else if progress.Begun && s.standstill.Exists() {
			wave.State = v1alpha1.WaveOpen
		}
		if progress.SoakSince != 0 && w.state == v1alpha1.WaveSoaking {
			wave.SoakUntil = apiTime(progress.SoakSince.Time().Add(w.soak()))
		}
		if status.Wave == "" && !progress.Ended {
			status.Wave = w.Name
		}
		status.Waves = append(status.Waves, wave)
	}
	if end := s.Rollout.Status; s.endedAs(end) {
		status.ClusterCounts, status.Waves, status.Wave, status.Clusters = end.ClusterCounts, end.Waves, end.Wave, end.Clusters
		status.ReleaseChanged = end.ReleaseChanged
	}
	phase, cause := s.explain(status.ClusterCounts)
	if status.ReleaseChanged && !phase.Finished() && cause.Reason != v1alpha1.ReasonReleaseChanged {
		cause.Message += "; the release has changed since the rollout began, which goes on with revision " + s.target.Revision
	}
	status.Phase, status.Reason, status.Message = phase, cause.Reason, message.Truncate(cause.Message, message.MaxLength)
	status.Conditions = message.Course{
		Problem: message.New(status.Reason, status.Message), Generation: status.ObservedGeneration,
		Succeeded: phase == v1alpha1.RolloutSucceeded, Failed: phase == v1alpha1.RolloutIncomplete, Halted: phase == v1alpha1.RolloutHalted,
	}.Conditions(s.Rollout.Status.Conditions, s.Now)
	return status
}

// endedAs reports whether a status is that of the rollout's end. Its numbers then stay, whatever becomes of the clusters.
// A restore drops them, and they are counted again once its clusters are back.
func (s *Step) endedAs(status v1alpha1.ReleaseRolloutStatus) bool {
	return status.Phase.Finished() && status.CompletionTime.Equal(apiTime(s.Record.Ended.Time())) &&
		s.Record.Complete == (status.Phase == v1alpha1.RolloutSucceeded) && s.Record.Retries == s.Rollout.Record.Retries &&
		s.Rollout.Record.Restored == 0
}

func countsOf(members []*member, skipped int) v1alpha1.ClusterCounts {
	counts := v1alpha1.ClusterCounts{Skipped: int32(skipped)}
	for _, m := range members {
		switch {
		case m.failed():
			counts.Failed += int32(m.count)
		case m.waits():
			counts.Waiting += int32(m.count)
		case m.Stage.UnderWay():
			counts.InProgress += int32(m.count)
		default:
			counts.Done += int32(m.count)
		}
	}
	counts.Total = counts.Done + counts.Skipped + counts.Waiting + counts.Failed + counts.InProgress
	return counts
}

func (s *Step) explain(counts v1alpha1.ClusterCounts) (v1alpha1.RolloutPhase, message.Problem) {
	progress := fmt.Sprintf("%d of %d clusters are done", counts.Done, counts.Total-counts.Skipped)
	switch stop := cmp.Or(s.standstill, s.barrier); {
	case s.Record.Complete:
		return v1alpha1.RolloutSucceeded, message.New(v1alpha1.ReasonClustersDone, progress)
	case s.Record.Ended != 0:
		return v1alpha1.RolloutIncomplete, message.New(v1alpha1.ReasonClustersLeft,
			fmt.Sprintf("%s; %d failed and %d were not reached", progress, counts.Failed, counts.Waiting))
	case slices.Contains(halting, stop.Reason):
		return v1alpha1.RolloutHalted, stop
	case stop.Reason == v1alpha1.ReasonPaused:
		return v1alpha1.RolloutPaused, stop
	}
	phase := v1alpha1.RolloutWaiting
	if counts.InProgress > 0 {
		phase = v1alpha1.RolloutRunning
	}
	return phase, cmp.Or(s.standstill, s.waitingFor(counts), message.New(v1alpha1.ReasonClustersInProgress, progress))
}

// waitingFor returns what the rollout waits for, other than its clusters' upgrades.
func (s *Step) waitingFor(counts v1alpha1.ClusterCounts) message.Problem {
	if s.stopped() {
		return s.barrier
	}
	for _, w := range s.waves {
		if why := cmp.Or(w.waitsFor, w.holdsBack); w.open && why.Exists() {
			return why
		}
	}
	awaiting := countMembers(s.members, func(m *member) bool { return m.Stage == record.AwaitingChange })
	switch {
	case s.barrier.Exists() && (slices.ContainsFunc(s.members, canStart) || awaiting > 0):
		return s.barrier
	case awaiting > 0 && awaiting == int(counts.InProgress):
		return message.New(v1alpha1.ReasonAwaitingChange,
			"someone else must make the next change; release-operator rollout next "+s.Rollout.Name+" says which")
	case counts.InProgress > 0:
		return message.Problem{}
	case !s.anySelected:
		return message.New(v1alpha1.ReasonNoClusters, "no cluster of the release's provider matches")
	}
	if s.Record.IdleSince == 0 {
		return blockedClusters("it waits for these", s.members)
	}
	return blockedClusters("it ends at "+timeText(s.Record.IdleSince.Time().Add(s.timeout()))+" without these", s.members)
}

// WithFailure returns the status with the error of a request as its reason, unless it has a more pressing one.
func WithFailure(status v1alpha1.ReleaseRolloutStatus, failure error) v1alpha1.ReleaseRolloutStatus {
	if failure == nil || status.Phase != v1alpha1.RolloutWaiting && status.Phase != v1alpha1.RolloutRunning {
		return status
	}
	status = *status.DeepCopy()
	status.Reason, status.Message = v1alpha1.ReasonRequestFailed, message.Truncate(failure.Error(), message.MaxLength)
	for i := range status.Conditions {
		status.Conditions[i].Reason, status.Conditions[i].Message = status.Reason, status.Message
	}
	return status
}

// Transition returns the event for a change of a rollout's status, and whether there is one.
func Transition(before, after v1alpha1.ReleaseRolloutStatus) (message.Event, bool) {
	warning := after.Phase == v1alpha1.RolloutHalted || after.Phase == v1alpha1.RolloutIncomplete ||
		after.Reason == v1alpha1.ReasonRequestFailed || after.Reason == v1alpha1.ReasonClustersBlocked
	return message.Event{Warning: warning, Reason: after.Reason, Message: after.Message},
		after.Reason != before.Reason || after.Wave != before.Wave
}

func apiTime(t time.Time) *metav1.Time {
	if t.IsZero() {
		return nil
	}
	return new(metav1.NewTime(t.Truncate(time.Second)))
}
