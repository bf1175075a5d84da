package plan

import (
	"maps"
	"slices"
)

// Touched names the objects whose verdicts a change may have altered. A name may repeat.
type Touched struct {
	Releases, Components, Batches []string
}

func (t *Touched) add(more Touched) {
	t.Releases = append(t.Releases, more.Releases...)
	t.Components = append(t.Components, more.Components...)
	t.Batches = append(t.Batches, more.Batches...)
}

// Everything touches all that the fleet knows. Each release's first components
// come before any release's later ones, so that a large release delays no small one.
func (f *Fleet) Everything() Touched {
	position := map[string]int{}
	for _, r := range f.releases {
		for i, l := range r.listings {
			if earliest, found := position[l.Object]; !found || i < earliest {
				position[l.Object] = i
			}
		}
	}
	components := f.Components()
	slices.SortStableFunc(components, func(a, b string) int { return position[a] - position[b] })
	return Touched{
		Releases:   slices.Collect(maps.Keys(f.releases)),
		Components: components,
		Batches:    slices.Collect(maps.Keys(f.batches)),
	}
}

// touchRelease is for a change in what the release asks for, or in whether it is live.
func (f *Fleet) touchRelease(touched *Touched, r *release) {
	touched.Releases = append(touched.Releases, r.Name)
	for _, l := range r.listings {
		touched.Components = append(touched.Components, l.Object)
		touched.Components = slices.AppendSeq(touched.Components, maps.Keys(f.instancesByChart[chartOf(l.Source)]))
		if len(f.listings[l.Object]) > 1 {
			f.touchListers(touched, l.Object) // Another may win the conflict now.
		}
	}
	for batch := range f.batchesByRelease[r.Name] {
		touched.Batches = append(touched.Batches, batch.Name)
	}
}

// touchListers is for a change in how a component fares: its releases report
// that, its dependents wait for it, and its duplicates stand in for it.
func (f *Fleet) touchListers(touched *Touched, object string) {
	for source, listings := range f.listings[object] {
		touched.Components = slices.AppendSeq(touched.Components, maps.Keys(f.instancesByChart[chartOf(source)]))
		for l := range listings {
			touched.Releases = append(touched.Releases, l.release.Name)
			touched.Components = append(touched.Components, l.neededBy...)
		}
	}
}

// touchValued is for a release that may now take values away.
func (f *Fleet) touchValued(touched *Touched, r *release) {
	for _, l := range r.listings {
		if instance := f.instances[l.Object]; instance != nil && instance.Source.Values != "" {
			touched.Components = append(touched.Components, l.Object)
		}
	}
}

// touchUsers is for a change in what runs on a version: instances remember the releases that used them.
func (f *Fleet) touchUsers(touched *Touched, version string) {
	for name := range f.instancesByUser[version] {
		touched.Components = append(touched.Components, name)
		if f.contested(name) {
			f.touchListers(touched, name) // They report a lost release's claim.
		}
	}
}
