// Package rollout decides which clusters of a ReleaseRollout move, and when each is done.
//
// Decide takes the fleet and the rollout's stored record, and returns the next record. The controller stores that
// before it acts on it, so a crash never loses a cluster that was started. From there, each cluster's progress goes
// into its binding.
package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/hash"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// The CRD's defaults, for a rollout that was read from a file.
const (
	defaultSettle  = 5 * time.Minute
	defaultTimeout = 3 * time.Hour
)

// Inputs is what a decision needs besides the fleet.
type Inputs struct {
	// Drivers are those that may write.
	Drivers []move.Driver
	// Outcomes are the results of the last Step's tasks.
	Outcomes map[record.ID]move.Outcome
	// Memory is optional. It saves work if the same one is given for each decision on one rollout and one fleet.
	// Step.Clusters needs a decision without one.
	Memory *Memory
	// AssumeReady counts every release that exists as ready. It is for forecasts.
	AssumeReady bool
}

// Step is everything that was decided about one rollout at one time.
type Step struct {
	plan.View
	Rollout *fleet.Rollout
	// Record is what the rollout's record should be now.
	Record record.Record
	// NextChange is when the clock alone next changes the decision, or the zero time.
	NextChange time.Time
	// Visited counts the clusters that the decision has read or judged, which is what it has cost.
	Visited int

	inputs Inputs
	spec   v1alpha1.ReleaseRolloutSpec
	memory *Memory
	// target is the rollout's release as it is pinned, or nil.
	target   *contents.Release
	releases map[string]releaseState
	// members leaves out those of found that the spec no longer asks for.
	found, members []*member
	waves          []*wave
	others         []otherRollout
	// depth is how many members of each group it may take. If that is tooShallow, the decision does not count.
	depth      int
	tooShallow bool
	// skipped are the clusters in spec.skip that would otherwise be members.
	skipped []*fleet.Cluster
	// anySelected is true if the selector matches a cluster or once did.
	anySelected bool
	// room is how many more clusters may be started, and starting how many wait for the operator to write their change.
	room, starting int
	// standstill is why the clusters cannot be judged at all. barrier is why no hop may start.
	standstill, barrier message.Problem
}

// Decide works out what the named rollout does next. It returns nil if there is no such rollout.
func Decide(v plan.View, name string, inputs Inputs) *Step {
	stored := v.Rollout(name)
	if stored == nil {
		return nil
	}
	for depth, visited := firstDepth, 0; ; depth *= 4 {
		s := &Step{
			View: v, Rollout: stored, Record: stored.Record.Clone(), Visited: visited, inputs: inputs, spec: stored.Spec,
			releases: map[string]releaseState{}, memory: cmp.Or(inputs.Memory, &Memory{}), depth: depth,
		}
		if s.decide(); !s.tooShallow {
			return s
		}
		visited = s.Visited
	}
}

func (s *Step) decide() {
	s.begin()
	s.target = s.Pinned(s.spec.Release)
	s.standstill = cmp.Or(s.gather(), s.doubt())
	if !s.standstill.Exists() {
		s.retry()
		s.followAll()
	}
	s.dismiss()
	s.findBlockers()
	s.assign()
	if s.standstill.Exists() {
		// Clusters may be missing, so no hold ends. A record that was lost gets back the holds of those that are there.
		s.Record.Holds = sets.List(sets.New(s.holds()...).Insert(s.Record.Holds...))
		return
	}
	if s.Record.Ended == 0 {
		s.runWaves()
		s.finish()
	}
	s.storeMembers()
	s.Record.Holds = s.holds()
}

// begin makes the first record, and notices a restore. If the record was removed, as by kubectl replace, the new one has
// the same ID, and so finds its clusters' progress in their bindings. Status has the rest but for the soaks.
func (s *Step) begin() {
	uid := string(s.Rollout.UID)
	switch {
	case s.Record.ID == "":
		s.Record.Name, s.Record.ID, s.Record.Began = s.Rollout.Name, firstID(s.Rollout), s.now()
		s.Record.Created = cmp.Or(record.At(s.Rollout.CreationTimestamp.Time), s.now())
		s.Record.Retry = s.Rollout.Annotations[v1alpha1.AnnotationRetry]
		maps.Copy(s.Record.Revisions, s.Rollout.Status.Revisions)
		if status := s.Rollout.Status; status.CompletionTime != nil {
			s.Record.Ended, s.Record.Complete = record.At(status.CompletionTime.Time), status.Phase == v1alpha1.RolloutSucceeded
		}
	case s.Record.UID != uid && !s.Record.Complete:
		s.Record.Restored = s.now()
		s.restartClocks()
	}
	s.Record.UID = uid
}

func firstID(rollout *fleet.Rollout) string {
	return hash.Digest(rollout.Name, string(rollout.UID))[:8]
}

// restartClocks has every soak and settle time begin again, because nobody has watched the clusters since the backup.
func (s *Step) restartClocks() {
	s.Record.IdleSince = 0
	for name, progress := range s.Record.Waves {
		if !progress.Ended {
			progress.SoakSince = 0
			s.Record.Waves[name] = progress
		}
	}
	for id, progress := range s.Record.Clusters {
		progress.LooksDoneSince = 0
		s.Record.Clusters[id] = progress
	}
}

// doubt returns a problem while clusters may be missing from the fleet. A restore brings objects back in any order, so
// a canary that is not back yet would look like an empty wave.
func (s *Step) doubt() message.Problem {
	if doubt := cmp.Or(s.Doubt(), s.InstalledApps().Problem()); doubt != "" {
		return message.New(v1alpha1.ReasonSourceUnreadable, doubt)
	}
	if s.Record.Restored != 0 && !s.hasLasted(s.Record.Restored, s.Policy().Grace) {
		until := s.Record.Restored.Time().Add(s.Policy().Grace)
		return message.New(v1alpha1.ReasonRestoring, "it was restored from a backup, and waits for its clusters until "+timeText(until))
	}
	s.Record.Restored = 0
	// One that comes back without its record, as from Git, looks new. Only the Releases then show the restore.
	if until := s.RestoringUntil(); !until.IsZero() && len(s.Record.Revisions) == 0 && s.Record.Ended == 0 {
		s.wakeAt(until)
		return message.New(v1alpha1.ReasonRestoring, "Releases were restored from a backup, so it waits for their clusters until "+timeText(until))
	}
	return message.Problem{}
}

// retry takes up failed and unreached clusters again, once for each new value of the retry annotation.
func (s *Step) retry() {
	asked := s.Rollout.Annotations[v1alpha1.AnnotationRetry]
	if asked == s.Record.Retry || asked == "" || s.Record.Complete {
		return
	}
	for _, m := range s.members {
		s.Record.Retries = max(s.Record.Retries, m.Retries) // The bindings may be ahead of a record that was lost.
	}
	s.Record.Retry, s.Record.Retries = asked, s.Record.Retries+1
	s.Record.Ended, s.Record.IdleSince = 0, 0
}

// MayGo reports whether a deleted rollout may go. It stays while its clusters are under way, to keep their releases
// in use.
func (s *Step) MayGo() bool {
	for _, progress := range s.Record.Clusters {
		if progress.Stage.UnderWay() {
			return false
		}
	}
	return s.deleting() && !slices.ContainsFunc(s.members, isUnderWay) // A record that was lost does not have them.
}

func (s *Step) deleting() bool { return s.Rollout.DeletionTimestamp != nil }

func (s *Step) now() record.Time { return record.At(s.Now) }

// hasLasted reports whether that much time has passed. If not, it asks for another decision when it has.
func (s *Step) hasLasted(since record.Time, duration time.Duration) bool {
	end := since.Time().Add(duration)
	s.wakeAt(end)
	return !s.Now.Before(end)
}

func (s *Step) wakeAt(at time.Time) {
	if at.After(s.Now) && (s.NextChange.IsZero() || at.Before(s.NextChange)) {
		s.NextChange = at
	}
}

func durationOr(given *metav1.Duration, fallback time.Duration) time.Duration {
	if given == nil {
		return fallback
	}
	return given.Duration
}

func timeText(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// finish ends the rollout when nothing is left that it could do. It gives clusters that are only busy, or done and
// unhealthy, its timeout to recover.
func (s *Step) finish() {
	if !s.exhausted() || s.stopped() {
		s.Record.IdleSince = 0
		return
	}
	if s.Record.IdleSince == 0 {
		s.Record.IdleSince = s.now()
	}
	busy := slices.ContainsFunc(s.members, func(m *member) bool {
		return isBlocked(m) && endsByItself(m.blocker) || m.Stage == record.Done && m.failed()
	})
	if busy && !s.hasLasted(s.Record.IdleSince, s.timeout()) {
		return
	}
	s.Record.Ended, s.Record.IdleSince = s.now(), 0
	s.Record.Complete = !slices.ContainsFunc(s.members, func(m *member) bool { return m.Stage != record.Done || m.failed() })
}

// exhausted reports whether no wave has anything to start or to wait for. A wave whose clusters have all failed opens
// no further one, so the rollout ends there.
func (s *Step) exhausted() bool {
	if slices.ContainsFunc(s.members, isUnderWay) {
		return false
	}
	for _, w := range s.waves {
		if slices.ContainsFunc(w.members, canStart) {
			return false
		}
		if !w.passed {
			return w.size > 0 && w.count(record.Failed) >= w.size
		}
	}
	return true
}
