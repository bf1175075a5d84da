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

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan"
)

// defaultInterval is how often Flux looks at a HelmRelease that has not changed.
const defaultInterval = "10m"

// Backend implements delivery.Backend.
type Backend struct {
	*tracked.Group
	releases *tracked.Kind[releaseBody]
	// sharing has the HelmReleases of one Helm release go in turn, so that the last uninstalls it.
	sharing sync.Mutex
}

// New makes no request.
func New(config tracked.Config) *Backend {
	b := &Backend{}
	b.Group = tracked.NewGroup(config, func(name string) (plan.Instance, bool) {
		if release := b.releases.Get(name); release != nil {
			return describe(release), true
		}
		return plan.Instance{}, false
	})
	b.releases = tracked.Add[releaseBody](b.Group, releaseQuery, "")
	return b
}

// List implements delivery.Reader.
func (b *Backend) List(ctx context.Context) ([]plan.Instance, error) {
	releases, err := b.releases.List(ctx)
	var instances []plan.Instance
	for _, name := range sets.List(sets.KeySet(releases)) {
		instances = append(instances, describe(releases[name]))
	}
	return instances, err
}

// Ensure implements delivery.Backend.
func (b *Backend) Ensure(ctx context.Context, blueprint plan.Blueprint) error {
	live := b.releases.Get(blueprint.Name)
	if live != nil && !tracked.MayWrite(describe(live), blueprint) {
		return nil
	}
	spec := specOf(blueprint, live)
	release, err := b.releases.Apply(ctx, blueprint, tracked.Content{Spec: spec}, live)
	if release == nil || describe(release).Source.Values == blueprint.Source.Values {
		return err
	}
	// An apply leaves the values that others have added.
	return b.releases.Overwrite(ctx, release, "/spec/values", spec.Values)
}

// Remove implements delivery.Backend. Flux's finalizer uninstalls the chart,
// unless the HelmRelease is suspended, as one must be whose Helm release another still runs.
func (b *Backend) Remove(ctx context.Context, instance plan.Instance) (err error) {
	if b.sharesHelmRelease(instance) {
		b.sharing.Lock()
		defer b.sharing.Unlock()
	}
	if b.sharesHelmRelease(instance) {
		instance.Object, err = b.releases.Set(ctx, instance.Object, "/spec/suspend", json.RawMessage("true"))
		if err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	return b.releases.Delete(ctx, instance.Name, instance.Object)
}

func (b *Backend) sharesHelmRelease(instance plan.Instance) bool {
	return slices.ContainsFunc(b.releases.All(), func(other *releaseObject) bool {
		return other.Name != instance.Name && other.DeletionTimestamp == nil && helmReleaseOf(other) == instance.HelmRelease
	})
}

func specOf(blueprint plan.Blueprint, live *releaseObject) releaseSpec {
	spec := releaseSpec{ReleaseName: plan.HelmReleaseName(blueprint.Name), Interval: defaultInterval}
	spec.Chart.Spec = chartSpec{
		Chart:     blueprint.Source.Chart,
		Version:   blueprint.Source.Version,
		SourceRef: sourceRef{Kind: "HelmRepository", Name: blueprint.Source.Catalog},
	}
	if blueprint.Source.Values != "" {
		spec.Values = json.RawMessage(blueprint.Values)
	}
	if live != nil && live.Body.Spec.Chart.Spec.SourceRef.Namespace != "" {
		spec.Chart.Spec.SourceRef.Namespace = live.Namespace // An apply would leave another's, where our catalogs are not.
	}
	if live != nil && blueprint.Adopted {
		// Flux uninstalls a release whose name changes.
		spec.ReleaseName, spec.Interval = live.Body.Spec.ReleaseName, cmp.Or(live.Body.Spec.Interval, defaultInterval)
	}
	return spec
}
