package helm

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// A controller that keeps changing a field of the chart's must not draw us into a tight loop.
const (
	repairBurst = 20
	repairPace  = time.Second
)

// repairs is the state of drift repair for one Helm release.
type repairs struct {
	// mu is held by whoever writes the chart's objects: a repair or a Helm action.
	mu   sync.Mutex
	pace *rate.Limiter
	// checked holds the resource version at which each object of the revision was found right.
	revision types.UID
	checked  map[manifest.ID]string
}

func newRepairs() *repairs {
	return &repairs{pace: rate.NewLimiter(rate.Every(repairPace), repairBurst)}
}

// repair puts right the objects of the deployed revision. While Helm acts it
// does nothing: the end of the job brings Ensure back.
func (b *Backend) repair(ctx context.Context, name string) error {
	state, revision, record := b.beginRepair(name)
	if state == nil {
		return nil
	}
	defer state.mu.Unlock()
	if state.revision != revision.UID {
		state.revision, state.checked = revision.UID, map[manifest.ID]string{}
	}

	var failures []error
	wrote := false
	for _, object := range revision.Objects {
		live, err := b.objects.Lookup(object)
		if err != nil || live != nil && state.checked[object.ID] == live.ResourceVersion {
			continue // What cannot be read shows in the instance's state.
		}
		switch outcome, err := b.engine.Repair(ctx, revision.Owner, object, live); {
		case err != nil:
			failures = append(failures, err)
		case outcome == apply.Created:
			wrote = true
			b.event(record, corev1.EventTypeWarning, v1alpha1.EventDriftCorrected, object.String()+" was deleted, and has been put back")
		case outcome == apply.Updated || outcome == apply.Recreated:
			wrote = true
			b.event(record, corev1.EventTypeWarning, v1alpha1.EventDriftCorrected, object.String()+" was edited, and has been put right"+tracked.PauseHint)
		case live != nil:
			state.checked[object.ID] = live.ResourceVersion
		}
	}
	if wrote {
		state.pace.Allow()
	}
	return errors.Join(failures...)
}

// beginRepair gives the state locked, or nil if there is nothing to repair now.
func (b *Backend) beginRepair(name string) (*repairs, *history.Revision, component.Object) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch r := b.releases[name]; {
	case r == nil || r.record == nil || r.deployed() == nil || r.uninstalling():
	case r.repairs.pace.Tokens() < 1:
		b.wakeAt(r, time.Now().Add(repairPace))
	case r.repairs.mu.TryLock():
		return r.repairs, r.deployed(), r.record.Object
	}
	return nil, nil, component.Object{}
}
