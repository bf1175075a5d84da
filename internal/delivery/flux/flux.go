// Package flux delivers a component as a HelmRelease, whose chart comes from
// the HelmRepository that is named after the catalog.
package flux

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Backend implements delivery.Backend.
type Backend struct {
	*tracked.Group
	config   tracked.Config
	releases *tracked.Kind[releaseBody]
	// removing serializes removals, so that the last of several HelmReleases deletes what they share.
	removing sync.Mutex
}

// New builds the back end. It does not contact the API server.
func New(config tracked.Config) *Backend {
	b := &Backend{config: config}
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
