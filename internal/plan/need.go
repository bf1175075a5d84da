package plan

import (
	"slices"
	"strings"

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
	// kept is the value of the kept annotation. It is also set if a user has approved the removal all the same.
	kept string
}

// protection returns the first reason why one of our components must stay.
func (v View) protection(observed *component.Observed) protection {
	if v.wanted(observed.Name) {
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
	reasons := v.reasonsToKeep(observed)
	var states, texts []string
	for _, reason := range reasons {
		states, texts = append(states, string(reason.state)), append(texts, reason.message)
	}
	why := protection{kept: strings.Join(states, ",")}
	if len(reasons) > 0 && !approves(observed.GCState, reasons) {
		why.state = reasons[0].state
		why.message = strings.Join(texts, "; also, ") + ", or approve with: " + ApprovalCommand(observed.Object)
	}
	return why
}

// approves reports whether a user has approved a removal in spite of all those reasons. An approval from before one of
// them arose does not count.
func approves(state component.GCState, reasons []keepReason) bool {
	told := KeptReasons(state)
	return state.Approved && !slices.ContainsFunc(reasons, func(r keepReason) bool { return !slices.Contains(told, r.state) })
}

// wanted reports whether a paused release, or one that runs its components, lists the object where it runs.
func (v View) wanted(object string) bool {
	for _, refs := range v.refs[object] {
		for ref := range refs {
			if ref.release.paused() || v.runsComponents(ref.release) && !v.wantsElsewhere(ref) {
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
			if v.staysInUsedBy(user, needed) || v.releases[user] == nil && v.anyClusterLacksAReadyRelease() {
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

// staysInUsedBy reports whether a release must stay in a used-by annotation although it is not seen to use the component.
func (v View) staysInUsedBy(user string, needed bool) bool {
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
