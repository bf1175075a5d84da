package lint

import (
	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// checkUpgrades reports each upgradeFrom that is no range, and each active release that its clusters cannot leave.
func (r *Result) checkUpgrades(releases []release) {
	pathsByFolder := map[string]*upgrade.Paths{}
	for _, file := range releases {
		if _, err := version.ParseRange(file.Spec.UpgradeFrom); err != nil {
			r.add(file.At("spec", "upgradeFrom"), Error, RuleUpgrade, "upgradeFrom: %s", err)
		}
		if file.archived || file.Spec.State != v1alpha1.StateActive {
			continue
		}
		if pathsByFolder[file.providerDir] == nil {
			pathsByFolder[file.providerDir] = pathsAround(file, releases)
		}
		if err := pathsByFolder[file.providerDir].DeadEnd(file.Name); err != nil {
			r.add(file.At("metadata", "name"), Warning, RuleUpgrade, "%s has no way forward: %s", file.Name, err)
		}
	}
}

// pathsAround returns the paths among the releases that are applied together with that one. Archived ones are not.
func pathsAround(file release, releases []release) *upgrade.Paths {
	var applied []*v1alpha1.Release
	for _, other := range releases {
		if !other.archived && file.sharesCluster(other) {
			applied = append(applied, other.Release.Release)
		}
	}
	return upgrade.NewPaths(applied)
}
