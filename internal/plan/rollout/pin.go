package rollout

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/move"
)

// A rollout pins a release when it first starts a cluster towards it, or soaks one on it. Later clusters get the same
// revision, however the release is edited.

// pin returns the revision of an existing release that all clusters get, and keeps it from now on.
func (s *Step) pin(release string) string {
	s.Record.Revisions[release] = s.revisionOf(release)
	return s.Record.Revisions[release]
}

// revisionOf returns the pinned revision of a release, or else its present one, or "".
func (s *Step) revisionOf(release string) string {
	if present := s.Parsed(release); present != nil {
		return cmp.Or(s.Record.Revisions[release], present.Revision)
	}
	return s.Record.Revisions[release]
}

// Pinned returns the release as the rollout gives it to clusters, or nil if that revision is missing.
func (s *Step) Pinned(release string) *contents.Release { return s.ContentOf(s.revisionOf(release)) }

// hasChanged reports whether a release would now give a cluster something else than its pinned revision does.
func (s *Step) hasChanged(release string) bool {
	pinned, present := s.Pinned(release), s.Parsed(release)
	if pinned == nil || present == nil || pinned.Revision == present.Revision {
		return false
	}
	now := contents.ParseRevision(contents.EncodeRevision(present.Release))
	before := contents.ParseRevision(contents.EncodeRevision(pinned.Release))
	before.Spec.Jobs = now.Spec.Jobs
	return !equality.Semantic.DeepEqual(before.Spec, now.Spec)
}

// hopProblem returns why the cluster cannot be given the pinned revision of its next release now, or later the target's.
func (s *Step) hopProblem(m *member, next string) message.Problem {
	for _, release := range []string{next, s.spec.Release} {
		state := s.stateOf(release)
		if state.problem.Exists() {
			return state.problem
		}
		if state.changed && move.DriverOf(m.cluster) != move.Topology {
			return message.New(v1alpha1.ReasonReleaseChanged, "release "+release+" has changed since the rollout began, and "+
				nameOf(m.cluster)+" would get it as it is now; undo the edit, or delete the rollout and apply it again")
		}
	}
	return message.Problem{}
}

// releaseState is what all clusters that go to one release have in common.
type releaseState struct {
	// problem is why none can.
	problem message.Problem
	changed bool
}

func (s *Step) stateOf(release string) releaseState {
	return index.Remember(s.releases, release, func() releaseState {
		state, why := releaseState{changed: s.hasChanged(release)}, ""
		if s.Parsed(release) != nil && s.Pinned(release) == nil {
			why = "is pinned to revision " + s.revisionOf(release) + ", which is missing"
		} else if !s.inputs.AssumeReady {
			why = s.NotReady(release)
		}
		if why != "" {
			state.problem = message.New(v1alpha1.ReasonReleaseNotReady, "release "+release+" "+why)
		}
		return state
	})
}
