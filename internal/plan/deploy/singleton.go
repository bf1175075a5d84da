package deploy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/use"
)

// A singleton runs once and is upgraded in place. These rules choose its version and values.

// LastReadyVersion returns the version that a singleton does not go back from, or "". What we adopt counts as having
// been ready.
func (v View) LastReadyVersion(observed *component.Observed) string {
	if !observed.Ours() && v.IsSingleton(observed.Name) {
		return observed.Version()
	}
	return cmp.Or(observed.ReadyVersion(), observed.GCState.ReadyVersion)
}

// singleton is what the choice of one singleton's version rests on.
type singleton struct {
	View
	object string
	// current is what runs under the singleton's name, or else in the Helm release that it will take over. It may be
	// nil.
	current *component.Observed
	// floor is the version that it does not go back from, or "".
	floor string
	// refs are sorted by version, use and release: the highest, the used and the newest first. used are those of used
	// releases.
	refs, used []*contents.ComponentRef
	// relying are those of used whose values count first: the ones with clusters, or all if none has any.
	relying []*contents.ComponentRef
}

func (v View) singleton(object string) singleton {
	s := singleton{View: v, object: object, refs: v.ListedBy(object)}
	used := func(ref *contents.ComponentRef) bool { return v.UseOf(ref.Owner) == use.Used && !ref.Owner.Forced() }
	slices.SortStableFunc(s.refs, func(a, b *contents.ComponentRef) int {
		return cmp.Or(component.CompareVersions(b.Spec, a.Spec),
			index.CompareBools(v.HasClusters(b.Owner), v.HasClusters(a.Owner)), index.CompareBools(used(b), used(a)))
	})
	for _, ref := range s.refs {
		if used(ref) {
			s.used = append(s.used, ref)
			if v.HasClusters(ref.Owner) {
				s.relying = append(s.relying, ref)
			}
		}
	}
	if s.relying == nil {
		s.relying = s.used
	}
	if observed := v.Existing(object); observed != nil {
		s.current, s.floor = observed, v.LastReadyVersion(observed)
		return s
	}
	for _, ref := range s.refs {
		if predecessor := v.predecessor(object, ref.Spec); predecessor != nil {
			s.current, s.floor = predecessor, predecessor.Version()
		}
	}
	return s
}

// ChangesVersion reports whether applying the desired component would move a singleton that runs to another version or
// other values.
func (v View) ChangesVersion(desired component.Desired) bool {
	if desired.Spec.Singleton == "" {
		return false
	}
	current := v.singleton(desired.Name).current
	return current != nil && current.Applied != desired.Spec.Digest() &&
		(current.Spec.Singleton != "" || current.Version() != desired.Spec.Singleton)
}

// choose returns the reference whose spec the singleton should run, or nil to leave it as it is.
func (s singleton) choose() *contents.ComponentRef {
	var fallback *contents.ComponentRef
	for _, ref := range s.refs {
		if s.isApplied(ref) && s.StandingOf(ref.Owner) == use.Frozen {
			return nil // A pause or a doubt must not let an older release's spec win.
		}
		if !s.asks(ref) || s.MoveConflict(ref).Exists() {
			continue
		}
		if s.setAside(s.current, ref.Spec).Exists() && s.wasWorking(ref) {
			return nil // Nor must a failed edit.
		}
		if !s.objection(ref).Exists() && (s.isApplied(ref) || !s.obstacle(ref).Exists()) {
			return ref
		}
		// If used releases rule each other out and nothing runs, the lowest version leaves the others a way up.
		if s.current == nil && (fallback == nil || slices.Contains(s.used, ref)) {
			fallback = ref
		}
	}
	if fallback != nil && s.objection(fallback).Exists() && !slices.Contains(s.used, fallback) {
		return nil
	}
	return fallback
}

// wasWorking reports whether the last spec that worked came from an earlier revision of the reference's release.
func (s singleton) wasWorking(ref *contents.ComponentRef) bool {
	last := s.Listing(s.current, s.LastWorking(s.current).Digest())
	return last != nil && last.Release == ref.Release && slices.Contains(s.relying, ref)
}

// asks reports whether the reference counts in the choice. One of a wip or preview release does only while clusters rely on that.
func (s singleton) asks(ref *contents.ComponentRef) bool {
	state := ref.Owner.Spec.State
	trial := state == v1alpha1.StateWIP || state == v1alpha1.StatePreview
	if ref.Flaw.Exists() || s.StandingOf(ref.Owner) != use.Live || trial && !slices.Contains(s.relying, ref) {
		return false
	}
	return s.isApplied(ref) || s.RunsComponents(ref.Owner)
}

// isApplied reports whether the reference's spec is the one that we last applied, whatever drift has done since.
func (s singleton) isApplied(ref *contents.ComponentRef) bool {
	return s.current != nil && s.current.Name == s.object &&
		(s.current.Applied == ref.Spec.Digest() || s.current.Applied == "" && s.current.Spec == ref.Spec)
}

// objection returns why the singleton may not move to the reference's spec.
func (s singleton) objection(ref *contents.ComponentRef) message.Problem {
	class := s.classConflict(s.current, ref.Spec)
	if failure := s.setAside(s.current, ref.Spec); failure.Exists() || s.isApplied(ref) {
		return cmp.Or(failure, class)
	}
	if s.current != nil && s.InDoubt() {
		return message.New(v1alpha1.ReasonSourceUnreadable, "it is not changed while it is unknown which releases are used")
	}
	if conflict := cmp.Or(s.intolerance(ref), s.downgradeConflict(ref), s.valuesInUse(ref), class); conflict.Exists() {
		return conflict
	}
	// This comes last, so that it hides no conflict that outlasts the restore.
	if s.current != nil && !s.RestoringUntil().IsZero() {
		return message.New(v1alpha1.ReasonRestoring, "it is not changed while clusters may still come from a backup")
	}
	return message.Problem{}
}

// valuesInUse returns a problem if a release that no cluster relies on would change the version that others list or run,
// other than by a higher chart with the same values.
func (s singleton) valuesInUse(ref *contents.ComponentRef) message.Problem {
	if len(s.relying) == 0 || slices.Contains(s.relying, ref) {
		return message.Problem{}
	}
	owners := s.relying
	if s.current != nil && s.current.Ours() {
		running := s.LastWorking(s.current)
		if running == (component.Spec{}) && s.current.GCState.WasReadyAt(s.current.Spec) {
			running = s.current.Spec
		}
		owners = append(slices.Clone(owners), cmp.Or(s.Listing(s.current, running.Digest()), unlisted(s.current, running)))
	}
	for _, owner := range owners {
		if owner.Spec.Singleton != ref.Spec.Singleton {
			continue
		}
		if owner.Spec == ref.Spec || owner.Spec.SameValues(ref.Spec) && component.CompareVersions(ref.Spec, owner.Spec) > 0 {
			break
		}
		return message.New(v1alpha1.ReasonComponentPending, fmt.Sprintf(
			"used releases run %s with the values and chart of %s; "+
				"this release's are applied once a rollout or a cluster uses it", owner.Spec.Singleton, s.sourceOf(owner)))
	}
	return message.Problem{}
}

// intolerance names the oldest used release that does not tolerate what the reference would install.
func (s singleton) intolerance(ref *contents.ComponentRef) message.Problem {
	holders := s.heldBackBy(ref.Spec)
	if len(holders) == 0 {
		return message.Problem{}
	}
	asked, tolerated := holders[0].Tolerance.Mismatch(ref.Spec)
	return message.New(v1alpha1.ReasonVersionConflict, fmt.Sprintf(
		"wants %s, but release %s is in use and only tolerates %s", asked, holders[0].Release, tolerated))
}

// heldBackBy returns the references of the used releases that do not tolerate the spec, the oldest first. None can
// object to the chart that runs.
func (s singleton) heldBackBy(wanted component.Spec) (holders []*contents.ComponentRef) {
	if s.current != nil && s.current.Version() == wanted.Singleton && s.current.Spec.Chart == wanted.Chart &&
		sameChartVersion(s.current.Spec, wanted) {
		return nil
	}
	for _, ref := range slices.Backward(s.used) {
		if !ref.Tolerance.Holds(wanted) {
			holders = append(holders, ref)
		}
	}
	return holders
}

// versionConflict returns why a release cannot have a spec of the singleton that it works with.
func (v View) versionConflict(ref *contents.ComponentRef) message.Problem {
	if v.Serves(ref) {
		return message.Problem{}
	}
	s := v.singleton(ref.Object)
	if failure := s.setAside(s.current, ref.Spec); failure.Exists() {
		return failure
	}
	chosen, objection := s.choose(), s.objection(ref)
	next := ref.Spec
	if chosen != nil {
		next = chosen.Spec
	} else if s.current != nil && s.current.Name == s.object && s.current.Ours() {
		next = s.current.Spec
	}
	switch tolerated := ref.Tolerance.Holds(next); {
	case tolerated && next != ref.Spec && component.CompareVersions(next, ref.Spec) != 0, chosen != nil && next == ref.Spec:
	case !tolerated && chosen != nil && component.CompareVersions(next, ref.Spec) > 0:
		asked, versions := ref.Tolerance.Mismatch(next)
		return message.New(v1alpha1.ReasonVersionConflict,
			fmt.Sprintf("only tolerates %s, but release %s asks for %s", versions, chosen.Release, asked))
	case objection.Reason == v1alpha1.ReasonVersionConflict, objection.Reason == v1alpha1.ReasonClusterClassInUse:
		return objection
	}
	return message.Problem{}
}
