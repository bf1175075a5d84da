// Package flux delivers a component as a HelmRelease, whose chart comes from
// the HelmRepository that is named after the catalog.
package flux

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// defaultInterval is how often Flux looks at a HelmRelease that has not changed.
const defaultInterval = "10m"

// Backend implements delivery.Backend.
type Backend struct {
	*tracked.Group
	releases *tracked.Kind[releaseBody]
	// sharing serializes the removal of HelmReleases that share a Helm release, so that the last one uninstalls it.
	sharing sync.Mutex
}

// New builds the back end. It does not contact the API server.
func New(config tracked.Config) *Backend {
	b := &Backend{}
	b.Group = tracked.NewGroup(config, func(name string) (component.Observed, bool) {
		if release := b.releases.Get(name); release != nil {
			return describe(release), true
		}
		return component.Observed{}, false
	})
	b.releases = tracked.Add[releaseBody](b.Group, releaseQuery, "")
	return b
}

// List implements delivery.Reader.
func (b *Backend) List(ctx context.Context) ([]component.Observed, error) {
	releases, err := b.releases.List(ctx)
	var components []component.Observed
	for _, name := range sets.List(sets.KeySet(releases)) {
		components = append(components, describe(releases[name]))
	}
	return components, err
}

// Ensure implements delivery.Backend.
func (b *Backend) Ensure(ctx context.Context, desired component.Desired) error {
	live := b.releases.Get(desired.Name)
	if live != nil && !tracked.MayWrite(describe(live), desired) {
		return nil
	}
	spec := specOf(desired, live)
	release, err := b.releases.Apply(ctx, desired, tracked.Content{Spec: spec}, live)
	if release == nil || describe(release).Spec.Values == desired.Spec.Values {
		return err
	}
	// An apply leaves the values that others have added.
	return b.releases.Overwrite(ctx, release, "/spec/values", spec.Values)
}

// Remove implements delivery.Backend. Flux's finalizer uninstalls the chart unless the HelmRelease is suspended, so
// Remove first suspends one that shares its Helm release with another.
func (b *Backend) Remove(ctx context.Context, observed component.Observed, _ delivery.Recheck) (err error) {
	if b.sharesHelmRelease(observed) {
		b.sharing.Lock()
		defer b.sharing.Unlock()
	}
	if b.sharesHelmRelease(observed) {
		observed.Object, err = b.releases.Set(ctx, observed.Object, "/spec/suspend", json.RawMessage("true"))
		if err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	return b.releases.Delete(ctx, observed.Name, observed.Object)
}

func (b *Backend) sharesHelmRelease(observed component.Observed) bool {
	return slices.ContainsFunc(b.releases.All(), func(other *releaseObject) bool {
		return other.Name != observed.Name && other.DeletionTimestamp == nil && helmReleaseOf(other) == observed.HelmRelease
	})
}

func specOf(desired component.Desired, live *releaseObject) releaseSpec {
	spec := releaseSpec{ReleaseName: component.HelmReleaseName(desired.Name), Interval: defaultInterval}
	spec.Chart.Spec = chartSpec{
		Chart:     desired.Spec.Chart,
		Version:   desired.Spec.Version,
		SourceRef: sourceRef{Kind: "HelmRepository", Name: desired.Spec.Catalog},
	}
	if desired.Spec.Values != "" {
		spec.Values = json.RawMessage(desired.Values)
	}
	if live != nil && live.Body.Spec.Chart.Spec.SourceRef.Namespace != "" {
		spec.Chart.Spec.SourceRef.Namespace = live.Namespace // An apply would keep a foreign namespace.
	}
	if live != nil && desired.Adopted {
		// Flux uninstalls a release whose name changes.
		spec.ReleaseName, spec.Interval = live.Body.Spec.ReleaseName, cmp.Or(live.Body.Spec.Interval, defaultInterval)
	}
	return spec
}
