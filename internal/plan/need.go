package plan

import (
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// maxUsedByBytes keeps the used-by annotation far below the limit for annotations.
const maxUsedByBytes = 64 << 10

// protection returns the first reason why one of our components must stay, whatever its grace clock says.
func (v View) protection(observed *component.Observed) (CollectionState, string) {
	if v.listed(observed.Name) {
		return Needed, "a release lists it"
	}
	if v.inDoubt() {
		return InDoubt, v.Doubt()
	}
	if original := v.standsInFor(observed); original != "" {
		return StandingIn, fmt.Sprintf("it runs the same chart as %s, which is not ready", original)
	}
	for _, user := range observed.GCState.UsedBy {
		if !observed.GCState.Approved && v.IsMissing(user) {
			return ReleaseMissing, fmt.Sprintf("clusters still name release %s, which listed it and does not exist; "+
				"restore the release, or approve with: %s",
				user, ApprovalCommand(observed.Object))
		}
	}
	return "", ""
}

// listed reports whether a live or a paused release lists the object.
func (v View) listed(object string) bool {
	for _, refs := range v.refs[object] {
		for ref := range refs {
			if ref.release.paused() || v.standing(ref.release) == Live {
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
		if (first == "" || ref.Object < first) && !v.serves(ref) && v.standing(ref.release) != Dormant {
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
		if !ref.release.forced() && v.hasClusters(ref.release) {
			users = append(users, ref.Release)
		}
	}
	if observed := v.observed[object]; observed != nil {
		for _, user := range observed.GCState.UsedBy {
			if v.mayStillUse(user, needed) {
				users = append(users, user)
			}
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

func (v View) hasClusters(r *release) bool {
	for hold := range v.holds(r) {
		return hold.IsCluster() // Clusters come first.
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
	_, why := v.protection(&observed)
	return why
}
