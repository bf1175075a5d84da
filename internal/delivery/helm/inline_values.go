package helm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/internal/delivery/history"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// inlineValues is the outcome of a search for the inline values of a spec that also has valuesFrom. Helm stores only the
// merged values.
type inlineValues struct {
	of component.Spec
	// json is nil if they could not be told apart.
	json []byte
}

// findInlineValues looks for the inline values that run, if no revision has them and they are needed or about to be
// replaced. It reports whether it has just found them, so that plan can store them first.
func (b *Backend) findInlineValues(ctx context.Context, desired component.Desired) (found bool, _ error) {
	b.mu.Lock()
	s, exists := b.find(desired.Name)
	if !exists || !s.lacksInlineValues(desired) {
		b.mu.Unlock()
		return false, nil
	}
	spec, key := s.configMap.Spec, s.release.key
	b.mu.Unlock()

	stored, listErr := history.List(ctx, b.config.Client, key.Name, key.Namespace)
	read, readErr := b.valuesOf(ctx, component.Desired{Spec: spec}, mergedValues{}) // It keeps to the limits on their size.
	if err := cmp.Or(listErr, readErr); err != nil && !apierrors.IsForbidden(err) { // The change may be what ends a refusal.
		return false, fmt.Errorf("keeping the values that run for a rollback: %w", err)
	}
	from := tracked.ParseValues(read.json)
	merged := tracked.ParseValues(cmp.Or(stored[key].Running(), &history.Revision{}).Values)

	b.mu.Lock()
	defer b.mu.Unlock()
	s.inline = inlineValues{of: spec}
	// Either no inline value overrides one of valuesFrom, or valuesFrom has not changed since.
	for _, candidate := range []tracked.Values{merged.Without(from), merged.Differing(from)} {
		if encoded, _ := json.Marshal(candidate); component.ValuesDigest(encoded) == spec.Values {
			s.inline.json = encoded
			b.report(s.release)
			return true, nil
		}
	}
	return false, nil
}

func (s snapshot) lacksInlineValues(desired component.Desired) bool {
	if s.configMap == nil || len(s.configMap.GCState.Revisions) > 0 {
		return false
	}
	spec := s.configMap.Spec
	return spec.Values != "" && spec.ValuesFrom != "" && s.inline.of != spec && (desired.ValuesLost || desired.Spec != spec)
}

// inlineValuesOf returns Observed.Values.
func (s snapshot) inlineValuesOf(spec component.Spec) []byte {
	if s.inline.of == spec {
		return s.inline.json
	}
	if running := s.history.Running(); running != nil && running.Spec.Values == spec.Values {
		return running.InlineValues
	}
	return nil
}
