package lint

import (
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/plan"
)

// checkEntries reports apps and components that a release lists twice.
func (r *Result) checkEntries(file release) {
	earlier := map[string][]plan.Entry{}
	for _, entry := range plan.Contents(file.Release.Release) {
		key := entry.Section + "/" + entry.Name
		sameName := earlier[key]
		earlier[key] = append(sameName, entry)
		if entry.Name == "" || len(sameName) == 0 {
			continue
		}
		at := file.at(entry)
		repeats := func(other plan.Entry) bool { return other.Version == entry.Version }
		clashes := func(other plan.Entry) bool { return !other.Deployed || !entry.Deployed || repeats(other) }
		switch clash := slices.IndexFunc(sameName, clashes); {
		case entry.Section == plan.SectionComponents && slices.ContainsFunc(sameName, repeats) && r.hasFileError(at):
		case clash >= 0:
			r.add(at, Error, RuleDuplicate, "%s is in spec.%s twice; the first is on line %d",
				entry.Name, entry.Section, file.at(sameName[clash]).Line)
		default:
			r.add(at, Warning, RuleDuplicate, "%s is deployed twice, as %s and %s",
				entry.Name, sameName[0].Version, entry.Version)
		}
	}
}

// hasFileError reports whether the CRD already rejects that line. Its rule on repeated components skips long names.
func (r *Result) hasFileError(at manifest.Position) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.Rule == RuleFile && f.File == at.File && f.Line == at.Line
	})
}

// checkDependencies reports cycles, and missing dependencies of components. An app may depend on anything.
func (r *Result) checkDependencies(file release) {
	for _, cycle := range plan.Cycles(file.Release.Release) {
		names := make([]string, len(cycle))
		for i, entry := range cycle {
			names[i] = entry.Name
		}
		r.add(file.at(cycle[0], "dependsOn"), Error, RuleDependency, "dependency cycle: %s", strings.Join(names, " -> "))
	}
	for entry, ref := range file.componentRefs() {
		if ref.Flaw.Reason == v1alpha1.ReasonDependencyNotFound {
			r.add(file.at(entry, "dependsOn"), Error, RuleDependency, "%s %s", entry.Name, ref.Flaw.Message)
		}
	}
}
