// Package apply makes one object match its blueprint by server-side apply,
// and deletes objects under guard.
//
// It tells without a request whether there is work to do. A digest on the
// object shows a changed blueprint, and the object's managed fields show an
// edit: whoever edits a field takes it from us, while defaults and mutating
// admission leave it ours.
package apply

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube"
)

// maxAttempts bounds the retries of an object that changes faster than we can read and write it.
const maxAttempts = 5

// ErrPaused is why a paused object is not deleted.
var ErrPaused = errors.New("it is paused")

// Outcome says what Apply did.
type Outcome string

// The outcomes. Only Created, Updated and Recreated changed anything.
const (
	Unchanged Outcome = "Unchanged"
	Created   Outcome = "Created"
	Updated   Outcome = "Updated"
	Recreated Outcome = "Recreated"
	Paused    Outcome = "Paused"
	// Terminating means that the object is on its way out. Apply again once it is gone.
	Terminating Outcome = "Terminating"
	// Found means that the object is not the one that the caller saw, or has
	// changed hands. It is left alone: look at Result.Object, and decide again.
	Found Outcome = "Found"
	// Gone means that the object does not exist, and the blueprint has NoCreate.
	Gone Outcome = "Gone"
)

// Result is the outcome of Apply, with the object as it is now.
type Result[T any] struct {
	Outcome Outcome
	// Object is nil only if the outcome is Gone.
	Object *Object[T]
	// Drifted is true if the write undid somebody's edit, and the blueprint had not changed.
	Drifted bool
}

// Applier writes the objects of one resource. It holds no state, so it is cheap to make.
type Applier[T any] struct {
	Client   *kube.Client
	Resource schema.GroupVersionResource
	// Observe is optional. It gets the reply to each write: pass the Observe of the caller's mirror.
	Observe func(*Object[T])
}

// Apply makes the object match the blueprint. live is the object as the caller
// last saw it, or nil if it saw none; to pass one is to claim it.
func (s Applier[T]) Apply(ctx context.Context, desired Desired, live *Object[T]) (Result[T], error) {
	wanted, err := desired.prepare()
	if err != nil {
		return Result[T]{}, err
	}
	for attempt := 1; ; attempt++ {
		result, err := s.step(ctx, wanted, live)
		if !apierrors.IsConflict(err) || attempt == maxAttempts {
			return result, wanted.explain(err)
		}
		current, err := s.Get(ctx, wanted.GetNamespace(), wanted.GetName())
		if err != nil {
			return Result[T]{}, wanted.explain(err)
		}
		if current != nil && (live == nil || current.UID != live.UID || ManagerOf(current) != ManagerOf(live)) {
			return Result[T]{Outcome: Found, Object: current}, nil
		}
		live = current
	}
}

func (s Applier[T]) step(ctx context.Context, wanted manifest, live *Object[T]) (Result[T], error) {
	switch {
	case live == nil && wanted.desired.NoCreate:
		return Result[T]{Outcome: Gone}, nil
	case live == nil:
		created, err := s.create(ctx, wanted)
		return Result[T]{Outcome: Created, Object: created}, err
	case live.DeletionTimestamp != nil:
		return Result[T]{Outcome: Terminating, Object: live}, nil
	case v1alpha1.Paused(live.Annotations):
		return Result[T]{Outcome: Paused, Object: live}, nil
	case live.matches(wanted):
		return Result[T]{Outcome: Unchanged, Object: live}, nil
	}
	return s.update(ctx, wanted, live)
}

func (s Applier[T]) update(ctx context.Context, wanted manifest, live *Object[T]) (Result[T], error) {
	sameDesired := live.Annotations[AnnotationDigest] == wanted.digest
	ours := wanted.leavingReplicas(live.autoscaled)
	updated, err := s.apply(ctx, ours, live.UID, live.ResourceVersion)
	if apierrors.IsInvalid(err) && !onlyImmutable(err) {
		if displaced, failure := s.displace(ctx, ours, live); displaced != nil || failure != nil {
			updated, err = displaced, failure
		}
	}
	switch {
	case onlyImmutable(err):
		result, err := s.recreate(ctx, wanted, live, err)
		result.Drifted = sameDesired && result.Outcome == Recreated
		return result, err
	case err != nil:
		return Result[T]{}, err
	case updated.ResourceVersion == live.ResourceVersion:
		return Result[T]{Outcome: Unchanged, Object: updated}, nil
	}
	return Result[T]{Outcome: Updated, Object: updated, Drifted: sameDesired}, nil
}

// Differs reports whether the object is missing or does not match the blueprint. It makes no request.
func Differs[T any](desired Desired, live *Object[T]) (bool, error) {
	wanted, err := desired.prepare()
	if err != nil {
		return false, err
	}
	return live == nil || !live.matches(wanted), nil
}

func (o *Object[T]) matches(wanted manifest) bool {
	return o.Annotations[AnnotationDigest] == wanted.digest &&
		o.applied[wanted.desired.FieldManager].cover(wanted.leavingReplicas(o.autoscaled).Object, o.spec)
}

// create is an apply that cannot touch an existing object. The API server
// checks the resource version only if there is one, and none is as old as this.
func (s Applier[T]) create(ctx context.Context, wanted manifest) (*Object[T], error) {
	return s.apply(ctx, wanted, "", "1")
}

// Delete removes the object if it still has that UID and resource version. If
// not, the error is a Conflict. An object that is already gone is no error.
// What the object owns goes after it.
func (s Applier[T]) Delete(ctx context.Context, object metav1.Object) error {
	err := ErrPaused
	if !v1alpha1.Paused(object.GetAnnotations()) {
		err = s.delete(ctx, object)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting %s %s: %w", s.Resource.GroupResource(), object.GetName(), err)
	}
	return nil
}
