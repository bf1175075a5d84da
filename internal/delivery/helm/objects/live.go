// Package objects follows what charts have made, of any kind, and tells how ready it is.
package objects

import (
	"errors"
	"fmt"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/giantswarm/microerror"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

// Live is a chart's object as it is stored.
type Live = apply.Object[Health]

// Health is what kstatus makes of an object. Nothing else of the body is kept.
type Health struct {
	Status  status.Status
	Message string
}

// UnmarshalJSON takes a whole object.
func (h *Health) UnmarshalJSON(raw []byte) error {
	var object unstructured.Unstructured
	if err := json.Unmarshal(raw, &object.Object); err != nil {
		return microerror.Mask(err)
	}
	if result, err := status.Compute(&object); err != nil {
		*h = Health{status.UnknownStatus, err.Error()}
	} else {
		*h = Health{result.Status, result.Message}
	}
	return nil
}

// Lookup gives a chart's object as it is stored, nil if it is not, or the reason for not knowing.
type Lookup func(object manifest.Object) (*Live, error)

// badness ranks states, so that the worst object speaks for the chart.
var badness = map[v1alpha1.ComponentState]int{
	v1alpha1.ComponentProgressing: 1, v1alpha1.ComponentUnknown: 2, v1alpha1.ComponentFailed: 3,
}

// Readiness sums up a chart's objects. The message names the first of the worst.
func Readiness(wanted []manifest.Object, lookup Lookup) (state v1alpha1.ComponentState, message string) {
	state = v1alpha1.ComponentReady
	for _, object := range wanted {
		if its, why := readiness(object, lookup); badness[its] > badness[state] {
			state, message = its, fmt.Sprintf("%s: %s", object, why)
		}
	}
	return state, message
}

func readiness(object manifest.Object, lookup Lookup) (v1alpha1.ComponentState, string) {
	live, err := lookup(object)
	switch {
	case errors.Is(err, watch.ErrNotSynced):
		return v1alpha1.ComponentProgressing, "not seen yet"
	case err != nil:
		return v1alpha1.ComponentUnknown, err.Error()
	case live == nil && object.Expires:
		return v1alpha1.ComponentReady, ""
	case live == nil:
		return v1alpha1.ComponentProgressing, "missing"
	}
	switch live.Body.Status {
	case status.CurrentStatus:
		return v1alpha1.ComponentReady, ""
	case status.FailedStatus:
		return v1alpha1.ComponentFailed, live.Body.Message
	case status.UnknownStatus:
		return v1alpha1.ComponentUnknown, live.Body.Message
	default:
		return v1alpha1.ComponentProgressing, live.Body.Message
	}
}
