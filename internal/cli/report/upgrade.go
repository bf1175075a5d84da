package report

import (
	"time"

	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// Upgrade says whether a cluster can safely move to a release.
type Upgrade struct {
	Cluster Cluster         `json:"cluster"`
	To      string          `json:"to"`
	Outcome upgrade.Outcome `json:"outcome"`
	Checks  []Check         `json:"checks"`
}

// Check is the result of one preflight check.
type Check struct {
	Name    string          `json:"name"`
	Outcome upgrade.Outcome `json:"outcome"`
	Message string          `json:"message"`
}

// Preflight returns the answer of the `preflight` command.
func Preflight(v plan.View, cluster *plan.Cluster, target string) Upgrade {
	verdict := upgrade.Preflight(v, cluster, target)
	return Upgrade{
		Cluster: clusterOf(cluster.Ref, verdict.From), To: verdict.To, Outcome: verdict.Outcome,
		Checks: each(verdict.Checks, func(check upgrade.Check) Check { return Check(check) }),
	}
}

// Archive says which releases may be taken out of the repository.
type Archive struct {
	Contexts []string   `json:"contexts"`
	Releases []Archival `json:"releases"`
	Basis
}

// Archival is the verdict on one release.
type Archival struct {
	Name    string                 `json:"name"`
	Verdict upgrade.ArchiveVerdict `json:"verdict"`
	Reason  string                 `json:"reason"`
	Message string                 `json:"message"`
	// Context is the one whose verdict this is, or "" if all agree that the release may go.
	Context string `json:"context"`
}

// Archivable returns the answer of the `archivable` command.
func Archivable(sites []upgrade.Site, unusedFor time.Duration) Archive {
	archive := Archive{
		Contexts: each(sites, func(site upgrade.Site) string { return site.Name }),
		Releases: each(upgrade.Archive(sites, unusedFor), func(a upgrade.Archival) Archival {
			return Archival{Name: a.Release, Verdict: a.Verdict, Reason: a.Reason, Message: a.Message, Context: a.Site}
		}),
		Basis: Basis{Doubts: []string{}},
	}
	for _, site := range sites {
		for _, doubt := range usageBasis(site.View).Doubts {
			archive.Doubts = append(archive.Doubts, site.Name+": "+doubt)
		}
	}
	return archive
}
