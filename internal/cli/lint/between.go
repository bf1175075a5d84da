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

// checkNames lets two providers each have a v20.1.0, but not each an aws-34.5.0.
func (r *Result) checkNames(releases []release) {
	earlier := map[string][]release{}
	for _, file := range releases {
		namesakes := earlier[file.Name]
		if at := slices.IndexFunc(namesakes, func(other release) bool { return file.id.Provider != "" || file.meets(other) }); at >= 0 {
			r.add(file.At("metadata", "name"), Error, RuleDuplicate, "the name %s is taken by %s", file.Name, namesakes[at].At("metadata", "name"))
		}
		earlier[file.Name] = append(namesakes, file)
	}
}

type claim struct {
	release release
	entry   plan.Entry
	source  component.Spec
}

// checkConflicts reports at the newer release, once for each component.
func (r *Result) checkConflicts(releases []release) {
	earlier := map[string][]claim{}
	for _, file := range inVersionOrder(releases) {
		for entry, listing := range file.listings() {
			own := claim{file, entry, listing.Spec}
			if foreignOwner, found := foreignOwnerOf(own, earlier[listing.Object]); found {
				severity := Error
				if file.retired || foreignOwner.release.retired {
					severity = Warning
				}
				r.add(file.at(own.entry), severity, RuleConflict, "reference conflict: %s has %s in %s, but %s in %s (%s)", listing.Object,
					peculiar(own.source, foreignOwner.source), file.Name, peculiar(foreignOwner.source, own.source), foreignOwner.release.Name, foreignOwner.release.at(foreignOwner.entry))
			}
			earlier[listing.Object] = append(earlier[listing.Object], own)
		}
	}
}

// peculiar says what a source has that the other has not.
func peculiar(source, other component.Spec) string {
	var parts []string
	if source.Version != other.Version {
		parts = append(parts, "chart "+source.Version)
	}
	if source.Catalog != other.Catalog {
		parts = append(parts, "catalog "+source.Catalog)
	}
	if source.Values != other.Values {
		parts = append(parts, "values "+cmp.Or(source.Values, "none"))
	}
	return strings.Join(parts, " and ")
}

// foreignOwnerOf prefers the nearest release that is not retired.
func foreignOwnerOf(own claim, others []claim) (foreignOwner claim, found bool) {
	for _, other := range others {
		if other.source != own.source && other.release.Name != own.release.Name && own.release.meets(other.release) && (!found || foreignOwner.release.retired || !other.release.retired) {
			foreignOwner, found = other, true
		}
	}
	return foreignOwner, found
}

func (r *Result) checkDowngrades(releases []release) {
	type line struct{ home, provider string }
	latest := map[line]release{}
	for _, file := range inVersionOrder(releases) {
		if !versionFolder.MatchString(file.id.Version) {
			continue // Such releases have no order.
		}
		previous, found := latest[line{file.home, file.id.Provider}]
		latest[line{file.home, file.id.Provider}] = file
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
