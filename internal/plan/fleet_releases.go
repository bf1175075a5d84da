package plan

import (
	"cmp"
	"maps"
	"reflect"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// PutRelease adds or replaces a Release.
func (f *Fleet) PutRelease(object *v1alpha1.Release) Touched {
	before := f.releases[object.Name]
	if before != nil && sameIntent(before.Release, object) {
		touched := Touched{KindRelease: {object.Name}}
		if !readInFull(before.Release) && readInFull(object) {
			f.touchOutdated(&touched, before)
		}
		before.Release = object
		return touched
	}
	return f.replaceRelease(object)
}

func (f *Fleet) replaceRelease(object *v1alpha1.Release) Touched {
	before, tenants := f.releases[object.Name], f.tenantsOf(object)
	touched := f.unlinkRelease(object.Name)
	r := newRelease(object)
	r.readTenants(tenants)
	if before != nil {
		for id := range before.unrecorded {
			f.noteLeaver(r, id)
		}
	}
	f.releases[r.Name] = r
	f.linkRelease(r, true)
	f.touchRelease(&touched, r)
	f.touchUsers(&touched, r.id.Version)
	f.touchLeftReleases(&touched, r)
	return touched
}

// DropRelease forgets a Release.
func (f *Fleet) DropRelease(name string) Touched {
	delete(f.unsavedTenants, name)
	return f.unlinkRelease(name)
}

func (f *Fleet) unlinkRelease(name string) Touched {
	var touched Touched
	f.revision++
	if r := f.releases[name]; r != nil {
		f.touchRelease(&touched, r)
		f.touchUsers(&touched, r.id.Version)
		f.touchLeftReleases(&touched, r)
		f.linkRelease(r, false)
		delete(f.releases, name)
	}
	return touched
}

// sameIntent reports whether two versions of a Release ask for the same. It compares specs as well as generations,
// because an old CRD prunes a spec without raising the generation.
func sameIntent(a, b *v1alpha1.Release) bool {
	return a.UID == b.UID && a.Generation == b.Generation && a.DeletionTimestamp.Equal(b.DeletionTimestamp) &&
		maps.Equal(a.Annotations, b.Annotations) && reflect.DeepEqual(a.Spec, b.Spec)
}

func (f *Fleet) linkRelease(r *release, linked bool) {
	f.releasesByVersion.link(r.id.Version, r, linked)
	for _, o := range r.operators {
		f.releasesByOperator.link(o, r, linked)
	}
	for id, left := range r.knownTenants {
		if !left.IsZero() || r.unrecorded.has(id) {
			f.releasesByLeaver.link(id, r, linked)
		}
	}
	for id, left := range r.scheduled {
		if !left.IsZero() {
			f.releasesByLeaver.link(id, r, linked)
		}
	}
	f.releasesWithTenants.link(r, linked && len(r.tenants) > 0)
	f.releasesWithLeavers.link(r, linked && len(r.departures) > 0)
	for _, ref := range r.refs {
		if ref.Component.Singleton {
			f.refsByReleaseName.link(cmp.Or(ref.Spec.ReleaseName, ref.Object), ref, linked)
		}
		f.refsByName.link(ref.Component.Name, ref, linked)
		bySpec := f.refs[ref.Object]
		bySpec.link(ref.Spec, ref, linked)
		f.refs[ref.Object] = bySpec
		if len(bySpec) == 0 {
			delete(f.refs, ref.Object)
		}
		f.refsByChart.link(chartOf(ref.Spec), ref, linked)
	}
}

// SetOldSchema sets whether the installed Release CRD prunes what v4 did not know.
func (f *Fleet) SetOldSchema(old bool) Touched {
	if f.oldSchema == old {
		return nil
	}
	f.oldSchema = old
	return f.Everything()
}
