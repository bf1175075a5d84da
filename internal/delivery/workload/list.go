package workload

import (
	"context"
	"fmt"

	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// List reads once what Watch follows, by Helm release.
func List(ctx context.Context, client *watch.Client, namespace string) (map[string][]component.Workload, error) {
	byRelease := map[string][]component.Workload{}
	for _, query := range queries {
		summaries, err := watch.List(ctx, client, query, func(raw []byte) (*summary, error) { return summarize(raw, query.Kind, namespace) })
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
