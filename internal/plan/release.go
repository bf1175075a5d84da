package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// DefaultCatalog is the CRD's default for a component's catalog.
const DefaultCatalog = component.DefaultCatalog

// release is a Release, with everything that can be derived from it alone computed once.
type release struct {
	*v1alpha1.Release
	id        version.Identity
	refs      []*componentRef
	operators []operator
	gates     gates
	// tenants are the clusters that are or were on the release, and scheduled those that are or were going to be.
	tenants, scheduled tenants
	// departures are the distinct times at which any of those left, in order.
	departures []time.Time
	// unrecorded are clusters that left before the tenants annotation listed them.
	unrecorded set[tenantID]
}

// ComponentRef is a component reference: one release's request to run one component.
type ComponentRef struct {
	// Release is the name of the release.
	Release   string
	Component v1alpha1.ReleaseSpecComponent
	// Object is the component's ObjectName.
	Object string
	Spec   component.Spec
	// Flaw is a mistake in the release that keeps the component from starting, such as a dependency cycle.
	Flaw message.Problem
}

type componentRef struct {
	ComponentRef
	release   *release
	needs     []*componentRef
	tolerance tolerance // of a singleton
	neededBy  []string  // object names
}

// chartVersion is the same for two components that run the same version of a component's chart under different object
// names.
type chartVersion struct{ component, chart, version string }

func chartOf(spec component.Spec) chartVersion {
	return chartVersion{spec.ComponentName(), spec.Chart, spec.Version}
}

func newRelease(object *v1alpha1.Release) *release {
	r := &release{
		Release: object, id: version.Identify(object.Name), gates: readGates(object),
	}
	for _, listed := range object.Spec.Components {
		if slices.Contains(providerOperators, listed.Name) {
			r.operators = append(r.operators, operatorOf(listed.Name, listed.Version))
		}
		if listed.ReleaseOperatorDeploy {
			r.refs = append(r.refs, newComponentRef(r, listed))
		}
	}
	flagRepeatedSingletons(r)
	resolveDependencies(r)
	return r
}

func newComponentRef(r *release, listed v1alpha1.ReleaseSpecComponent) *componentRef {
	ref := &componentRef{release: r, ComponentRef: ComponentRef{
		Release:   r.Name,
		Component: listed,
		Object:    component.ObjectNameOf(listed),
		Spec:      component.SpecOf(listed),
	}}
	if listed.Singleton {
		ref.tolerance, ref.Flaw = toleranceOf(listed)
	}
	if listed.Name == "" {
		ref.Flaw = message.New(v1alpha1.ReasonInvalidComponent, "the component has no name")
	}
	return ref
}

// ComponentRefs returns the components that a Release deploys, in its order.
func ComponentRefs(object *v1alpha1.Release) []ComponentRef {
	return exportRefs(newRelease(object).refs)
}

// ListedBy returns every release's reference to an object name, the newest release first.
func (f *facts) ListedBy(object string) []ComponentRef {
	refs := f.refsTo(object)
	slices.SortFunc(refs, func(a, b *componentRef) int { return compareAge(b.release, a.release) })
	return exportRefs(refs)
}

func exportRefs(refs []*componentRef) []ComponentRef {
	exported := make([]ComponentRef, len(refs))
	for i, ref := range refs {
		exported[i] = ref.ComponentRef
	}
	return exported
}

func (f *facts) refsTo(object string) []*componentRef {
	var all []*componentRef
	for _, refs := range f.refs[object] {
		for ref := range refs {
			all = append(all, ref)
		}
	}
	return all
}

// CompareReleases orders releases from oldest to newest: by version, then by date, then by name.
func CompareReleases(a, b *v1alpha1.Release) int {
	return compareAge(&release{Release: a, id: version.Identify(a.Name)},
		&release{Release: b, id: version.Identify(b.Name)})
}

func compareAge(a, b *release) int {
	return cmp.Or(version.Compare(a.id.Version, b.id.Version), a.date().Compare(b.date()), cmp.Compare(a.Name, b.Name))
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

// Forced reports whether a Release is being deleted and is annotated to go even if it is in use.
func Forced(object *v1alpha1.Release) bool {
	return object.DeletionTimestamp != nil && object.Annotations[v1alpha1.AnnotationForceDelete] == "true"
}

func (r *release) forced() bool {
	return Forced(r.Release)
}

// Offered reports whether a release's components run even if nobody uses the release.
func Offered(r *v1alpha1.Release) bool {
	return r.DeletionTimestamp == nil &&
		(r.Spec.State != v1alpha1.StateDeprecated || r.Annotations[v1alpha1.AnnotationReconcileDeprecated] != "")
}
