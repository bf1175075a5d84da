package plan

import (
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// maxUsedByBytes keeps the used-by annotation far below the limit for annotations.
const maxUsedByBytes = 64 << 10

// protection gives the first reason for which one of our instances must stay, whatever its clock says.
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
			return ReleaseMissing, fmt.Sprintf("clusters still name release %s, which listed it and does not exist; restore the release, or approve with: %s",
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

// standsInFor names a component whose work this instance does under another name.
func (v View) standsInFor(observed *component.Observed) string {
	first := ""
	for ref := range v.refsByChart[chartOf(observed.Spec)] {
		if (first == "" || ref.Object < first) && !v.serves(ref) && v.standing(ref.release) != Dormant {
			first = ref.Object
		}
	}
	return first
}

// stranded reports whether clusters are on, or bound for, a release that does not exist.
func (f *facts) IsMissing(name string) bool {
	if f.releases[name] != nil {
		return false
	}
	id := version.Identify(name)
	for range f.clustersOn(id) {
		return true
	}
	for cluster := range f.clustersByTarget[id.Version] {
		if cluster.Matches(cluster.target, id) {
			return true
		}
	}
	return false
}

// usedBy gives the UsedBy mark that an object should have.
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

// mayStillUse reports whether a name must stay in a UsedBy mark although no listing puts it there.
func (v View) mayStillUse(user string, needed bool) bool {
	if r := v.releases[user]; r != nil {
		return v.inDoubt() && !r.forced()
	}
	// In a restore the object may be back before both the release and its clusters.
	return !needed || v.inDoubt() || v.IsMissing(user)
}
