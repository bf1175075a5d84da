package apps_test

import (
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/seeded"
	"github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/rollout"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// ledger is what users have allowed for one cluster.
type ledger struct {
	// approved are the apps that may be uninstalled.
	approved map[string]bool
	// allowed is the highest major that its apps may have, and labelled the highest that its label has named.
	allowed, labelled int
	// everFollowed is true once it may have followed any label, by an approval or while it had no deployed apps.
	everFollowed bool
}

// majorOf returns 0 for what is no version of ours.
func majorOf(text string) int {
	if text = strings.TrimPrefix(text, "v"); strings.Index(text, ".0.") != 1 {
		return 0
	}
	return int(text[0] - '0')
}

// allow takes in a label that is one hop ahead or approved. A cluster without a binding is new, and may have any.
func (h *history) allow(c *cluster) {
	label := majorOf(c.label)
	c.labelled, c.everFollowed = max(c.labelled, label), c.everFollowed || c.follow != "" || (c.excluded || h.off) && label != c.topology
	if label == c.allowed+1 || c.follow == c.label {
		c.allowed = max(c.allowed, label)
	}
	if binding := h.bindings[c.name]; binding == nil || binding.Spec.Revision == "" {
		c.allowed = max(c.allowed, c.labelled)
	}
}

// noteTurns takes in the hops that a rollout is about to store.
func (h *history) noteTurns(name string, next record.Record) {
	for _, c := range seeded.Values(h.clusters) {
		turn, found := next.Clusters[record.IDOf("org", c.name)]
		if found {
			h.Note("%s has %s in stage %s to %s: %s", name, c.name, turn.Stage, turn.To, turn.Message)
		}
		if turn.Stage == record.UpgradingApps && majorOf(turn.To) == c.allowed+1 {
			c.allowed++
			h.allow(c)
		}
	}
}

func (h *history) uninstall(c *cluster, app string) {
	if !c.approved[app] {
		h.Violate("%s is uninstalled from %s without approval", app, c.name)
	}
	h.seen["uninstalls"]++
	delete(c.helm, app)
	delete(c.approved, app)
}

func (h *history) checkVersion(c *cluster, app string, release *helmRelease) {
	if version.IsHigher(release.version, release.pending) {
		h.Violate("%s in %s is downgraded from %s to %s", app, c.name, release.version, release.pending)
	}
}

func (c *cluster) lacks(app, wanted string) bool {
	return c.helm[app] == nil || c.helm[app].version == "" || version.IsHigher(wanted, c.helm[app].version)
}

// checkDeploy checks the order in which apps are asked for.
func (h *history) checkDeploy(c *cluster, app string, plan apps.Installation) {
	wanted := plan.Spec.Chart.Version
	if plan.Adopting {
		h.seen["adoptions"]++
		return
	}
	h.seen["upgrades"]++
	switch {
	case majorOf(wanted) > c.allowed:
		h.Violate("%s gets %s %s, which no label allows, and no rollout", c.name, app, wanted)
	case app == "csi" && c.lacks("cni", wanted), app == "dns" && c.lacks("csi", wanted):
		h.Violate("%s gets %s %s before the apps that come first", c.name, app, wanted)
	case app == "dns" && c.running < majorOf(wanted):
		h.Violate("%s gets dns %s before Kubernetes", c.name, wanted)
	}
}

func (h *history) checkHop(c *cluster, task move.Task) {
	h.seen["hops"]++
	view := h.view()
	if record := view.Tenant(keyOf(c.name)).Record; record.Status.DeploysApps {
		wanted := view.ContentOf(record.Spec.Revision).Spec.Apps[0].Version
		if majorOf(wanted) != majorOf(task.To) || c.lacks("cni", wanted) || c.lacks("csi", wanted) {
			h.Violate("%s gets the Kubernetes of %s before its apps", c.name, task.To)
		}
	}
}

// checkBinding checks that only a rollout gives a cluster an edit of its release.
func (h *history) checkBinding(c *cluster, before, after *v1alpha1.ReleaseBinding) {
	if before == nil || after == nil || before.Spec.Revision == after.Spec.Revision || c.everFollowed {
		return
	}
	from, to := h.view().ContentOf(before.Spec.Revision), h.view().ContentOf(after.Spec.Revision)
	h.Note("%s gets revision %s", c.name, after.Spec.Revision)
	for _, progress := range after.Spec.Rollouts {
		if progress.Revision == after.Spec.Revision {
			return
		}
	}
	if from != nil && to != nil && from.Name == to.Name {
		h.Violate("an edit of %s has reached %s without a rollout", to.Name, c.name)
	}
}

// checkThatItEnds has users put all right that they have broken. One rollout must then take every cluster to the last release.
func (h *history) checkThatItEnds() {
	h.Note("all faults end")
	if h.Calm = true; h.off {
		h.off = false
		h.startOperator()
	}
	for _, r := range seeded.Values(h.rollouts) {
		h.dropRollout(r.Name)
	}
	for major := 1; major <= lastMajor; major++ {
		h.storeRelease(major, "")
	}
	for _, c := range seeded.Values(h.clusters) {
		c.label, c.follow, c.paused, c.excluded, c.unreachable = labelOf(c.topology), labelOf(c.topology), false, false, false
		h.storeCluster(c)
		h.endAbandonedUpgrades(c)
	}
	h.work(30, "")
	var skip []string
	for _, c := range seeded.Values(h.clusters) {
		c.follow = ""
		if h.storeCluster(c); h.hasWrongEdit(c) {
			skip, c.excluded = append(skip, "org/"+c.name), true
		}
	}
	h.storeRelease(lastMajor, "")
	h.work(1, "")
	name := h.createRollout(lastMajor, skip...)
	h.work(1, "")
	h.storeRollout(h.rollouts[name], func(r *v1alpha1.ReleaseRollout) { r.Annotations[v1alpha1.AnnotationRetry] = "failed in earlier ones" })
	for range 50 {
		if h.work(5, ""); h.Violation != "" || h.view().Rollout(name).Record.Ended != 0 {
			break
		}
	}
	h.checkTheEnd(name)
}

// hasWrongEdit reports whether a cluster got an edit that has cni in another namespace. We never move it, so the cluster
// needs a release with that namespace, or a rollout to its own corrected release.
func (h *history) hasWrongEdit(c *cluster) bool {
	if cni := c.helm["cni"]; cni != nil && cni.namespace != "kube-system" {
		return true
	}
	if h.bindings[c.name] == nil || c.helm["cni"] == nil {
		return false
	}
	given := h.view().ContentOf(h.bindings[c.name].Spec.Revision)
	return given != nil && slices.ContainsFunc(given.Spec.Apps, func(app v1alpha1.ReleaseSpecApp) bool { return app.Namespace == "other" })
}

func (h *history) checkTheEnd(name string) {
	for _, object := range seeded.Values(h.helmReleases) {
		if !h.clusters[object.Cluster].exists {
			h.Violate("%s is left of a deleted cluster", object)
		}
	}
	for _, c := range seeded.Values(h.clusters) {
		if !c.exists || c.excluded || h.Violation != "" {
			continue
		}
		if status := h.bindings[c.name].Status; c.running != lastMajor || status.Conditions[0].Reason != v1alpha1.ReasonUpToDate {
			h.Violate("%s ends with %+v, and the rollout with %+v", c.name, status, rollout.Decide(h.view(), name, rollout.Inputs{}).Status())
		}
	}
}
