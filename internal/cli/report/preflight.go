package report

import (
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// Upgrade says whether moving a cluster to a release is sound.
type Upgrade struct {
	Cluster Cluster         `json:"cluster"`
	To      string          `json:"to"`
	Outcome upgrade.Outcome `json:"outcome"`
	Checks  []Check         `json:"checks"`
}

// Check is the answer to one question about an upgrade.
type Check struct {
	Name    string          `json:"name"`
	Outcome upgrade.Outcome `json:"outcome"`
	Message string          `json:"message"`
}

// Preflight answers `preflight`.
func Preflight(v plan.View, cluster *plan.Cluster, target string) Upgrade {
	verdict := upgrade.Preflight(v, cluster, target)
	return Upgrade{
		Cluster: clusterOf(cluster.Ref, verdict.From), To: verdict.To, Outcome: verdict.Outcome,
		Checks: each(verdict.Checks, func(check upgrade.Check) Check { return Check(check) }),
	}
}
