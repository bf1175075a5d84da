package apply

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// ErrImmutable means that only a new object could match the blueprint, and the old one may not be deleted.
var ErrImmutable = errors.New("an immutable field differs")

// immutableText is how the API server's validation words it. It has no code for that.
var immutableText = regexp.MustCompile(`immutable|may not change|cannot change|may not be changed|updates to .* are forbidden`)

// recreatableGroups hold the kinds of Kubernetes itself that are only
// configuration. Any other may hold data: nothing tells what a custom resource stands for.
var recreatableGroups = []string{
	"", "apps", "batch", "autoscaling", "policy", "rbac.authorization.k8s.io", "networking.k8s.io", "discovery.k8s.io",
	"scheduling.k8s.io", "storage.k8s.io", "node.k8s.io", "admissionregistration.k8s.io",
}

var dataKinds = []string{"PersistentVolumeClaim", "PersistentVolume", "VolumeAttachment", "Namespace", "Secret"}

// onlyImmutable is false if anything else is wrong with the blueprint, for then
// the object would be deleted and could not be made again. Flux's
// IsImmutableError is true of every invalid object and every conflict.
func onlyImmutable(err error) bool {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) || refusal.ErrStatus.Details == nil {
		return false
	}
	causes := refusal.ErrStatus.Details.Causes
	return len(causes) > 0 && !slices.ContainsFunc(causes, func(cause metav1.StatusCause) bool {
		return !immutableText.MatchString(withoutValue(cause.Message))
	})
}

// quotedValue is the refused value in a validation message, which is the user's text.
var quotedValue = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func withoutValue(message string) string {
	return quotedValue.ReplaceAllString(message, "")
}

func (s Applier[T]) recreate(ctx context.Context, wanted manifest, live *Object[T], refusal error) (Result[T], error) {
	if wanted.desired.NoRecreate || wanted.desired.NoCreate {
		return Result[T]{}, fmt.Errorf("%w: %w", ErrImmutable, refusal)
	}
	holds, err := s.holdsData(ctx, wanted.GroupVersionKind().GroupKind(), live)
	if err != nil {
		return Result[T]{}, err
	}
	if holds {
		return Result[T]{}, fmt.Errorf("%w, and it is not recreated as it may hold data: %w", ErrImmutable, refusal)
	}
	if err := s.Delete(ctx, live); err != nil {
		return Result[T]{}, err
	}
	// If a finalizer keeps the old one, this conflicts, and Apply finds it terminating.
	created, err := s.create(ctx, wanted)
	return Result[T]{Outcome: Recreated, Object: created}, err
}

func (s Applier[T]) holdsData(ctx context.Context, kind schema.GroupKind, live *Object[T]) (bool, error) {
	if kind != (schema.GroupKind{Group: "apps", Kind: "StatefulSet"}) {
		return !slices.Contains(recreatableGroups, kind.Group) || slices.Contains(dataKinds, kind.Kind), nil
	}
	// A StatefulSet can be told to take its volume claims with it.
	set, err := Applier[map[string]any]{Client: s.Client, Resource: s.Resource}.Get(ctx, live.Namespace, live.Name)
	if set == nil {
		return false, err
	}
	policy, _, _ := unstructured.NestedString(set.Body, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
	return policy == "Delete", nil
}
