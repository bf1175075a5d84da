// Package apps holds the handlers of the apps and chart controllers.
package apps

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/apps"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	planapps "github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/installed"
	"github.com/release-operator/release-operator/internal/plan/use"
)

// Writer makes changes for one cluster.
type Writer interface {
	// Do makes a change that needs no look into the cluster.
	Do(ctx context.Context, cluster apps.Cluster, change planapps.Change) error
	// Visit reads from the cluster, makes the changes that this allows, and returns what it has found.
	Visit(ctx context.Context, visit apps.Visit) (v1alpha1.Inspection, error)
}

// Scope is what the handlers know of one cluster. It lives from one reconcile to the next, and losing it costs one visit.
type Scope struct {
	use.AppsWork
	// visited and checked are when the cluster, and its workloads, were last read. Both are zero until then.
	visited, checked time.Time
	// tried are the changes of the last visit that were not made.
	tried []planapps.Change
	// last is what that visit found. A loss of health is only reported if the next finds it too.
	last v1alpha1.Inspection
	// complete is true if that visit had no error. Otherwise the next reads all adopted values again.
	complete bool
	// failures counts the visits in a row that could not read from the cluster.
	failures int
}

func (s *Scope) cluster() apps.Cluster { return apps.Cluster{NamespacedName: s.Key, Owner: s.Owner} }

// Reference returns the subject of an event about a cluster's apps. The operator may not write events in its namespace.
func Reference(scope *Scope) *corev1.ObjectReference {
	return &corev1.ObjectReference{APIVersion: v1alpha1.GroupVersion.String(), Kind: "ReleaseBinding", Name: scope.Key.Name}
}

// Maintain makes the changes that need no look into the cluster, such as suspending a HelmRelease. So they are made even
// while it cannot be reached.
type Maintain struct {
	Writer Writer
	Now    func() time.Time
}

// EnsureCreated makes each change, also after one has failed.
func (h Maintain) EnsureCreated(ctx context.Context, scope *Scope) (failed error) {
	chain.RequeueAt(ctx, scope.NextChange, h.Now())
	for _, change := range scope.Changes {
		if change.NeedsVisit() {
			continue
		}
		if err := h.Writer.Do(ctx, scope.cluster(), change); err != nil {
			failed = chain.FirstError(failed, fmt.Errorf("app %s of cluster %s: %w", change.App, scope.Key, err))
		}
	}
	return failed
}

// EnsureDeleted does the same, for a cluster that is gone, paused or not ours to deploy to.
func (h Maintain) EnsureDeleted(ctx context.Context, scope *Scope) error {
	return h.EnsureCreated(ctx, scope)
}

// ChartWriter writes or deletes a HelmChart.
type ChartWriter interface {
	ChangeChart(ctx context.Context, change planapps.ChartChange) error
}

// Chart keeps the HelmChart that the HelmReleases of all clusters share for one version of an app.
type Chart struct {
	Writer ChartWriter
	Now    func() time.Time
}

// EnsureCreated writes the HelmChart if it differs.
func (h Chart) EnsureCreated(ctx context.Context, change planapps.ChartChange) error {
	chain.RequeueAt(ctx, change.NextChange, h.Now())
	if change.Desired == (installed.Chart{}) {
		return nil
	}
	return h.Writer.ChangeChart(ctx, change)
}

// EnsureDeleted deletes one that no HelmRelease refers to. That uninstalls nothing.
func (h Chart) EnsureDeleted(ctx context.Context, change planapps.ChartChange) error {
	return h.Writer.ChangeChart(ctx, change)
}
