package objects

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/kube/watch"
)

// Watcher mirrors the kinds that charts use, each for as long as one does.
type Watcher struct {
	client   *watch.Client
	onChange func(release string)
	running  sync.WaitGroup

	mu    sync.Mutex
	kinds map[watch.Query]*kind
}

type kind struct {
	cache *watch.Cache[*Live]
	stop  context.CancelFunc
	// names holds, for each Helm release, the names of its objects.
	names map[string][]string
}

// NewWatcher makes no request. onChange is told the Helm release of each object that changes.
func NewWatcher(client *watch.Client, onChange func(release string)) *Watcher {
	return &Watcher{client: client, onChange: onChange, kinds: map[watch.Query]*kind{}}
}

// Follow replaces the objects of one Helm release. The mirrors that it starts end with ctx at the latest.
func (w *Watcher) Follow(ctx context.Context, release string, objects []manifest.Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, followed := range w.kinds {
		delete(followed.names, release)
	}
	for _, object := range objects {
		query := queryFor(object)
		if w.kinds[query] == nil {
			w.kinds[query] = w.start(ctx, query)
		}
		w.kinds[query].names[release] = append(w.kinds[query].names[release], object.Name)
	}
	for query, followed := range w.kinds {
		if len(followed.names) == 0 {
			followed.stop()
			delete(w.kinds, query)
		}
	}
}

func (w *Watcher) start(ctx context.Context, query watch.Query) *kind {
	ctx, stop := context.WithCancel(ctx)
	followed := &kind{stop: stop, names: map[string][]string{}}
	followed.cache = watch.New(w.client, watch.Config[*Live]{
		Query:    query,
		Decode:   decoderFor(query),
		OnChange: func(before, after *Live) { w.notify(followed, cmp.Or(after, before).Name) },
		OnHealth: func(error) { w.notify(followed, "") },
	})
	w.running.Go(func() { followed.cache.Run(ctx) })
	return followed
}

// notify tells of the releases that have an object of that name, or with "" of all.
func (w *Watcher) notify(followed *kind, name string) {
	var releases []string
	w.mu.Lock()
	for release, names := range followed.names {
		if name == "" || slices.Contains(names, name) {
			releases = append(releases, release)
		}
	}
	w.mu.Unlock()
	for _, release := range releases {
		w.onChange(release)
	}
}

// Lookup makes no request.
func (w *Watcher) Lookup(object manifest.Object) (*Live, error) {
	followed := w.kindOf(object)
	if followed == nil {
		return nil, watch.ErrNotSynced
	}
	return find(object, followed.cache.Health(), followed.cache.Get)
}

// Observe takes in the reply to a write, so that the object before it is not taken for ready.
func (w *Watcher) Observe(object manifest.Object, written *Live) {
	// The watch would never tell of the end of an object that it does not select, such as a hook.
	if followed := w.kindOf(object); followed != nil && (object.Shared || manifest.Selected(written)) {
		followed.cache.Observe(written)
	}
}

func (w *Watcher) kindOf(object manifest.Object) *kind {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.kinds[queryFor(object)]
}

// Settle returns once each kind followed so far has synced or failed, or ctx has ended.
func (w *Watcher) Settle(ctx context.Context) {
	w.mu.Lock()
	kinds := slices.Collect(maps.Values(w.kinds))
	w.mu.Unlock()
	for _, followed := range kinds {
		select {
		case <-followed.cache.Settled():
		case <-ctx.Done():
		}
	}
}

// Wait returns once every mirror has ended.
func (w *Watcher) Wait() {
	w.running.Wait()
}
