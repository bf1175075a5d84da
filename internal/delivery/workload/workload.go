// Package workload watches the Deployments, StatefulSets and DaemonSets of Helm releases. It serves all three back
// ends, since each ends in a Helm release.
package workload

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// queries span all namespaces, as a chart may put its workloads anywhere.
var queries = []watch.Query{
	{Group: "apps", Version: "v1", Kind: "Deployment", Resource: "deployments", BuiltIn: true},
	{Group: "apps", Version: "v1", Kind: "StatefulSet", Resource: "statefulsets", BuiltIn: true},
	{Group: "apps", Version: "v1", Kind: "DaemonSet", Resource: "daemonsets", BuiltIn: true},
}

type watcher struct {
	observer delivery.WorkloadObserver
	caches   []*watch.Cache[*summary]

	mu        sync.Mutex
	byRelease map[string]map[identity]component.Workload
}

type identity struct{ kind, namespace, name string }

// Watch reports the workloads of every Helm release to the observer, by component.HelmKey, until ctx ends. namespace is
// the operator's. It calls SetWorkloadProblem once it has reported them all, or has failed to.
func Watch(ctx context.Context, client *watch.Client, namespace string, observer delivery.WorkloadObserver) {
	w := &watcher{observer: observer, byRelease: map[string]map[identity]component.Workload{}}
	for _, query := range queries {
		w.caches = append(w.caches, watch.New(client, watch.Config[*summary]{
			Query: query, Decode: decoder(query, namespace), OnChange: w.changed, OnHealth: w.reportHealth,
		}))
	}
	var running sync.WaitGroup
	for _, cache := range w.caches {
		running.Go(func() { cache.Run(ctx) })
	}
	running.Wait()
}

func (w *watcher) changed(before, after *summary) {
	from, to := before.release(), after.release()
	if from == to && (to == "" || before.workload == after.workload) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if from != "" && from != to {
		delete(w.byRelease[from], before.identity())
		w.report(from)
	}
	if to != "" {
		if w.byRelease[to] == nil {
			w.byRelease[to] = map[identity]component.Workload{}
		}
		w.byRelease[to][after.identity()] = after.workload
		w.report(to)
	}
}

func (w *watcher) report(release string) {
	w.observer.SetWorkloads(release, slices.Collect(maps.Values(w.byRelease[release])))
	if len(w.byRelease[release]) == 0 {
		delete(w.byRelease, release)
	}
}

func (w *watcher) reportHealth(error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	healths := make([]error, len(w.caches))
	for i, cache := range w.caches {
		if err := cache.Health(); err != nil {
			healths[i] = fmt.Errorf("cannot read %s: %w", queries[i].Resource, err)
		}
	}
	if problem, known := tracked.CombineHealth(healths); known {
		w.observer.SetWorkloadProblem(problem)
	}
}

// List reads the workloads live from the API server, by component.HelmKey.
func List(ctx context.Context, client *watch.Client, namespace string) (map[string][]component.Workload, error) {
	byRelease := map[string][]component.Workload{}
	for _, query := range queries {
		summaries, err := watch.List(ctx, client, query, decoder(query, namespace))
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", query.Resource, err)
		}
		for _, s := range summaries {
			if s.helmRelease != "" {
				byRelease[s.helmRelease] = append(byRelease[s.helmRelease], s.workload)
			}
		}
	}
	return byRelease, nil
}

func decoder(query watch.Query, namespace string) watch.Decoder[*summary] {
	return func(raw []byte) (*summary, error) { return summarize(raw, query.Kind, namespace) }
}
