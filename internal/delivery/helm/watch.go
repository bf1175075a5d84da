package helm

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// objectsTimeout bounds the first sync of charts' objects, so that one unreachable kind cannot block start-up.
const objectsTimeout = 15 * time.Second

func (b *Backend) makeCaches() {
	query := history.Query(b.config.Namespace)
	b.revisions = watch.New(b.config.Client, watch.Config[*history.Revision]{
		Query: query, Decode: history.Decode, OnChange: b.revisionChanged,
		OnHealth: func(health error) { b.setHealth(query, health) },
	})
	for _, kind := range foreignKinds(b.config.Namespace) {
		b.foreignOwners = append(b.foreignOwners, watch.New(b.config.Client, watch.Config[*foreignOwner]{
			Query: kind.query, Decode: kind.decode, OnChange: b.foreignOwnerChanged,
			OnHealth: func(health error) { b.setHealth(kind.query, ignoreNotInstalled(health)) },
		}))
	}
}

// Watch implements delivery.Backend. It writes nothing.
func (b *Backend) Watch(ctx context.Context, observer delivery.Observer) {
	b.mu.Lock()
	b.watching = ctx
	b.mu.Unlock()

	var running sync.WaitGroup
	configMaps := &configMapObserver{backend: b, settled: make(chan struct{})}
	running.Go(func() { b.configMaps.group.Watch(ctx, configMaps) })
	running.Go(func() { b.revisions.Run(ctx) })
	settled := []<-chan struct{}{configMaps.settled, b.revisions.Settled()}
	for _, foreignOwners := range b.foreignOwners {
		running.Go(func() { foreignOwners.Run(ctx) })
		settled = append(settled, foreignOwners.Settled())
	}

	// Report nothing until the caches have synced, or each restart would show ready components as progressing.
	for _, done := range settled {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	settling, cancel := context.WithTimeout(ctx, objectsTimeout)
	b.objects.WaitForSync(settling)
	cancel()
	b.updateAll(func() {
		if ctx.Err() == nil {
			b.observer = observer
		}
	})

	running.Wait()
	b.mu.Lock()
	b.observer, b.watching = nil, nil
	b.mu.Unlock()
	b.objects.Wait()
}

// updateAll makes a change under the lock, and reports every release.
func (b *Backend) updateAll(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	for _, r := range b.releases {
		b.report(r)
	}
	if b.observer != nil {
		b.observer.SetDeliveryProblem(b.problem())
	}
}

func (b *Backend) setHealth(query watch.Query, health error) {
	b.updateAll(func() { b.watchErrors[query.Resource] = unreadable(query, health) })
}

func (b *Backend) problem() error {
	var watchErrors []error
	for _, resource := range slices.Sorted(maps.Keys(b.watchErrors)) {
		watchErrors = append(watchErrors, b.watchErrors[resource])
	}
	problem, _ := tracked.CombineHealth(watchErrors)
	return problem
}

func (b *Backend) revisionChanged(before, after *history.Revision) {
	b.update(cmp.Or(after, before).Owner.Release, func(r *release) { r.history = r.history.Replace(before, after) })
}

func (b *Backend) foreignOwnerChanged(before, after *foreignOwner) {
	claimed := after.claims(b.config.Namespace)
	uid := cmp.Or(before, after).UID
	for _, name := range slices.Concat(claimed, before.claims(b.config.Namespace)) {
		b.update(name, func(r *release) {
			r.foreignOwners = slices.DeleteFunc(r.foreignOwners, func(o *foreignOwner) bool { return o.UID == uid })
			if slices.Contains(claimed, name) {
				r.foreignOwners = append(r.foreignOwners, after)
				slices.SortFunc(r.foreignOwners, func(a, b *foreignOwner) int { return cmp.Compare(a.UID, b.UID) })
			}
		})
	}
}

// configMapObserver passes changes of state ConfigMaps to the back end.
type configMapObserver struct {
	backend *Backend
	settled chan struct{}
	once    sync.Once
}

func (o *configMapObserver) PutObserved(changed component.Observed) {
	stored := o.backend.configMaps.Get(changed.Name)
	if stored == nil {
		return // DropObserved follows.
	}
	o.backend.update(component.HelmReleaseName(stored.Name), func(r *release) {
		r.component, r.configMap, r.deletedConfigMap = stored.Name, parseConfigMap(stored), nil
	})
}

func (o *configMapObserver) DropObserved(name string) {
	o.backend.update(component.HelmReleaseName(name), func(r *release) {
		r.configMap, r.deletedConfigMap = nil, cmp.Or(r.configMap, r.deletedConfigMap)
	})
}

func (o *configMapObserver) SetDeliveryProblem(cause error) {
	o.backend.updateAll(func() { o.backend.watchErrors[configMapQuery.Resource] = cause })
	o.once.Do(func() { close(o.settled) })
}
