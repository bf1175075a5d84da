package simulation

import (
	"maps"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

// stopFaults heals every source and App, ends pauses and upgrades, and approves whatever asks for it. Clusters that are
// still without a ready release, or on an operator that no release lists, first wait for an hour, and are then deleted.
func (h *history) stopFaults() {
	h.act(func() { h.note("faults stop") })
	for len(h.unreadable) > 0 {
		h.healSource()
	}
	h.late = nil
	clear(h.refusing)
	h.runOut()
	clear(h.failing)
	for _, name := range sortedKeys(h.releases) {
		if r := h.releases[name]; r != nil && v1alpha1.Paused(r.Annotations) {
			h.editRelease(name, func(r *v1alpha1.Release) { delete(r.Annotations, v1alpha1.AnnotationPaused) })
		}
	}
	for _, name := range sortedKeys(h.clusters) {
		if c := h.clusters[name]; c.upgrading {
			c.upgrading = false
			h.storeCluster(c)
		}
	}
	for round := 0; h.violation == ""; round++ {
		if round > 50 {
			h.violate("the operator never runs out of work: %v", h.operator.queue)
		}
		h.runOut()
		if !h.unblockApps() && len(h.operator.queue) == 0 && !h.deleteStuckClusters() {
			break
		}
	}
	h.now = h.now.Add(time.Hour) // Past the oracle's holds too.
}

// runOut lets time pass until the operator has nothing left to do, or for an hour if it keeps looking.
func (h *history) runOut() {
	for end := h.now.Add(20 * policy.UpgradeHold); h.violation == ""; {
		h.settle()
		if !h.skipTo(end) {
			return
		}
	}
}

func (h *history) deleteStuckClusters() (acted bool) {
	for _, name := range sortedKeys(h.clusters) {
		c := h.clusters[name]
		operator := h.apps[operatorName+"-"+c.operator].Name
		if !h.truth().releaseReady(c.release) || !h.canBeReady(c) || operator != "" && !h.asked(operator) {
			h.act(func() { h.removeCluster(name) })
			acted = true
		}
	}
	return acted
}

// canBeReady reports whether each release that the cluster holds by a schedule or an operator label is ready.
func (h *history) canBeReady(c cluster) bool {
	return !slices.ContainsFunc(sortedKeys(h.releases), func(name string) bool {
		holds := name == c.scheduled || lists(h.releases[name], operatorName+"-"+c.operator)
		return holds && !h.truth().releaseReady(name)
	})
}

func (h *history) unblockApps() (acted bool) {
	for _, name := range sortedKeys(h.apps) {
		app := h.apps[name]
		missing := func(user string) bool { return h.releases[user] == nil }
		lost := slices.ContainsFunc(app.GCState.UsedBy, missing)
		if lost && h.neededBy(name) != "" && !h.asked(name) && !app.Paused {
			app.GCState.UsedBy = slices.DeleteFunc(slices.Clone(app.GCState.UsedBy), missing)
			h.act(func() { h.storeApp(app) })
			acted = true
			continue
		}
		lost = lost && h.neededBy(name) == ""
		if approve := !app.GCState.Approved && (app.GCState.AwaitingApproval || lost && !app.Paused); approve ||
			app.Paused {
			app.Paused, app.GCState.Approved, h.consent[name] = false, approve, app.GCState.Kept != ""
			h.act(func() { h.storeApp(app) })
			acted = true
		}
	}
	return acted
}

// asked reports whether a live release wants the App as it runs.
func (h *history) asked(app string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(h.releases)), func(r *v1alpha1.Release) bool {
		return h.live(r) && lists(r, app) && (app == singletonName || chartVersions(r)[app] == h.apps[app].Spec.Version)
	})
}

// underlies reports whether an App depends on another, in at most that many steps. A singleton at a version that
// nobody asks for any more is left as it is, and so keeps the dependencies that it had.
func (h *history) underlies(app, dependency string, steps int) bool {
	return steps > 0 && slices.ContainsFunc(h.apps[app].DependsOn, func(next string) bool {
		return next == dependency || h.underlies(next, dependency, steps-1)
	})
}

func (h *history) checkConvergence() {
	for _, name := range sortedKeys(h.apps) {
		if !h.asked(name) && !h.underlies(singletonName, name, len(h.apps)) {
			h.violate("%s runs %s, which no live release asks for; marks %+v", name,
				h.apps[name].Spec, h.apps[name].GCState)
		}
	}
	for _, name := range sortedKeys(h.releases) {
		h.checkRelease(h.releases[name])
	}

	h.checkSingletonIsCurrent()
	// Had a change failed to wake something, looking at everything would find work.
	before := h.operator.writes
	h.operator.cache.Update((*plan.Fleet).Everything)
	h.settle()
	if h.operator.writes != before {
		h.violate("a change did not wake what it touched")
	}
}

func (h *history) checkRelease(r *v1alpha1.Release) {
	if r.DeletionTimestamp != nil && !h.live(r) {
		h.violate("%s is deleted and not held, but still there", r.Name)
	}
	ready := true
	for _, component := range r.Spec.Components {
		app := h.apps[appOf(component)]
		ready = ready && h.runs(r, component.Name)
		if app.Name == "" && h.live(r) && h.mayStart(r, component) {
			h.violate("%s needs %s %s, which does not run", r.Name, component.Name, component.Version)
		}
	}
	if inUse := h.holder(r.Name) != ""; r.Status.InUse != inUse || r.Status.Ready != ready ||
		r.Status.ObservedGeneration != r.Generation {
		h.violate("%s should have ready %t and inUse %t, but has %+v", r.Name, ready, inUse, r.Status)
	}
}

// runs reports whether the named component runs as this release wants it.
func (h *history) runs(r *v1alpha1.Release, component string) bool {
	return slices.ContainsFunc(r.Spec.Components, func(c v1alpha1.ReleaseSpecComponent) bool {
		return c.Name == component && h.truth().ready(r, c)
	})
}

// mayStart is false if a dependency, or another release's claim, can keep the component waiting.
func (h *history) mayStart(r *v1alpha1.Release, component v1alpha1.ReleaseSpecComponent) bool {
	app := appOf(component)
	for _, other := range h.releases {
		if h.live(other) && lists(other, app) && chartVersions(other)[app] != chartVersions(r)[app] {
			return false
		}
	}
	return !slices.ContainsFunc(component.DependsOn, func(dependency string) bool { return !h.runs(r, dependency) })
}
