// Package objects watches the objects that charts create, of any kind, and computes their readiness.
package objects

import (
	"errors"
	"fmt"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/manifest"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Live is a chart's object as it is stored.
type Live = apply.Object[Health]

// Lookup returns a chart's live object, nil if it does not exist, or an error if that is not known.
type Lookup func(object manifest.Object) (*Live, error)

// countedGroups are the API groups of which kstatus reports counts and names, and no controller's words.
var countedGroups = map[string]bool{"": true, "apps": true, "batch": true}

// WithoutQuotes returns a Lookup that replaces the message of any other kind, whose controller may quote its spec.
func WithoutQuotes(lookup Lookup, replacement string) Lookup {
	return func(object manifest.Object) (*Live, error) {
		live, err := lookup(object)
		if live == nil || countedGroups[object.Group] {
			return live, err
		}
		copied := *live
		copied.Body.Message = fmt.Sprintf("%s; %s", live.Body.Status, replacement)
		return &copied, err
	}
}

// Readiness returns the worst state among a chart's objects, and a message that names the first object in it.
func Readiness(wanted []manifest.Object, lookup Lookup) (state v1alpha1.ComponentState, message string) {
	state = v1alpha1.ComponentReady
	for _, object := range wanted {
		if objectState, why := readiness(object, lookup); component.CompareStates(objectState, state) < 0 {
			state, message = objectState, fmt.Sprintf("%s: %s", object, why)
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
	case live == nil && object.Outcome == manifest.Passed:
		return v1alpha1.ComponentReady, ""
	case live == nil && object.Outcome == manifest.Failed:
		return v1alpha1.ComponentFailed, "it has failed, and has been deleted since"
	case live == nil:
		return v1alpha1.ComponentProgressing, "missing"
	case live.Body.Status == status.CurrentStatus:
		return v1alpha1.ComponentReady, ""
	case live.Body.Status == status.FailedStatus:
		return v1alpha1.ComponentFailed, live.Body.Message
	case live.Body.Status == status.UnknownStatus:
		return v1alpha1.ComponentUnknown, live.Body.Message
	}
	return v1alpha1.ComponentProgressing, live.Body.Message
}
