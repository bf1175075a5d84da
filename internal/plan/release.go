package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// DefaultCatalog is the CRD's default for a component's catalog.
const DefaultCatalog = "control-plane-catalog"

// release is a Release with what follows from it alone worked out once.
type release struct {
	*v1alpha1.Release
	id        Identity
	listings  []*listing
	operators []operator
	tenants   tenants
	gates     gates
	// unrecorded are clusters seen to leave before the release had recorded them.
	unrecorded set[tenantID]
}

// Listing is one release's wish to run one component.
type Listing struct {
	// Release is the name of the release.
	Release   string
	Component v1alpha1.ReleaseSpecComponent
	// Object is the component's ObjectName.
	Object string
	Source Source
	// Flaw is a fault of the release itself that keeps it from starting the component.
	Flaw Problem
}

type listing struct {
	Listing
	release  *release
	needs    []*listing
	neededBy []string // object names
}

// chartVersion is what two instances share if one is a duplicate of the other.
type chartVersion struct{ chart, version string }

func chartOf(source Source) chartVersion {
	return chartVersion{source.Chart, source.Version}
}

func newRelease(object *v1alpha1.Release) *release {
	r := &release{Release: object, id: Identify(object.Name), tenants: readTenants(object), gates: readGates(object)}
	for _, component := range object.Spec.Components {
		if slices.Contains(providerOperators, component.Name) {
			r.operators = append(r.operators, operator{component.Name, component.Version})
		}
		if component.ReleaseOperatorDeploy {
			r.listings = append(r.listings, newListing(r, component))
		}
	}
	resolveDependencies(r)
	return r
}

func newListing(r *release, component v1alpha1.ReleaseSpecComponent) *listing {
	l := &listing{release: r, Listing: Listing{
		Release:   r.Name,
		Component: component,
		Object:    ObjectName(component.Name, component.Version),
		Source:    sourceOf(component),
	}}
	if component.Name == "" {
		l.Flaw = Problem{v1alpha1.ReasonInvalidComponent, "the component has no name"}
	}
	return l
}

func sourceOf(component v1alpha1.ReleaseSpecComponent) Source {
	source := Source{
		Catalog: cmp.Or(component.Catalog, DefaultCatalog),
		Chart:   component.Name,
		Version: cmp.Or(component.Reference, component.Version),
	}
	if component.Values != nil {
		source.Values = ValuesDigest(component.Values.Raw)
	}
	return source
}

// Listings gives the components that a Release deploys, in its order.
func Listings(object *v1alpha1.Release) []Listing {
	return exportListings(newRelease(object).listings)
}

// ListedBy gives every release's listing of an object name, the newest release first.
func (f *Fleet) ListedBy(object string) []Listing {
	listings := f.listingsOf(object)
	slices.SortFunc(listings, func(a, b *listing) int { return compareAge(b.release, a.release) })
	return exportListings(listings)
}

func exportListings(listings []*listing) []Listing {
	exported := make([]Listing, len(listings))
	for i, l := range listings {
		exported[i] = l.Listing
	}
	return exported
}

func (f *Fleet) listingsOf(object string) []*listing {
	var all []*listing
	for _, listings := range f.listings[object] {
		for l := range listings {
			all = append(all, l)
		}
	}
	return all
}

// compareAge puts the older release first: by version, then by date, then by name.
func compareAge(a, b *release) int {
	return cmp.Or(CompareVersions(a.id.Version, b.id.Version), a.date().Compare(b.date()), cmp.Compare(a.Name, b.Name))
}

func (r *release) date() time.Time {
	if r.Spec.Date == nil {
		return time.Time{}
	}
	return r.Spec.Date.Time
}

func (r *release) paused() bool {
	return v1alpha1.Paused(r.Annotations)
}

// Forced reports whether a Release is to go whatever holds it.
func Forced(object *v1alpha1.Release) bool {
	return object.DeletionTimestamp != nil && object.Annotations[v1alpha1.AnnotationForceDelete] == "true"
}

func (r *release) forced() bool {
	return Forced(r.Release)
}

// offered reports whether the release runs even if nobody uses it.
func (r *release) offered() bool {
	return r.DeletionTimestamp == nil &&
		(r.Spec.State != v1alpha1.StateDeprecated || r.Annotations[v1alpha1.AnnotationReconcileDeprecated] != "")
}
