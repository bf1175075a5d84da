package contents

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// The sections of a release's spec.
const (
	SectionComponents = "components"
	SectionApps       = "apps"
	SectionJobs       = "jobs"
)

const (
	kubernetesComponent = "kubernetes"
	defaultAppCatalog   = "default"
)

// Entry is an app or a component of a release.
type Entry struct {
	Section string
	// Index is the entry's place in its section.
	Index int

	Name, Version, Catalog string
	// Chart is the chart's version: the reference, or else Version.
	Chart string
	// Upstream is an app's componentVersion.
	Upstream string
	// RawValues is the JSON of a component's values.
	RawValues []byte
	DependsOn []string
	Deployed  bool

	// Object, Spec and Tolerates are a component's. Tolerates is as the release gives it, without the default.
	// An app's Spec only names its chart, if the release does.
	Object    string
	Spec      component.Spec
	Tolerates string
}

// Called reports whether the entry or its chart has that name, in any case.
func (e Entry) Called(name string) bool {
	return strings.EqualFold(e.Name, name) || e.Spec.Chart != "" && strings.EqualFold(e.Spec.Chart, name)
}

// Of returns a release's components and then its apps.
func Of(release *v1alpha1.Release) []Entry {
	entries := make([]Entry, 0, len(release.Spec.Components)+len(release.Spec.Apps))
	for i, listed := range release.Spec.Components {
		spec := component.SpecOf(listed)
		entries = append(entries, Entry{
			Section: SectionComponents, Index: i, Name: listed.Name, Version: listed.Version, Catalog: spec.Catalog,
			Chart: spec.Version, DependsOn: listed.DependsOn, Deployed: listed.ReleaseOperatorDeploy,
			Object: component.ObjectNameOf(listed), Spec: spec, Tolerates: listed.Tolerates, RawValues: component.ValuesOf(listed),
		})
	}
	for i, app := range release.Spec.Apps {
		entries = append(entries, Entry{
			Section: SectionApps, Index: i, Name: app.Name, Version: app.Version,
			Catalog: cmp.Or(app.Catalog, defaultAppCatalog),
			Chart:   app.Version, Upstream: app.ComponentVersion, DependsOn: app.DependsOn, Spec: component.Spec{Chart: app.Chart},
		})
	}
	return entries
}

// Carries returns the entries of a release that have that name and a version in the range.
func Carries(release *v1alpha1.Release, name string, versions version.Range) []Entry {
	return slices.DeleteFunc(Of(release), func(entry Entry) bool {
		return !strings.EqualFold(entry.Name, name) || !versions.Holds(entry.Version)
	})
}

// KubernetesVersion returns the version of the release's kubernetes component, or "".
func KubernetesVersion(release *v1alpha1.Release) string {
	for _, listed := range release.Spec.Components {
		if listed.Name == kubernetesComponent {
			return listed.Version
		}
	}
	return ""
}

// Cycles returns the dependency cycles of a release, deployed or not, each as the
// entries along it with the first repeated at the end. No entry starts a second one.
func Cycles(release *v1alpha1.Release) [][]Entry {
	entries, dependencies := map[entryKey]Entry{}, map[entryKey][]entryKey{}
	all := Of(release)
	for _, entry := range all {
		entries[entry.key()] = entry
		for _, name := range entry.DependsOn {
			dependencies[entry.key()] = append(dependencies[entry.key()], entryKey{entry.Section, name})
		}
	}
	var cycles [][]Entry
	named := sets.New[entryKey]()
	for _, entry := range all {
		if named.Has(entry.key()) {
			continue
		}
		var cycle []Entry
		for _, key := range ShortestPath(entry.key(), entry.key(),
			func(key entryKey) []entryKey { return dependencies[key] }) {
			cycle, named[key] = append(cycle, entries[key]), struct{}{}
		}
		if cycle != nil {
			cycles = append(cycles, cycle)
		}
	}
	return cycles
}

type entryKey struct{ section, name string }

func (e Entry) key() entryKey { return entryKey{e.Section, e.Name} }
