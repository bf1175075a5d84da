package lint

import (
	"slices"
	"strings"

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

// checkDependencies names each cycle once. An app may depend on what the release does not list.
func (r *Result) checkDependencies(file release) {
	listings := plan.Listings(file.Release.Release)
	inCycle := map[string]bool{}
	for _, entry := range plan.Contents(file.Release.Release) {
		message := ""
		switch {
		case entry.Deployed:
			message, listings = listings[0].Flaw.Message, listings[1:]
		case entry.Section == plan.SectionApps && len(entry.DependsOn) > 0:
			if cycle := plan.AppCycle(file.Release.Release, entry.Name); cycle != nil {
				message = cyclePrefix + strings.Join(cycle, " -> ")
			}
		}
		cycle, isCycle := strings.CutPrefix(message, cyclePrefix)
		if message == "" || entry.Name == "" || isCycle && inCycle[entry.Section+entry.Name] {
			continue
		}
		for name := range strings.SplitSeq(cycle, " -> ") {
			inCycle[entry.Section+name] = true
		}
		r.add(file.at(entry, "dependsOn"), Error, RuleDependency, "%s: %s", entry.Name, message)
	}
}

const cyclePrefix = "dependency cycle: "
