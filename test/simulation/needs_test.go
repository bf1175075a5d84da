package simulation

import (
	"maps"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// A need is the oracle's view from the cluster's side: the App that one cluster runs on for one component. It moves
// to another App only when that one is ready, whatever the releases list in the meantime.
type need struct{ cluster, component string }

// provider is the App that meets a need, and the release through which the cluster came to use it.
type provider struct{ app, release string }

// world is the releases, Apps and clusters, either as they are or as the operator's watches have delivered them.
type world struct {
	release func(name string) *v1alpha1.Release
	app     func(name string) component.Observed
	cluster func(name string) cluster
}

func (h *history) truth() world {
	return world{
		func(name string) *v1alpha1.Release { return h.releases[name] },
		func(name string) component.Observed { return h.apps[name] },
		func(name string) cluster { return h.clusters[name] },
	}
}

func (w world) ready(r *v1alpha1.Release, c v1alpha1.ReleaseSpecComponent) bool {
	app := w.app(appOf(c))
	if c.Singleton {
		return !app.Terminating && tolerates(c, servingVersion(app))
	}
	return app.State == v1alpha1.ComponentReady && !app.Terminating && app.Spec.Version == chartVersions(r)[app.Name]
}

// releaseReady reports whether the release exists, is going to stay, and has all its components ready.
func (w world) releaseReady(name string) bool {
	r := w.release(name)
	return r != nil && !forceDeleted(r) &&
		!slices.ContainsFunc(r.Spec.Components, func(c v1alpha1.ReleaseSpecComponent) bool { return !w.ready(r, c) })
}

func appOf(c v1alpha1.ReleaseSpecComponent) string {
	if c.Singleton {
		return c.Name
	}
	return c.Name + "-" + c.Version
}

func find(r *v1alpha1.Release, name string) (v1alpha1.ReleaseSpecComponent, bool) {
	for _, c := range r.Spec.Components {
		if c.Name == name {
			return c, true
		}
	}
	return v1alpha1.ReleaseSpecComponent{}, false
}

// followClusters brings the needs up to date after a change.
func (h *history) followClusters() {
	truth := h.truth()
	for n, p := range h.needs {
		if h.apps[p.app].Name == "" || h.needHasEnded(truth, n, p) {
			delete(h.needs, n)
		}
	}
	for _, c := range h.clusters {
		if r := h.releases[c.release]; r != nil && !forceDeleted(r) {
			for _, listed := range r.Spec.Components {
				if truth.ready(r, listed) {
					h.needs[need{c.name, listed.Name}] = provider{appOf(listed), r.Name}
				}
			}
		}
	}
}

// needHasEnded reports whether the cluster has something else to run on, or a user has said that it needs nothing.
func (h *history) needHasEnded(w world, n need, p provider) bool {
	c := w.cluster(n.cluster)
	if c.name == "" || c.release == "" && c.detached || w.releaseReady(c.release) {
		return true
	}
	if r := w.release(c.release); r != nil {
		if listed, found := find(r, n.component); found && w.ready(r, listed) {
			return true
		}
	}
	r := w.release(p.release)
	if r == nil {
		return false
	}
	listed, found := find(r, n.component)
	return forceDeleted(r) || !found || appOf(listed) != p.app && w.ready(r, listed)
}

// excuseStaleView ends the needs that have ended as far as the operator has been told. A release forgets a cluster
// that has left once the new release is seen to be ready, and no live read precedes that.
func (h *history) excuseStaleView() {
	h.operator.cache.Read(func(view plan.View) {
		seen := world{view.Release, func(name string) component.Observed {
			app, _ := view.Observed(name)
			return app
		}, func(name string) cluster {
			c := h.clusters[name]
			for _, delivered := range view.ClustersCalled(name) {
				c.release = delivered.Release
			}
			return c
		}}
		for n, p := range h.needs {
			if h.clusters[n.cluster].release != p.release && h.needHasEnded(seen, n, p) {
				delete(h.needs, n)
			}
		}
	})
}

// dependsOn names a cluster that would be left without a version of the component if the App went, or is "".
func (h *history) dependsOn(app component.Observed) string {
	if h.consent[app.Name] || h.refused[app.Name] && app.GCState.Approved {
		return ""
	}
	for _, name := range sortedKeys(h.clusters) {
		c := h.clusters[name]
		if operatorName+"-"+c.operator == app.Name {
			return name + ", by its operator label"
		}
		if p := h.needs[need{name, app.Spec.Chart}]; p.app == app.Name && h.promised(c, p, app) {
			return name + ", through " + p.release
		}
	}
	return ""
}

// promised reports whether the operator can know of the need. Nothing on a cluster remembers its old release, and
// nothing on a Release its old components, so the operator must have seen them once.
func (h *history) promised(c cluster, p provider, app component.Observed) bool {
	switch {
	case h.releases[p.release] == nil:
		return h.lost[lostUse{p.release, app.Name}] && !h.refused[app.Name]
	case c.release == p.release:
		return true
	}
	return slices.ContainsFunc(h.stays, func(s *stay) bool {
		return s.cluster == c.name && s.release == p.release && s.acknowledged
	})
}

// lostUse says that the operator had seen clusters use an App through a Release, when that Release was lost.
type lostUse struct{ release, app string }

// forgetRelease is for a Release that is new or has gone. What the old one knew of its clusters went with it.
func (h *history) forgetRelease(release string) {
	for _, s := range h.stays {
		s.acknowledged = s.acknowledged && s.release != release
	}
	maps.DeleteFunc(h.lost, func(use lostUse, _ bool) bool { return use.release == release })
	maps.DeleteFunc(h.needs, func(n need, p provider) bool {
		hasLeft := h.releases[release] != nil && h.clusters[n.cluster].release != release
		return p.release == release && (hasLeft || !slices.Contains(h.apps[p.app].GCState.UsedBy, release))
	})
}
