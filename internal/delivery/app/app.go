// Package app delivers a component as a Config and an App of Giant Swarm's app platform.
package app

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Backend implements delivery.Backend.
type Backend struct {
	*tracked.Group
	namespace string
	apps      *tracked.Kind[appBody]
	configs   *tracked.Kind[configBody] // nil if Configs are skipped
	values    *tracked.Kind[valuesBody]
}

// New builds the back end without contacting the API server. skipConfig is for clusters without config-controller.
func New(config tracked.Config, skipConfig bool) *Backend {
	b := &Backend{namespace: config.Namespace}
	b.Group = tracked.NewGroup(config, func(name string) (component.Observed, bool) { return b.parts(name).observed() })
	b.apps = tracked.Add[appBody](b.Group, appQuery, "")
	if !skipConfig {
		b.configs = tracked.Add[configBody](b.Group, configQuery, "")
	}
	b.values = tracked.Add[valuesBody](b.Group, valuesQuery, valuesSuffix)
	return b
}

func (b *Backend) parts(name string) parts {
	found := parts{name: name, app: b.apps.Get(name), values: b.values.Get(name)}
	if b.configs != nil {
		found.config = b.configs.Get(name)
	}
	return found
}

// List implements delivery.Reader.
func (b *Backend) List(ctx context.Context) ([]component.Observed, error) {
	apps, err := b.apps.List(ctx)
	if err != nil {
		return nil, err
	}
	var configs map[string]*configObject
	if b.configs != nil {
		configs, err = b.configs.List(ctx)
		if err != nil {
			return nil, err
		}
	}
	values, err := b.values.List(ctx)
	if err != nil {
		return nil, err
	}

	var components []component.Observed
	for _, name := range sets.List(sets.KeySet(apps).Union(sets.KeySet(configs)).Union(sets.KeySet(values))) {
		observed, _ := parts{name, apps[name], configs[name], values[name]}.observed()
		components = append(components, observed)
	}
	return components, nil
}

// Remove implements delivery.Backend. It deletes the observed object first, because only that delete has the
// preconditions that the decision was based on.
func (b *Backend) Remove(ctx context.Context, observed component.Observed, _ delivery.Recheck) error {
	var err error
	switch observed.Object.Kind {
	case appQuery.Kind:
		err = b.apps.Delete(ctx, observed.Name, observed.Object)
	case configQuery.Kind:
		err = b.configs.Delete(ctx, observed.Name, observed.Object)
	default:
		err = b.values.Delete(ctx, observed.Name, observed.Object)
	}
	if err != nil {
		return err
	}
	if b.configs != nil && observed.Object.Kind == appQuery.Kind {
		err = b.configs.Discard(ctx, observed.Name)
	}
	if err == nil && observed.Object.Kind != valuesQuery.Kind {
		err = b.values.Discard(ctx, observed.Name)
	}
	if err != nil {
		return errors.Join(err, b.passOnGCState(ctx, observed))
	}
	return nil
}

// passOnGCState copies the GC state to what is left of a half-removed component, so that it needs no second grace
// period or approval.
func (b *Backend) passOnGCState(ctx context.Context, removed component.Observed) error {
	left := b.parts(removed.Name)
	left.app = nil
	if left.config != nil && left.config.DeletionTimestamp != nil {
		left.config = nil
	}
	rest, found := left.observed()
	if !found || !rest.Ours() {
		return nil
	}
	return b.SetGCState(ctx, rest, removed.GCState)
}
