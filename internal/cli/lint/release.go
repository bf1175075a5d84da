package lint

import (
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

func (r *Result) checkEntries(file release) {
	earlier := map[string][]plan.Entry{}
	for _, entry := range plan.Contents(file.Release.Release) {
		key := entry.Section + "/" + entry.Name
		namesakes := earlier[key]
		earlier[key] = append(namesakes, entry)
		// The schema refuses a component that is there twice in one version.
		refused := entry.Section == plan.SectionComponents &&
			slices.ContainsFunc(namesakes, func(other plan.Entry) bool { return other.Version == entry.Version })
		if entry.Name == "" || len(namesakes) == 0 || refused {
			continue
		}
		clash := slices.IndexFunc(namesakes, func(other plan.Entry) bool { return !other.Deployed || !entry.Deployed })
		if clash >= 0 {
			r.add(file.at(entry), Error, RuleDuplicate, "%s is in spec.%s twice; the first is on line %d",
				entry.Name, entry.Section, file.at(namesakes[clash]).Line)
		} else {
			r.add(file.at(entry), Warning, RuleDuplicate, "%s is deployed twice, as %s and %s", entry.Name, namesakes[0].Version, entry.Version)
		}
	}
}

// checkDependencies lets an app depend on what the release does not list.
func (r *Result) checkDependencies(file release) {
	for _, cycle := range plan.Cycles(file.Release.Release) {
		names := make([]string, len(cycle))
		for i, entry := range cycle {
			names[i] = entry.Name
		}
		r.add(file.at(cycle[0], "dependsOn"), Error, RuleDependency, "dependency cycle: %s", strings.Join(names, " -> "))
	}
	for entry, listing := range file.listings() {
		if listing.Flaw.Reason == v1alpha1.ReasonDependencyNotFound {
			r.add(file.at(entry, "dependsOn"), Error, RuleDependency, "%s %s", entry.Name, listing.Flaw.Message)
		}
	}
}
