package simulation

import (
	"cmp"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// oracle knows what must stay. It states the promises over the server's truth, and does not ask plan.
type oracle struct {
	stays []*stay
	// stranded are the needs of clusters whose Release was lost.
	missing []missingReleaseNeed
	// neededAt is when an App was last needed while the operator had caught up.
	neededAt map[string]time.Time
	// held are the Apps that were part of too large a removal.
	held map[string]bool
}

// stay is one cluster's time on one release.
type stay struct {
	cluster, release string
	arrivedAt        int // the server's version
	// acknowledged is true once the release's status has named the cluster. Upgrade holds are promised from then on.
	acknowledged bool
	left         time.Time
	// upgrading is true if the cluster has said so ever since it left.
	upgrading bool
}

type missingReleaseNeed struct{ cluster, release, app string }

func newOracle() oracle {
	return oracle{neededAt: map[string]time.Time{}, held: map[string]bool{}}
}

func (h *history) noteArrival(c cluster) {
	h.stays = slices.DeleteFunc(h.stays, func(s *stay) bool { return s.cluster == c.name && s.release == c.release })
	for _, s := range h.stays {
		if s.cluster == c.name && s.left.IsZero() {
			s.left, s.upgrading = h.now, c.upgrading
		}
	}
	h.stays = append(h.stays, &stay{cluster: c.name, release: c.release, arrivedAt: h.version + 1})
}

func (h *history) acknowledgeStays(release *v1alpha1.Release) {
	for _, s := range h.stays {
		named := slices.Contains(release.Status.Usage.Holders, v1alpha1.Holder{
			Kind: kindCluster, Name: s.cluster, Reason: v1alpha1.HolderReleaseLabel,
		})
		if s.release == release.Name && named && h.operator.seen[s.cluster] >= s.arrivedAt {
			s.acknowledged = true
		}
	}
}

// forgetStays is for a Release that has gone or is new: what it remembered went with it.
func (h *history) forgetStays(release string) {
	for _, s := range h.stays {
		s.acknowledged = s.acknowledged && s.release != release
	}
}

// reviewNeeds drops the promises that a change has ended.
func (h *history) reviewNeeds() {
	h.stays = slices.DeleteFunc(h.stays, func(s *stay) bool { return h.clusters[s.cluster].name == "" })
	for _, s := range h.stays {
		s.upgrading = s.upgrading && h.clusters[s.cluster].upgrading
	}
	h.missing = slices.DeleteFunc(h.missing, func(need missingReleaseNeed) bool {
		app := h.apps[need.app]
		return h.clusters[need.cluster].release != need.release || h.releases[need.release] != nil ||
			app.Name == "" || app.GCState.Approved
	})
	for name := range h.held {
		if !h.apps[name].GCState.Approved && h.abandoned(h.apps[name]) {
			continue
		}
		delete(h.held, name)
	}
}

// holder names a cluster that holds the release, or is "".
func (h *history) holder(release string) string {
	for _, name := range sortedKeys(h.clusters) {
		if c := h.clusters[name]; c.release == release || c.scheduled == release {
			return name
		}
	}
	for _, s := range h.stays {
		if s.release == release && s.acknowledged && (s.upgrading || h.now.Before(s.left.Add(policy.UpgradeHold))) {
			return s.cluster + " (upgrading)"
		}
	}
	return ""
}

func forceDeleted(r *v1alpha1.Release) bool {
	return r.DeletionTimestamp != nil && r.Annotations[v1alpha1.AnnotationForceDelete] == "true"
}

func (h *history) live(r *v1alpha1.Release) bool {
	wanted := r.Spec.State != v1alpha1.StateDeprecated || r.Annotations[v1alpha1.AnnotationReconcileDeprecated] != ""
	return !forceDeleted(r) && (h.holder(r.Name) != "" || wanted && r.DeletionTimestamp == nil)
}

// wishes maps a release's App names to chart versions.
func chartVersions(r *v1alpha1.Release) map[string]string {
	wanted := map[string]string{}
	for _, c := range r.Spec.Components {
		wanted[c.Name+"-"+c.Version] = cmp.Or(c.Reference, c.Version)
	}
	return wanted
}

func lists(r *v1alpha1.Release, app string) bool {
	return slices.ContainsFunc(r.Spec.Components, func(c v1alpha1.ReleaseSpecComponent) bool {
		return c.Name+"-"+c.Version == app
	})
}

// neededBy names a release that needs the App, or is "".
func (h *history) neededBy(app string) string {
	for _, name := range sortedKeys(h.releases) {
		if r := h.releases[name]; lists(r, app) && (h.live(r) || v1alpha1.Paused(r.Annotations)) {
			return name
		}
	}
	return ""
}

// abandoned reports whether an App is unneeded beyond any argument.
func (h *history) abandoned(app component.Observed) bool {
	for _, r := range h.releases {
		if lists(r, app.Name) {
			return false
		}
	}
	return app.Name != "" && !app.Terminating && !app.Paused && len(app.GCState.UsedBy) == 0
}

func (h *history) needsOf(r *v1alpha1.Release) (needs []missingReleaseNeed) {
	for _, c := range h.clusters {
		for app := range chartVersions(r) {
			if stored := h.apps[app]; c.release == r.Name && stored.Name != "" && !stored.Paused {
				needs = append(needs, missingReleaseNeed{c.name, r.Name, app})
			}
		}
	}
	return needs
}

// noteCalm records what an operator that has caught up must know.
func (h *history) noteCalm() {
	for name, app := range h.apps {
		if h.neededBy(name) != "" && !app.Paused {
			h.neededAt[name] = h.now
		}
	}
	h.holdIfOverBudget()
}

func (h *history) holdIfOverBudget() {
	var abandoned []component.Observed
	running := 0
	for _, app := range h.apps {
		if !app.Terminating {
			running++
		}
		if h.abandoned(app) {
			abandoned = append(abandoned, app)
		}
	}
	for _, app := range abandoned {
		if len(abandoned) > policy.Limit && 2*len(abandoned) > running && !app.GCState.Approved {
			h.held[app.Name] = true
		}
	}
}

func (h *history) checkRemoval(app component.Observed) {
	h.removals++
	h.holdIfOverBudget()
	switch release := h.neededBy(app.Name); {
	case release != "":
		h.violate("%s was removed, but %s needs it (holder: %q)", app.Name, release, h.holder(release))
	case slices.ContainsFunc(h.missing, func(need missingReleaseNeed) bool { return need.app == app.Name }):
		h.violate("%s was removed, but a cluster whose release was lost needs it", app.Name)
	case app.Paused:
		h.violate("%s was removed while paused", app.Name)
	case h.now.Before(h.neededAt[app.Name].Add(policy.Grace)):
		h.violate("%s was removed before its grace had passed", app.Name)
	case h.held[app.Name]:
		h.violate("%s was removed without the approval that it awaited", app.Name)
	}
	for _, other := range h.apps {
		if slices.Contains(other.DependsOn, app.Name) {
			h.violate("%s was removed before %s, which depends on it", app.Name, other.Name)
		}
	}
}

func (h *history) checkFinalization(release *v1alpha1.Release) {
	h.finalized++
	if holder := h.holder(release.Name); holder != "" && !forceDeleted(release) {
		h.violate("%s was let go while %s holds it", release.Name, holder)
	}
}
