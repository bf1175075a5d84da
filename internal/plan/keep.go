package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// These rules keep a component that no release asks for, because clusters may still run on it: make before break.

// maxKept bounds status.kept.
const maxKept = 20

// keepReason is one reason why clusters still need a component. Its message also says what ends that.
type keepReason struct {
	state   CollectionState
	message string
}

// reasonsToKeep returns every reason why clusters still need a component that no release asks for. A user who
// approves its removal must have been told all of them.
func (v View) reasonsToKeep(observed *component.Observed) (reasons []keepReason) {
	add := func(state CollectionState, text string) {
		if !slices.ContainsFunc(reasons, func(r keepReason) bool { return r.state == state }) {
			reasons = append(reasons, keepReason{state, text})
		}
	}
	for _, ref := range sortedByRelease(v.refsTo(observed.Name)) {
		if hold, waits := v.waitsForTargets(ref.release); waits {
			add(TargetNotReady, fmt.Sprintf("%s has left release %s, but %s; fix that", hold, ref.Release, hold.Cause))
		}
		if move := v.moveConflict(ref); move.Exists() && v.runsComponents(ref.release) {
			add(MoveRefused, "release "+ref.Release+" wants it elsewhere, but "+move.Message)
		}
	}
	if holders := v.operatorHolders(observed.Name); holders != "" {
		add(OperatorInUse, "its version is named by "+holders+"; wait until none names it")
	}
	if successors := v.awaitedSuccessors(observed, true); len(successors) > 0 {
		add(AwaitingSuccessor, fmt.Sprintf("the clusters of release %s may run on it until %s is ready; fix that",
			successors[0].Release, successors[0].Object))
	}
	if text := v.missingReleaseReason(observed); text != "" {
		add(ReleaseMissing, text)
	}
	// A Release that is applied anew, as from Git, has lost its record of the clusters that have left it.
	if slices.Contains(KeptReasons(observed.GCState), ReleaseMissing) && v.anyClusterLacksAReadyRelease() {
		add(ReleaseMissing, "clusters that have no ready release may have left a release that listed it "+
			"and was missing; give them one")
	}
	return reasons
}

// KeptReasons returns the reasons that a component's kept annotation names.
func KeptReasons(state component.GCState) (reasons []CollectionState) {
	for reason := range strings.FieldsFuncSeq(state.Kept, func(r rune) bool { return r == ',' }) {
		reasons = append(reasons, CollectionState(reason))
	}
	return reasons
}

// keptIfUnlisted returns why a component that a release asks for would be kept even without that release, or "".
func (v View) keptIfUnlisted(observed *component.Observed) CollectionState {
	switch {
	case len(v.awaitedSuccessors(observed, false)) > 0:
		return AwaitingSuccessor
	case v.missingReleaseReason(observed) != "":
		return ReleaseMissing
	}
	return ""
}

// awaitedSuccessors returns, for each used release that was edited away from the component, the reference that
// replaces it and is not ready.
//
// The used-by annotation shows which releases listed the component. It lacks a release whose first cluster came while
// the operator was down, so with anyEdited every used release that has ever been edited counts too.
func (v View) awaitedSuccessors(old *component.Observed, anyEdited bool) []*componentRef {
	candidates := set[*release]{}
	for _, user := range old.GCState.UsedBy {
		if r := v.releases[user]; r != nil {
			candidates[r] = struct{}{}
		}
	}
	if anyEdited {
		for ref := range v.refsByName[old.Spec.ComponentName()] {
			if ref.release.Generation > 1 && !v.serves(ref) {
				candidates[ref.release] = struct{}{}
			}
		}
	}
	var successors []*componentRef
	for r := range candidates {
		if successor := v.awaitedSuccessor(r, old); successor != nil && v.hasClusters(r) {
			successors = append(successors, successor)
		}
	}
	return sortedByRelease(successors)
}

// awaitedSuccessor returns a version of the component that the release lists in place of the old one, and that is not
// ready. If the release no longer has the name at all, any of its components may be the old one renamed.
func (v View) awaitedSuccessor(r *release, old *component.Observed) *componentRef {
	sameName := func(ref *componentRef) bool { return ref.Component.Name == old.Spec.ComponentName() }
	renamed := !slices.ContainsFunc(r.refs, sameName)
	var successor *componentRef
	for _, ref := range r.refs {
		if ref.Object == old.Name {
			return nil
		}
		if successor == nil && (renamed || sameName(ref)) && !v.serves(ref) {
			successor = ref
		}
	}
	return successor
}

// operatorHolders names the first clusters and draining pods that name this version of a provider operator, or is "".
func (f *facts) operatorHolders(object string) string {
	return message.FirstFew(f.OperatorHolds(object), ", ", Hold.String)
}

// releasesOfOperator returns the releases of the clusters that name this version of a provider operator.
func (f *facts) releasesOfOperator(observed *component.Observed) (names []string) {
	for cluster := range f.clustersByOperator[operator(observed.Name)] {
		names = append(names, f.ReleasesOf(cluster)...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return f.releases[name].forced() })
}

// missingReleaseReason keeps a component for the clusters of a Release that used it and does not exist. Only that
// Release knew which clusters have left it, so every cluster without a ready release counts too.
func (v View) missingReleaseReason(observed *component.Observed) string {
	missing := slices.DeleteFunc(slices.Clone(observed.GCState.UsedBy), func(user string) bool {
		return v.releases[user] != nil
	})
	if i := slices.IndexFunc(missing, v.IsMissing); i >= 0 {
		return "clusters still name release " + missing[i] +
			", which listed it and does not exist; restore the release"
	}
	if len(missing) > 0 && v.anyClusterLacksAReadyRelease() {
		return "clusters that have no ready release may have left release " + missing[0] +
			", which listed it and does not exist; restore the release"
	}
	return ""
}

func (v View) anyClusterLacksAReadyRelease() bool {
	for _, objects := range v.clustersByTenant {
		if !isDetached(objects) && v.targetProblem(objects) != "" {
			return true
		}
	}
	return false
}

// keptFor returns the components that are kept for the release's clusters, for its status.
func (v View) keptFor(r *release) []v1alpha1.KeptComponent {
	var kept []v1alpha1.KeptComponent
	for _, name := range slices.Sorted(maps.Keys(v.kept)) {
		observed := v.observed[name]
		if len(kept) == maxKept || !slices.Contains(observed.GCState.UsedBy, r.Name) {
			continue
		}
		if why := v.protection(observed); why.state.Kept() && why.state != ReleaseMissing {
			text := message.Truncate(why.message, message.MaxLength)
			kept = append(kept, v1alpha1.KeptComponent{Object: name, Reason: string(why.state), Message: text})
		}
	}
	return kept
}

func sortedByRelease(refs []*componentRef) []*componentRef {
	slices.SortFunc(refs, func(a, b *componentRef) int { return cmp.Compare(a.Release, b.Release) })
	return refs
}
