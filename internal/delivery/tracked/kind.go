package tracked

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

// How a deletion waits for the watch to show it.
const (
	deletionPoll     = 2 * time.Millisecond
	deletionPatience = 2 * time.Second
)

// Kind is the objects of one kind, one for each component.
type Kind[T any] struct {
	group  *Group
	query  watch.Query
	suffix string
	mirror *watch.Mirror[*apply.Object[T]]
	syncer apply.Syncer[T]

	// kept has the components whose object we have seen to and not deleted. To create one of those is to put it back.
	kept sync.Map
}

// Add adds a kind to a group. An object's name is its component's, followed by the suffix.
func Add[T any](group *Group, query watch.Query, suffix string) *Kind[T] {
	query.Namespace = group.config.Namespace
	k := &Kind[T]{group: group, query: query, suffix: suffix}
	k.mirror = watch.New(group.config.Mirrors, watch.Config[*apply.Object[T]]{
		Query: query, Decode: k.decode, OnChange: k.changed, OnHealth: group.reportHealth,
	})
	k.syncer = apply.Syncer[T]{
		Client:   group.config.Writes,
		Resource: schema.GroupVersionResource{Group: query.Group, Version: query.Version, Resource: query.Resource},
		Observe:  k.mirror.Observe,
	}
	group.kinds = append(group.kinds, k)
	return k
}

// Get gives a component's object from the mirror, or nil.
func (k *Kind[T]) Get(component string) *apply.Object[T] {
	object, _ := k.mirror.Get(k.query.Namespace, component+k.suffix)
	return object
}

// All gives every object in the mirror, in no order.
func (k *Kind[T]) All() []*apply.Object[T] {
	return k.mirror.All()
}

// Set changes one field, named by a JSON pointer, guarded by what the caller saw of the object. It gives the new version.
func (k *Kind[T]) Set(ctx context.Context, object plan.Object, path string, value json.RawMessage) (plan.Object, error) {
	written, err := k.syncer.Overwrite(ctx, metaOf(object), path, value)
	if err != nil {
		return plan.Object{}, err
	}
	return Identify(written), nil
}

// List reads the objects from the API server, by component.
func (k *Kind[T]) List(ctx context.Context) (map[string]*apply.Object[T], error) {
	objects, err := watch.List(ctx, k.group.config.Mirrors, k.query, k.decode)
	byComponent := make(map[string]*apply.Object[T], len(objects))
	for _, object := range objects {
		if component, ours := strings.CutSuffix(object.Name, k.suffix); ours {
			byComponent[component] = object
		}
	}
	return byComponent, k.explain(err)
}

// Delete deletes an object of the component, guarded by what the caller saw of it.
func (k *Kind[T]) Delete(ctx context.Context, component string, object plan.Object) error {
	if err := k.syncer.Delete(ctx, metaOf(object)); err != nil {
		return err
	}
	k.kept.Delete(component)
	// Until the watch shows the deletion, the object would be taken for one that is still to be collected.
	_ = wait.PollUntilContextTimeout(ctx, deletionPoll, deletionPatience, true, func(context.Context) (bool, error) {
		held := k.Get(component)
		return held == nil || held.UID != object.UID || held.DeletionTimestamp != nil, nil
	})
	k.group.report(component)
	return nil
}

// Discard deletes the component's object as the mirror has it, if it is ours and not paused.
func (k *Kind[T]) Discard(ctx context.Context, component string) error {
	object := k.Get(component)
	if object == nil || object.DeletionTimestamp != nil || apply.ManagerOf(object) != v1alpha1.Manager || v1alpha1.Paused(object.Annotations) {
		return nil
	}
	return k.Delete(ctx, component, Identify(object))
}

// decode names the kind, which the items of a built-in kind's list leave out.
func (k *Kind[T]) decode(raw []byte) (*apply.Object[T], error) {
	object, err := apply.Decode[T](raw)
	if err == nil {
		object.TypeMeta = k.typeMeta()
	}
	return object, err
}

func (k *Kind[T]) typeMeta() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: k.syncer.Resource.GroupVersion().String(), Kind: k.query.Kind}
}

func (k *Kind[T]) changed(before, after *apply.Object[T]) {
	if after == nil {
		after = before
	}
	if component, ours := strings.CutSuffix(after.Name, k.suffix); ours {
		k.group.report(component)
	}
}

func (k *Kind[T]) kind() string { return k.query.Kind }

func (k *Kind[T]) run(ctx context.Context) { k.mirror.Run(ctx) }

func (k *Kind[T]) problem() error { return k.explain(k.mirror.Health()) }

func (k *Kind[T]) explain(err error) error {
	switch resource := k.syncer.Resource.GroupResource(); {
	case err == nil:
		return nil
	case errors.Is(err, watch.ErrNotInstalled):
		return fmt.Errorf("the CRD %s is %w", resource, watch.ErrNotInstalled)
	default:
		return fmt.Errorf("cannot read %s: %w", resource, err)
	}
}

func (k *Kind[T]) mark(ctx context.Context, object plan.Object, changes map[string]*string) error {
	if _, err := k.syncer.Annotate(ctx, metaOf(object), changes); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

func (k *Kind[T]) event(object *apply.Object[T], kind, reason, message string) {
	k.group.config.Events.Event(delivery.Reference(Identify(object)), kind, reason, message)
}

func metaOf(object plan.Object) *metav1.ObjectMeta {
	return &metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name, UID: object.UID, ResourceVersion: object.ResourceVersion}
}
