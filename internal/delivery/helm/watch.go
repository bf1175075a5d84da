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

// objectsTimeout keeps one chart's unreachable kind from holding up the start of all.
const objectsTimeout = 15 * time.Second

func (b *Backend) makeCaches() {
	query := history.Query(b.config.Namespace)
	b.revisions = watch.New(b.config.Client, watch.Config[*history.Revision]{
		Query: query, Decode: history.Decode, OnChange: b.revisionChanged,
		OnHealth: func(health error) { b.setHealth(query.Resource, unreadable(query, health)) },
	})
	for _, kind := range foreignKinds(b.config.Namespace) {
		b.foreignOwners = append(b.foreignOwners, watch.New(b.config.Client, watch.Config[*foreignOwner]{
			Query: kind.query, Decode: kind.decode, OnChange: b.foreignOwnerChanged,
			OnHealth: func(health error) { b.setHealth(kind.query.Resource, unreadable(kind.query, withoutAbsence(health))) },
		}))
	}
}

// Watch implements delivery.Backend. It writes nothing.
func (b *Backend) Watch(ctx context.Context, observer delivery.Observer) {
	b.mu.Lock()
	b.watching = ctx
	b.mu.Unlock()

	var running sync.WaitGroup
	records := &recordObserver{backend: b, settled: make(chan struct{})}
	running.Go(func() { b.records.group.Watch(ctx, records) })
	running.Go(func() { b.revisions.Run(ctx) })
	settled := []<-chan struct{}{records.settled, b.revisions.Settled()}
	for _, foreignOwners := range b.foreignOwners {
		running.Go(func() { foreignOwners.Run(ctx) })
		settled = append(settled, foreignOwners.Settled())
	}

	// Nothing is told until all is seen, or each restart would show what is ready as progressing.
	for _, done := range settled {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	settling, cancel := context.WithTimeout(ctx, objectsTimeout)
	b.objects.Settle(settling)
	cancel()
	b.tellOfAll(func() {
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

// tellOfAll makes a change that concerns every Helm release.
func (b *Backend) tellOfAll(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	for _, r := range b.releases {
		b.tell(r)
	}
	if b.observer != nil {
		b.observer.SetDeliveryProblem(b.problem())
	}
}

func (b *Backend) setHealth(resource string, health error) {
	b.tellOfAll(func() { b.healths[resource] = health })
}

func (b *Backend) problem() error {
	var healths []error
	for _, resource := range slices.Sorted(maps.Keys(b.healths)) {
		healths = append(healths, b.healths[resource])
	}
	problem, _ := tracked.Verdict(healths)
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
			r.foreignOwners = slices.DeleteFunc(r.foreignOwners, func(held *foreignOwner) bool { return held.UID == uid })
			if slices.Contains(claimed, name) {
				r.foreignOwners = append(r.foreignOwners, after)
				slices.SortFunc(r.foreignOwners, func(a, b *foreignOwner) int { return cmp.Compare(a.UID, b.UID) })
			}
		})
	}
}

// recordObserver takes in the records.
type recordObserver struct {
	backend *Backend
	settled chan struct{}
	once    sync.Once
}

func (o *recordObserver) PutObserved(changed component.Observed) {
	stored := o.backend.records.Get(changed.Name)
	if stored == nil {
		return // Its deletion is told next.
	}
	o.backend.update(component.HelmReleaseName(stored.Name), func(r *release) {
		r.removing = r.removing && r.record != nil && r.record.Object.UID == stored.UID
		r.component, r.record, r.lostRecord = stored.Name, readRecord(stored), nil
	})
}

func (o *recordObserver) DropObserved(name string) {
	o.backend.update(component.HelmReleaseName(name), func(r *release) {
		r.removing = r.job != nil && r.job.uninstalls
		r.record, r.lostRecord = nil, cmp.Or(r.record, r.lostRecord)
	})
}

func (o *recordObserver) SetDeliveryProblem(cause error) {
	o.backend.setHealth(recordQuery.Resource, cause)
	o.once.Do(func() { close(o.settled) })
}
