package forecast

import (
	"cmp"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// Meeting is one version of a deployed app on one version of Kubernetes.
type Meeting struct {
	App *contents.AppRef
	// Release lists the app.
	Release *contents.Release
	// Kubernetes is "" if it is not known.
	Kubernetes string
	// Why says how the two meet in the middle of a hop. It is "" for those of one release.
	Why string
}

// Side is a release, and the Kubernetes version that a cluster has on it. Release is nil if it is not known.
type Side struct {
	Release    *contents.Release
	Kubernetes string
}

// Meetings returns those of a cluster that is on the release.
func (s Side) Meetings() (meetings []Meeting) {
	for _, app := range s.Release.Apps {
		meetings = append(meetings, Meeting{App: app, Release: s.Release, Kubernetes: s.Kubernetes})
	}
	return meetings
}

// HopMeetings returns those in the middle of a hop: a new app that comes before Kubernetes meets the old version of that,
// and the old version of any other app meets the new one.
func HopMeetings(from, to Side) (meetings []Meeting) {
	if from.Kubernetes == "" || to.Kubernetes == "" || upgrade.Compare(from.Kubernetes, to.Kubernetes) == 0 {
		return nil
	}
	for _, app := range to.Release.Apps {
		switch old := AppNamed(from.Release, app.Name); {
		case app.Upgrade != v1alpha1.AfterKubernetes || app.Early && old == nil:
			meetings = append(meetings, Meeting{app, to.Release, from.Kubernetes, "it comes before Kubernetes " + to.Kubernetes})
		case old != nil:
			meetings = append(meetings, Meeting{old, from.Release, to.Kubernetes, app.Version + " only comes after Kubernetes"})
		}
	}
	return meetings
}

// AppNamed returns the app of that name that a release deploys, or nil. The release may be nil too.
func AppNamed(release *contents.Release, name string) *contents.AppRef {
	if release != nil {
		if at := slices.IndexFunc(release.Apps, func(app *contents.AppRef) bool { return app.Name == name }); at >= 0 {
			return release.Apps[at]
		}
	}
	return nil
}

// RouteMeetings returns the meetings of the apps that the operator would deploy to a cluster, over its hops in the named
// rollout, which need not exist.
func RouteMeetings(v plan.View, name string, cluster *fleet.Cluster, hops []move.Change) (meetings []Meeting) {
	tenant := v.TenantOf(cluster)
	if !apps.Deploys(v.Facts, tenant) {
		return nil
	}
	from := Side{Release: v.ContentOf(tenant.Record.Spec.Revision)}
	from.Kubernetes = cmp.Or(cluster.Status.Topology, upgrade.KubernetesIn(from.Release))
	for _, hop := range hops {
		to := Side{v.Parsed(hop.To), cmp.Or(hop.Kubernetes, from.Kubernetes)}
		if stored := v.Rollout(name); stored != nil {
			to.Release = cmp.Or(v.ContentOf(stored.Record.Revisions[hop.To]), to.Release)
		}
		if to.Release != nil {
			meetings = slices.Concat(meetings, to.Meetings(), HopMeetings(from, to))
		}
		from = to
	}
	return slices.DeleteFunc(meetings, func(m Meeting) bool { return !contents.Selects(m.App.ReleaseSpecApp, cluster.Labels) })
}
