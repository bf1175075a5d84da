package inventory

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
)

// patience is how long the start waits for a source that neither answers nor fails.
const syncTimeout = 10 * time.Second

// WatcherConfig says what a Watcher follows.
type WatcherConfig struct {
	// Client is run by the watcher.
	Client   *watch.Client
	Settings Settings
	// Components is a back end's Watch.
	Components func(context.Context, delivery.Observer)
	// Workloads follows the workloads of Helm releases.
	Workloads func(context.Context, delivery.WorkloadObserver)
}

// Watcher keeps a Cache current.
type Watcher struct {
	Cache *Cache
	// Releases and Batches are for writing through, so that the cache has a write at once.
	Releases *watch.Cache[*v1alpha1.Release]
	Batches  *watch.Cache[*v1alpha1.ReleaseBatch]

	client    *watch.Client
	followers []follower
	settled   chan struct{}
	// schemaKnown is true if the Release CRD could be read.
	schemaKnown atomic.Bool
}

// NewWatcher makes no request. Until it has run, everything is in doubt.
func NewWatcher(config WatcherConfig) *Watcher {
	cache := NewCache(config.Settings.Policy, time.Now)
	w := &Watcher{Cache: cache, client: config.Client, settled: make(chan struct{})}

	releases := releaseFeed()
	releases.beforeList = w.readSchema
	w.Releases, w.Batches = releases.cache(w.client, cache), batchFeed().cache(w.client, cache)
	w.followers = []follower{w.Releases, w.Batches, followComponents(cache, config.Components), followWorkloads(cache, config.Workloads)}
	for _, holders := range config.Settings.holderFeeds() {
		w.followers = append(w.followers, holders.follow(w.client, cache))
	}
	return w
}

// Run follows the cluster until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { w.client.Run(ctx) })
	for _, f := range w.followers {
		running.Go(func() { f.Run(ctx) })
	}

	waiting, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	for _, f := range w.followers {
		select {
		case <-f.Settled():
		case <-waiting.Done():
		}
	}
	close(w.settled)
	running.Wait()
}

// Settled is closed when every source has synced, failed or had its time.
// Acting earlier would be safe, but would flap every status at each start.
func (w *Watcher) Settled() <-chan struct{} {
	return w.settled
}

func (w *Watcher) readSchema(ctx context.Context) {
	old, err := hasOldSchema(ctx, w.client)
	if w.schemaKnown.Store(err == nil); err == nil {
		w.setOldSchema(old)
	}
}

// StatusWasPruned takes a pruned write as proof of an old CRD, if the CRD
// itself cannot be read. It reports whether it did.
func (w *Watcher) StatusWasPruned() bool {
	if w.schemaKnown.Load() {
		return false
	}
	w.setOldSchema(true)
	return true
}

func (w *Watcher) setOldSchema(old bool) {
	w.Cache.Update(func(fleet *plan.Fleet) plan.Touched { return fleet.SetOldSchema(old) })
}
