// Package flux delivers a component as a HelmRelease, whose chart comes from
// the HelmRepository that is named after the catalog.
package flux

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Backend implements delivery.Backend.
type Backend struct {
	*tracked.Group
	config   tracked.Config
	releases *tracked.Kind[releaseBody]
	// removing serializes removals and hand-overs, so that the last of several HelmReleases deletes what they share.
	removing sync.Mutex
	// creating serializes new HelmReleases, so that the second of a chart knows of the first.
	creating sync.Mutex

	// mu guards the fields below. It is held from reading a component to reporting it, so that an older report never
	// follows a newer one.
	mu       sync.Mutex
	observer delivery.Observer
	// candidates are the Helm releases that are installed where a component is to go, by component.
	candidates map[string]candidate
}

// New builds the back end. It does not contact the API server.
func New(config tracked.Config) *Backend {
	b := &Backend{config: config, candidates: map[string]candidate{}}
	b.Group = tracked.NewGroup(config, func(name string) (component.Observed, bool) {
		if release := b.releases.Get(name); release != nil {
			return describe(release), true
		}
		return component.Observed{}, false
	})
	b.releases = tracked.Add[releaseBody](b.Group, releaseQuery, "")
	return b
}

// List implements delivery.Reader. It includes the candidates, or a live read would never confirm the upgrade of a
// Helm release that awaits adoption.
func (b *Backend) List(ctx context.Context) ([]component.Observed, error) {
	releases, err := b.releases.List(ctx)
	if err != nil {
		return nil, err
	}
	found := map[string]component.Observed{}
	for name, each := range b.copyCandidates() {
		if observed, exists := b.reread(ctx, each); exists {
			found[name] = observed
		}
	}
	for name, release := range releases {
		found[name] = describe(release)
	}
	var components []component.Observed
	for _, name := range sets.List(sets.KeySet(found)) {
		components = append(components, found[name])
	}
	return components, nil
}

// Watch implements delivery.Backend.
func (b *Backend) Watch(ctx context.Context, observer delivery.Observer) {
	b.mu.Lock()
	b.observer = observer
	b.mu.Unlock()

	var running sync.WaitGroup
	running.Go(func() { b.pollCandidates(ctx) })
	b.Group.Watch(ctx, relay{observer, b})
	running.Wait()
}

// relay turns each change of a HelmRelease into a report of the back end, which knows more than that one object.
type relay struct {
	delivery.Observer
	backend *Backend
}

// PutObserved implements delivery.Observer.
func (r relay) PutObserved(observed component.Observed) { r.backend.releaseChanged(observed.Name) }

// DropObserved implements delivery.Observer.
func (r relay) DropObserved(name string) { r.backend.releaseChanged(name) }

func (b *Backend) releaseChanged(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.candidates, name)
	b.report(name)
	// An open check may have waited for this change.
	changed := b.releases.Get(name)
	for _, other := range b.releases.All() {
		if other.Name != name && checkOf(other).open && (changed == nil || chartOf(changed).Chart == chartOf(other).Chart) {
			b.report(other.Name)
		}
	}
}

// report tells the observer about a component. The caller holds mu.
func (b *Backend) report(name string) {
	release := b.releases.Get(name)
	found, isCandidate := b.candidates[name]
	switch {
	case b.observer == nil:
	case release != nil:
		b.observer.PutObserved(describe(release))
	case isCandidate:
		b.observer.PutObserved(found.Observed)
	default:
		b.observer.DropObserved(name)
	}
}
