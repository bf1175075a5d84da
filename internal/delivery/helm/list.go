package helm

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/objects"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// List implements delivery.Reader.
func (b *Backend) List(ctx context.Context) ([]component.Observed, error) {
	known, err := b.readSnapshots(ctx)
	if err != nil {
		return nil, err
	}
	lookup := objects.Reader(ctx, b.config.Client)
	var components []component.Observed
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if known[name].exists() {
			components = append(components, known[name].observed(lookup))
		}
	}
	return components, nil
}

func (b *Backend) readSnapshots(ctx context.Context) (map[string]*snapshot, error) {
	known := map[string]*snapshot{}
	of := func(name string) *snapshot {
		if known[name] == nil {
			known[name] = &snapshot{helmRelease: name}
		}
		return known[name]
	}

	stored, err := b.configMaps.List(ctx)
	if err != nil {
		return nil, err
	}
	for name, object := range stored {
		s := of(component.HelmReleaseName(name))
		s.component, s.configMap = name, parseConfigMap(object)
	}
	query := history.Query(b.config.Namespace)
	revisions, err := watch.List(ctx, b.config.Client, query, history.Decode)
	if err != nil {
		return nil, unreadable(query, err)
	}
	for _, revision := range revisions {
		s := of(revision.Owner.Release)
		s.history = s.history.Replace(nil, revision)
	}
	for _, kind := range foreignKinds(b.config.Namespace) {
		foreignOwners, err := watch.List(ctx, b.config.Client, kind.query, kind.decode)
		if ignoreNotInstalled(err) != nil {
			return nil, unreadable(kind.query, err)
		}
		for _, owner := range foreignOwners {
			for _, name := range owner.claims(b.config.Namespace) {
				of(name).foreignOwners = append(of(name).foreignOwners, owner)
			}
		}
	}
	return known, nil
}

func unreadable(query watch.Query, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read %s: %w", query.Resource, err)
}
