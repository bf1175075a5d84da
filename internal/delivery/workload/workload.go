// Package workload follows the Deployments, StatefulSets and DaemonSets of Helm
// releases. All three back ends end in a Helm release, so it serves them all.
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
	client   []*watch.Cache[*summary]

	mu        sync.Mutex
	byRelease map[string]map[identity]component.Workload
}

type identity struct{ kind, namespace, name string }

// Watch tells the observer of the workloads of that namespace's Helm releases,
// until ctx ends. Once it has told of all, or cannot, it calls SetWorkloadProblem.
func Watch(ctx context.Context, client *watch.Client, namespace string, observer delivery.WorkloadObserver) {
	w := &watcher{observer: observer, byRelease: map[string]map[identity]component.Workload{}}
	for _, query := range queries {
		w.client = append(w.client, watch.New(client, watch.Config[*summary]{
			Query:    query,
			Decode:   func(raw []byte) (*summary, error) { return summarize(raw, query.Kind, namespace) },
			OnChange: w.changed,
			OnHealth: w.reportHealth,
		}))
	}
	var running sync.WaitGroup
	for _, m := range w.client {
		running.Go(func() { m.Run(ctx) })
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
	healths := make([]error, len(w.client))
	for i, m := range w.client {
		if err := m.Health(); err != nil {
			healths[i] = fmt.Errorf("cannot read %s: %w", queries[i].Resource, err)
		}
	}
	if problem, known := tracked.Verdict(healths); known {
		w.observer.SetWorkloadProblem(problem)
	}
}
