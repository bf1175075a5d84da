package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/diff"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// checkNames reports duplicate names. Two providers' folders may each have a v20.1.0, but not each an aws-34.5.0.
func (r *Result) checkNames(releases []release) {
	earlier := map[string][]release{}
	for _, file := range releases {
		clashes := func(other release) bool { return file.id.Provider != "" || file.sharesCluster(other) }
		if at := slices.IndexFunc(earlier[file.Name], clashes); at >= 0 {
			first := earlier[file.Name][at].At("metadata", "name")
			r.add(file.At("metadata", "name"), Error, RuleDuplicate, "the name %s is taken by %s", file.Name, first)
		}
		earlier[file.Name] = append(earlier[file.Name], file)
	}
}

type componentUse struct {
	release
	entry plan.Entry
	spec  component.Spec
}

// checkConflicts reports components that two releases define differently, once each, at the newer release.
func (r *Result) checkConflicts(releases []release) {
	earlier := map[string][]componentUse{}
	for _, file := range inVersionOrder(releases) {
		for entry, ref := range file.componentRefs() {
			own := componentUse{file, entry, ref.Spec}
			if other, found := findConflict(own, earlier[ref.Object]); found {
				severity := Error
				if file.retired || other.retired {
					severity = Warning
				}
				r.add(file.at(own.entry), severity, RuleConflict, "reference conflict: %s has %s in %s, but %s in %s (%s)",
					ref.Object, describeDifference(own.spec, other.spec), file.Name,
					describeDifference(other.spec, own.spec), other.Name, other.at(other.entry))
			}
			earlier[ref.Object] = append(earlier[ref.Object], own)
		}
	}
}

// describeDifference lists the fields of spec that differ from other.
func describeDifference(spec, other component.Spec) string {
	var parts []string
	if spec.Version != other.Version {
		parts = append(parts, "chart "+spec.Version)
	}
	if spec.Catalog != other.Catalog {
		parts = append(parts, "catalog "+spec.Catalog)
	}
	if spec.Values != other.Values {
		parts = append(parts, "values "+cmp.Or(spec.Values, "none"))
	}
	return strings.Join(parts, " and ")
}

// findConflict returns the last use that conflicts with own, preferring releases that are not retired.
func findConflict(own componentUse, others []componentUse) (last componentUse, found bool) {
	for _, other := range others {
		conflicts := other.spec != own.spec && other.Name != own.Name && own.sharesCluster(other.release)
		if conflicts && (!found || last.retired || !other.retired) {
			last, found = other, true
		}
	}
	return last, found
}

func (r *Result) checkDowngrades(releases []release) {
	type series struct{ providerDir, provider string }
	latest := map[series]release{}
	for _, file := range inVersionOrder(releases) {
		if !versionFolder.MatchString(file.id.Version) {
			continue // Such releases have no order.
		}
		previous, found := latest[series{file.providerDir, file.id.Provider}]
		latest[series{file.providerDir, file.id.Provider}] = file
		if !found || previous.Name == file.Name {
			continue
		}
		for _, change := range diff.Releases(previous.Release.Release, file.Release.Release) {
			if change.Kind != diff.Downgraded {
				continue
			}
			entries := plan.Contents(file.Release.Release)
			at := slices.IndexFunc(entries, func(entry plan.Entry) bool {
				return entry.Section == change.Section && entry.Name == change.Name && entry.Version == change.To
			})
			r.add(file.at(entries[at], "version"), Warning, RuleDowngrade, "%s goes back from %s in %s to %s in %s",
				change.Name, change.From, previous.Name, change.To, file.Name)
		}
	}
}

func inVersionOrder(releases []release) []release {
	return slices.SortedStableFunc(slices.Values(releases), func(a, b release) int {
		return cmp.Or(version.Compare(a.id.Version, b.id.Version), cmp.Compare(a.Name, b.Name))
	})
}
