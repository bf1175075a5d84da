// Package app delivers a component as a Config and an App of Giant Swarm's app platform.
package app

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan"
)

// Backend implements delivery.Backend.
type Backend struct {
	*tracked.Group
	namespace string
	apps      *tracked.Kind[appBody]
	configs   *tracked.Kind[configBody] // nil if Configs are skipped
	values    *tracked.Kind[valuesBody]
}

// New makes no request. skipConfig is for installations without config-controller.
func New(config tracked.Config, skipConfig bool) *Backend {
	b := &Backend{namespace: config.Namespace}
	b.Group = tracked.NewGroup(config, func(name string) (plan.Instance, bool) { return b.parts(name).instance() })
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
func (b *Backend) List(ctx context.Context) ([]plan.Instance, error) {
	apps, err := b.apps.List(ctx)
	if err != nil {
		return nil, err
	}
	var configs map[string]*configObject
	if b.configs != nil {
		if configs, err = b.configs.List(ctx); err != nil {
			return nil, err
		}
	}
	values, err := b.values.List(ctx)
	if err != nil {
		return nil, err
	}

	var instances []plan.Instance
	for _, name := range sets.List(sets.KeySet(apps).Union(sets.KeySet(configs)).Union(sets.KeySet(values))) {
		instance, _ := parts{name, apps[name], configs[name], values[name]}.instance()
		instances = append(instances, instance)
	}
	return instances, nil
}

// Remove implements delivery.Backend. The object that carries the instance goes first, as only it is guarded by the verdict.
func (b *Backend) Remove(ctx context.Context, instance plan.Instance) error {
	var err error
	switch instance.Object.Kind {
	case appQuery.Kind:
		err = b.apps.Delete(ctx, instance.Name, instance.Object)
	case configQuery.Kind:
		err = b.configs.Delete(ctx, instance.Name, instance.Object)
	default:
		err = b.values.Delete(ctx, instance.Name, instance.Object)
	}
	if err != nil {
		return err
	}
	if b.configs != nil && instance.Object.Kind == appQuery.Kind {
		err = b.configs.Discard(ctx, instance.Name)
	}
	if err == nil && instance.Object.Kind != valuesQuery.Kind {
		err = b.values.Discard(ctx, instance.Name)
	}
	if err != nil {
		return errors.Join(err, b.handOnMarks(ctx, instance))
	}
	return nil
}

// handOnMarks spares what is left of a half-removed instance a second grace period and a second approval.
func (b *Backend) handOnMarks(ctx context.Context, removed plan.Instance) error {
	left := b.parts(removed.Name)
	left.app = nil
	if left.config != nil && left.config.DeletionTimestamp != nil {
		left.config = nil
	}
	rest, found := left.instance()
	if !found || !rest.Ours() {
		return nil
	}
	return b.Mark(ctx, rest, removed.Marks)
}
