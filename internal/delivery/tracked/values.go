package tracked

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/yamlsize"
)

// Values are a chart's, which have no schema.
type Values map[string]any

// ParseValues returns none for invalid text. The back end reports that, and does not quote it.
func ParseValues(text []byte) (parsed Values) {
	_ = yaml.Unmarshal(text, &parsed)
	return parsed
}

// With returns the values with the other's merged over them.
func (v Values) With(other Values) Values { return loader.MergeMaps(v, other) }

// Includes reports whether merging the other's over them would change nothing.
func (v Values) Includes(other Values) bool { return reflect.DeepEqual(v.With(other), v.With(nil)) }

// Without returns the values whose keys the other does not set.
func (v Values) Without(other Values) Values {
	return v.without(other, func(any, any) bool { return true })
}

// Differing returns the values that the other lacks, or has otherwise.
func (v Values) Differing(other Values) Values { return v.without(other, reflect.DeepEqual) }

func (v Values) without(other Values, matches func(value, other any) bool) Values {
	rest := Values{}
	for key, value := range v {
		theirs, found := other[key]
		nested, isMap := value.(map[string]any)
		if theirMap, both := theirs.(map[string]any); isMap && both {
			if left := Values(nested).without(theirMap, matches); len(left) > 0 {
				rest[key] = map[string]any(left)
			}
		} else if !found || !matches(value, theirs) {
			rest[key] = value
		}
	}
	return rest
}

// ReadValues merges the values that the component sets. An object that is missing has none.
func (c Config) ReadValues(ctx context.Context, desired component.Desired) (merged Values, _ error) {
	for _, reference := range desired.Spec.ValuesReferences() {
		data, err := c.ReadData(ctx, reference.Kind, reference.Name)
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading values from %s %s: %w", reference.Kind, reference.Name, err)
		}
		text, found := data[reference.Key]
		if !found && len(data) == 1 { // The app platform reads the only key, whatever its name.
			text = slices.Collect(maps.Values(data))[0]
		}
		if err := yamlsize.CheckValues(text, reference.Key, reference.Kind+" "+reference.Name); err != nil {
			return nil, err
		}
		merged = merged.With(ParseValues(text))
	}
	return merged.With(ParseValues(desired.Values)), nil
}
