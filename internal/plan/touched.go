package plan

import (
	"maps"
	"slices"
)

// Kind is a kind of object that one controller reconciles. It is also that controller's name.
type Kind string

// The kinds.
const (
	KindRelease   Kind = "release"
	KindComponent Kind = "component"
	KindBatch     Kind = "batch"
	KindRollout   Kind = "rollout"
)

// Touched holds, by kind, the names of the objects that must be reconciled after a change. A name may repeat.
type Touched map[Kind][]string

func (t *Touched) add(kind Kind, names ...string) {
	if *t == nil {
		*t = Touched{}
	}
	(*t)[kind] = append((*t)[kind], names...)
}

func (t *Touched) addKeys(kind Kind, names set[string]) {
	for name := range names {
		t.add(kind, name)
	}
}

// Merge adds what another change has touched.
func (t *Touched) Merge(more Touched) {
	for kind, names := range more {
		t.add(kind, names...)
	}
}

// Everything touches all that the fleet knows. Each release's first components
// come before any release's later ones, so that a large release delays no small one.
func (f *Fleet) Everything() Touched {
	position := map[string]int{}
	for _, r := range f.releases {
		for i, ref := range r.refs {
			if earliest, found := position[ref.Object]; !found || i < earliest {
				position[ref.Object] = i
			}
		}
	}
	components := f.Components()
	slices.SortStableFunc(components, func(a, b string) int { return position[a] - position[b] })
	return Touched{
		KindRelease:   slices.Collect(maps.Keys(f.releases)),
		KindComponent: components,
		KindBatch:     slices.Collect(maps.Keys(f.batches)),
		KindRollout:   slices.Collect(maps.Keys(f.rollouts)),
	}
}

// touchRelease queues what depends on the release's spec, or on whether it is live.
func (f *Fleet) touchRelease(touched *Touched, r *release) {
	touched.add(KindRelease, r.Name)
	for _, ref := range r.refs {
		touched.add(KindComponent, ref.Object)
		touched.addKeys(KindComponent, f.observedByChart[chartOf(ref.Spec)])
		touched.addKeys(KindComponent, f.unneededByName[ref.Component.Name])
		f.touchSharers(touched, ref.Object)
		if len(f.refs[ref.Object]) > 1 || ref.Component.Singleton {
			f.touchListers(touched, ref.Object) // Another may win the conflict now.
		}
	}
	for batch := range f.batchesByRelease[r.Name] {
		touched.add(KindBatch, batch.Name)
	}
	f.touchRollouts(touched)
}

// touchListers queues what depends on a component's state: the releases that list it, the components that wait for it,
// and those that run its chart under another name.
func (f *Fleet) touchListers(touched *Touched, object string) {
	f.touchRollouts(touched)
	for spec, refs := range f.refs[object] {
		touched.addKeys(KindComponent, f.observedByChart[chartOf(spec)])
		for ref := range refs {
			touched.add(KindRelease, ref.release.Name)
			touched.add(KindComponent, ref.neededBy...)
		}
	}
}

// touchOutdated queues the release's components that run with another spec, whose values it may now be allowed to remove.
func (f *Fleet) touchOutdated(touched *Touched, r *release) {
	for _, ref := range r.refs {
		if observed := f.observed[ref.Object]; observed != nil && observed.Spec != ref.Spec {
			touched.add(KindComponent, ref.Object)
		}
	}
}

// touchUsers queues the components whose used-by annotation names a release of that version.
func (f *Fleet) touchUsers(touched *Touched, version string) {
	for name := range f.observedByUser[version] {
		touched.add(KindComponent, name)
		if f.contested(name) {
			f.touchListers(touched, name) // They report the conflict with the missing release.
		}
	}
}

// touchKept queues the components that are kept for clusters, and the releases that report them. There are few, and
// each depends on many facts, so they are queued for every change that could matter.
func (f *Fleet) touchKept(touched *Touched) {
	for name := range f.kept {
		touched.add(KindComponent, name)
		touched.add(KindRelease, f.observed[name].GCState.UsedBy...)
	}
}

// touchLeftReleases queues what may wait for a release to be ready: what is kept, and the releases that its clusters
// may have left.
func (f *Fleet) touchLeftReleases(touched *Touched, target *release) {
	f.touchKept(touched)
	if len(f.clustersByVersion[target.id.Version]) > 0 {
		f.touchReleases(touched, f.releasesWithLeavers)
	}
}

// touchPredecessors queues what may wait for a component to be ready, or be needed again if it no longer is.
func (f *Fleet) touchPredecessors(touched *Touched, object string) {
	var target *release
	for _, ref := range f.refsTo(object) {
		if target == nil {
			touched.addKeys(KindComponent, f.unneededByName[ref.Component.Name])
		}
		target = ref.release
		if len(f.clustersByVersion[target.id.Version]) > 0 {
			break
		}
	}
	if target != nil {
		f.touchLeftReleases(touched, target)
	}
}

// touchSharers queues the singletons that wait to take over a component's Helm release.
func (f *Fleet) touchSharers(touched *Touched, object string) {
	if observed := f.observed[object]; observed != nil {
		for ref := range f.refsByReleaseName[observed.HelmRelease] {
			touched.add(KindComponent, ref.Object)
			touched.add(KindRelease, ref.Release)
		}
	}
}
