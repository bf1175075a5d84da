package plan

import (
	"slices"

	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// maxUsedByBytes keeps the used-by annotation far below the limit for annotations.
const maxUsedByBytes = 64 << 10

// protection is why a component must stay, whatever its grace clock says.
type protection struct {
	// state is "" if nothing protects the component.
	state   CollectionState
	message string
	// kept is the reason for which clusters need the component although no release asks for it, even if a user has
	// approved its removal all the same.
	kept CollectionState
}

// protection returns the first reason why one of our components must stay.
func (v View) protection(observed *component.Observed) protection {
	if v.listed(observed.Name) {
		return protection{state: Needed, message: "a release lists it"}
	}
	if v.inDoubt() {
		return protection{state: InDoubt, message: v.Doubt()}
	}
	if v.oldSchema && observed.Spec.Singleton != "" {
		return protection{state: InDoubt, message: "an older Release CRD is installed, which hides singletons"}
	}
	if original := v.standsInFor(observed); original != "" {
		return protection{state: StandingIn, message: "it runs the same chart as " + original + ", which is not ready"}
	}
	reason, text := v.reasonToKeep(observed)
	if reason == "" || approves(observed.GCState, reason) {
		return protection{kept: reason}
	}
	return protection{state: reason, kept: reason, message: text + ", or approve with: " + ApprovalCommand(observed.Object)}
}

// approves reports whether a user has approved a removal in spite of that reason. An approval from before the reason
// arose does not count. One for a missing release does, because earlier versions stored no reason.
func approves(state component.GCState, reason CollectionState) bool {
	return state.Approved && (state.Kept == string(reason) || state.Kept == "" && reason == ReleaseMissing)
}

// listed reports whether a paused release, or one that runs its components, lists the object.
func (v View) listed(object string) bool {
	for _, refs := range v.refs[object] {
		for ref := range refs {
			if ref.release.paused() || v.runsComponents(ref.release) && !v.moveConflict(ref).Exists() {
				return true
			}
		}
	}
	return false
}

// standsInFor returns the name of a listed component that runs the same chart version as this one and is not ready.
func (v View) standsInFor(observed *component.Observed) string {
	first := ""
	for ref := range v.refsByChart[chartOf(observed.Spec)] {
		earlier := first == "" || ref.Object < first
		if earlier && ref.Object != observed.Name && !v.serves(ref) && v.standing(ref.release) != Dormant {
			first = ref.Object
		}
	}
	return first
}

// IsMissing reports whether clusters are on, or scheduled for, a release that does not exist.
func (f *facts) IsMissing(name string) bool {
	if f.releases[name] != nil {
		return false
	}
	id := version.Identify(name)
	return nonEmpty(f.clustersOn(id)) || nonEmpty(f.clustersScheduledFor(id))
}

// usedBy returns the releases that the component's used-by annotation should name.
func (v View) usedBy(object string, needed bool) []string {
	var users []string
	for _, ref := range v.refsTo(object) {
		if v.hasClusters(ref.release) {
			users = append(users, ref.Release)
		}
	}
	if observed := v.observed[object]; observed != nil {
		for _, user := range observed.GCState.UsedBy {
			if v.mayStillUse(user, needed) || v.releases[user] == nil && v.anyClusterLacksAReadyRelease() {
				users = append(users, user)
			}
		}
		for _, successor := range v.awaitedSuccessors(observed, !needed) {
			users = append(users, successor.Release)
		}
		if !needed {
			users = append(users, v.releasesOfOperator(observed)...)
		}
	}
	slices.Sort(users)
	users = slices.Compact(users)
	size := 0
	return slices.DeleteFunc(users, func(user string) bool {
		size += len(user) + 1
		return size > maxUsedByBytes
	})
}

// hasClusters reports whether clusters hold the release, unless a user has forced it to go.
func (v View) hasClusters(r *release) bool {
	for hold := range v.holds(r) {
		return hold.IsCluster() && !r.forced() // Clusters come first.
	}
	return false
}

// mayStillUse reports whether a release must stay in a used-by annotation although it is not seen to use the component.
func (v View) mayStillUse(user string, needed bool) bool {
	if r := v.releases[user]; r != nil {
		return v.inDoubt() && !r.forced()
	}
	// In a restore the object may be back before both the release and its clusters.
	return !needed || v.inDoubt() || v.IsMissing(user)
}

// MustStay returns why a component whose removal has begun is needed after all, or "". It takes the component as it
// was when the removal was decided, because its objects may be gone in part.
func (v View) MustStay(observed component.Observed) string {
	return v.protection(&observed).message
}
