package lint

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/plan"
)

// CheckRepeats returns an error if a release lists a component twice in one version. The CRD has that rule too, but
// skips it for a release with a long name or version.
func CheckRepeats(files manifest.Files) error {
	for _, found := range files.Releases {
		file := release{Release: found}
		for entry, earlier := range file.namesakes() {
			if first := repeatedComponent(entry, earlier); first >= 0 {
				return manifest.Problem{Position: file.at(entry), Message: file.describeRepeat(earlier[first])}
			}
		}
	}
	return nil
}

// checkEntries reports apps and components that a release lists twice.
func (r *Result) checkEntries(file release) {
	for entry, earlier := range file.namesakes() {
		at := file.at(entry)
		clash := slices.IndexFunc(earlier, func(other plan.Entry) bool {
			return !other.Deployed || !entry.Deployed || other.Version == entry.Version
		})
		switch {
		case repeatedComponent(entry, earlier) >= 0 && r.hasFileError(at):
		case clash >= 0:
			r.add(at, Error, RuleDuplicate, "%s", file.describeRepeat(earlier[clash]))
		case file.isSingleton(entry) || slices.ContainsFunc(earlier, file.isSingleton): // An error of checkSingletons.
		default:
			r.add(at, Warning, RuleDuplicate, "%s is deployed twice, as %s and %s",
				entry.Name, earlier[0].Version, entry.Version)
		}
	}
}

// namesakes yields each entry whose name came earlier in its section, with those earlier entries.
func (r release) namesakes() iter.Seq2[plan.Entry, []plan.Entry] {
	return func(yield func(plan.Entry, []plan.Entry) bool) {
		earlier := map[[2]string][]plan.Entry{}
		for _, entry := range plan.Contents(r.Release.Release) {
			key := [2]string{entry.Section, entry.Name}
			if entry.Name != "" && len(earlier[key]) > 0 && !yield(entry, earlier[key]) {
				return
			}
			earlier[key] = append(earlier[key], entry)
		}
	}
}

// repeatedComponent returns the index of the namesake that has the same version as a component, or -1.
func repeatedComponent(entry plan.Entry, namesakes []plan.Entry) int {
	return slices.IndexFunc(namesakes, func(other plan.Entry) bool {
		return entry.Section == plan.SectionComponents && other.Version == entry.Version
	})
}

func (r release) describeRepeat(first plan.Entry) string {
	return fmt.Sprintf("%s is in spec.%s twice; the first is on line %d", first.Name, first.Section, r.at(first).Line)
}

// hasFileError reports whether the CRD already rejects that line.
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
