package rollout

import (
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/installed"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// facts is what one version of a cluster and its binding says to a rollout.
type facts struct {
	tenant  *fleet.Tenant
	cluster *fleet.Cluster
	status  clusterstatus.Status

	// given is the revision that it has, or nil. deploysApps is true if the operator installs that one's apps.
	given       *contents.Release
	deploysApps bool
	apps        installed.Summary
	// behind is true if it lacks something of the target besides the label.
	behind bool

	position position
	// matches is true if the selector still matches a cluster that has had its turn. skipped is true if spec.skip names it.
	matches, skipped bool
	// waves has a bit for each wave whose selector matches.
	waves uint64
	// known is its latest progress in this rollout, and stored that in its stored binding.
	known, stored record.Cluster
	// assumed is the progress that it has without a turn in this rollout, if any. That is not stored.
	assumed record.Cluster
	// group is zero unless other members can stand for it.
	group group

	// route and underWay are only set while it has a hop left.
	route    upgrade.Route
	underWay string
	// arriving and mislabelled are only set if its label names the target, and it has not had its turn. The first is
	// true while somebody is upgrading it to that, and the second says which other minor it runs.
	arriving    bool
	mislabelled string
}

func (s *Step) factsOf(tenant *fleet.Tenant, chosen selection) *facts {
	cluster := tenant.Objects[0]
	f := &facts{
		tenant: tenant, cluster: cluster, status: s.StatusOf(cluster),
		position: chosen.position(cluster), matches: stillMatches(chosen.selector, cluster), skipped: chosen.skips(cluster),
		known: s.Record.In(tenant.Record.Spec),
	}
	if tenant.Binding != nil {
		f.stored = s.Record.In(tenant.Binding.Spec)
	}
	for i, w := range s.waves {
		if w.selector.Matches(labels.Set(cluster.Labels)) {
			f.waves |= 1 << i
		}
	}
	f.given, f.deploysApps, f.apps = s.ContentOf(tenant.Record.Spec.Revision), tenant.Record.Status.DeploysApps, tenant.Record.Apps
	if f.behind = f.position != below && s.isBehind(f); f.position == onTarget && f.behind {
		f.position = behind
	}
	if f.position == below || f.position == behind || f.known.Stage != "" && f.known.Stage != record.Done {
		f.route, f.underWay = s.memory.planner.Route(cluster, s.spec.Release), upgrade.UnderWay(s.View, cluster)
	}
	if f.position == onTarget && f.known.Stage == "" {
		s.readArrival(f)
	}
	if f.known.Stage == "" {
		f.assumed = s.assume(&member{facts: f})
	}
	return f
}

func (s *Step) readArrival(f *facts) {
	upToDate := s.UpToDate(f.cluster)
	left, _ := s.UpgradeHold(f.cluster)
	f.arriving = left != "" || upToDate.Reason == v1alpha1.ReasonUpgrading
	if other, found := upgrade.InRollout(s.View, f.cluster); found {
		f.arriving = other.To == s.spec.Release
	}
	if !f.arriving && !upgrade.RunsMinor(f.status, upgrade.KubernetesIn(s.target)) {
		f.mislabelled = upToDate.Message
	}
}

// isBehind reports whether a cluster lacks the target's Kubernetes version, topology or apps, as after an edit of those.
// One that has the present revision is not taken back to an older one that is pinned.
func (s *Step) isBehind(f *facts) bool {
	if wanted := upgrade.KubernetesIn(s.target); f.status.Topology != "" && wanted != "" && upgrade.Compare(f.status.Topology, wanted) < 0 {
		return true
	}
	if present := s.Parsed(s.spec.Release); f.given != nil && present != nil && s.target != nil &&
		f.given.Revision == present.Revision && s.target.Revision != present.Revision {
		return false
	}
	return f.changesApps(s.target) || s.TopologyChange(f.cluster, s.target).Exists()
}
