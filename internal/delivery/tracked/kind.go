package tracked

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// How often and how long Delete polls for the watch to show the deletion.
const (
	deletionPoll    = 2 * time.Millisecond
	deletionTimeout = 2 * time.Second
)

// Kind watches and writes the objects of one kind. Each component has at most one.
type Kind[T any] struct {
	group   *Group
	query   watch.Query
	suffix  string
	cache   *watch.Cache[*apply.Object[T]]
	applier apply.Applier[T]
	// aliases are the other suffixes under which this kind's watch cache is used.
	aliases []string

	// applied holds the components whose object we have applied and not deleted. Creating one again is a drift repair.
	applied sync.Map
}

// Add adds a kind to a group. An object's name is its component's, followed by the suffix.
func Add[T any](group *Group, query watch.Query, suffix string) *Kind[T] {
	query.Namespace = group.config.Namespace
	k := &Kind[T]{group: group, query: query, suffix: suffix}
	k.cache = watch.New(group.config.Client, watch.Config[*apply.Object[T]]{
		Query: query, Decode: k.decode, OnChange: k.changed, OnHealth: group.reportHealth,
	})
	k.applier = apply.Applier[T]{
		Client:   group.config.Client.Kube,
		Resource: schema.GroupVersionResource{Group: query.Group, Version: query.Version, Resource: query.Resource},
		Observe:  k.cache.Observe,
	}
	group.kinds = append(group.kinds, k)
	return k
}

// WithSuffix returns a Kind that shares this one's watch, for a component's second object of the same kind. Call it
// before Watch.
func (k *Kind[T]) WithSuffix(suffix string) *Kind[T] {
	k.aliases = append(k.aliases, suffix)
	return &Kind[T]{group: k.group, query: k.query, suffix: suffix, cache: k.cache, applier: k.applier}
}

// Get returns a component's object from the watch cache, or nil.
func (k *Kind[T]) Get(name string) *apply.Object[T] {
	object, _ := k.cache.Get(k.query.Namespace, name+k.suffix)
	return object
}

// All returns every object in the watch cache, in no order.
func (k *Kind[T]) All() []*apply.Object[T] {
	return k.cache.All()
}

// Set changes the field at a JSON pointer, unless the object has changed. It returns the new version.
func (k *Kind[T]) Set(
	ctx context.Context, object component.Object, path string, value json.RawMessage,
) (component.Object, error) {
	written, err := k.applier.Overwrite(ctx, metaOf(object), path, value)
	if err != nil {
		return component.Object{}, err
	}
	return Identify(written), nil
}

// List reads the objects from the API server, by component.
func (k *Kind[T]) List(ctx context.Context) (map[string]*apply.Object[T], error) {
	objects, err := k.ListAll(ctx)
	return k.ByComponent(objects), err
}

// ListAll reads the objects from the API server, whatever their suffix.
func (k *Kind[T]) ListAll(ctx context.Context) ([]*apply.Object[T], error) {
	objects, err := watch.List(ctx, k.group.config.Client, k.query, k.decode)
	return objects, k.explain(err)
}

// ByComponent returns the objects that have this kind's suffix, by component.
func (k *Kind[T]) ByComponent(objects []*apply.Object[T]) map[string]*apply.Object[T] {
	byComponent := make(map[string]*apply.Object[T], len(objects))
	for _, object := range objects {
		if name, ours := strings.CutSuffix(object.Name, k.suffix); ours {
			byComponent[name] = object
		}
	}
	return byComponent
}

// Delete deletes an object of the component, unless it has changed since the caller saw it.
func (k *Kind[T]) Delete(ctx context.Context, name string, object component.Object) error {
	if err := k.applier.Delete(ctx, metaOf(object)); err != nil {
		return err
	}
	k.applied.Delete(name)
	// Wait for the watch to show the deletion. Until then the object would look as if it still had to be collected.
	_ = wait.PollUntilContextTimeout(ctx, deletionPoll, deletionTimeout, true, func(context.Context) (bool, error) {
		cached := k.Get(name)
		return cached == nil || cached.UID != object.UID || cached.DeletionTimestamp != nil, nil
	})
	k.group.report(name)
	return nil
}

// Discard deletes the component's cached object, if it is ours and not paused.
func (k *Kind[T]) Discard(ctx context.Context, name string) error {
	object := k.Get(name)
	if object == nil || object.DeletionTimestamp != nil || apply.ManagerOf(object) != v1alpha1.Manager ||
		v1alpha1.Paused(object.Annotations) {
		return nil
	}
	return k.Delete(ctx, name, Identify(object))
}

// decode also sets the kind, which the items of a built-in kind's list leave out.
func (k *Kind[T]) decode(raw []byte) (*apply.Object[T], error) {
	object, err := apply.Decode[T](raw)
	if err == nil {
		object.TypeMeta = k.typeMeta()
	}
	return object, err
}

func (k *Kind[T]) typeMeta() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: k.applier.Resource.GroupVersion().String(), Kind: k.query.Kind}
}

func (k *Kind[T]) changed(before, after *apply.Object[T]) {
	for _, suffix := range append([]string{k.suffix}, k.aliases...) {
		if name, ours := strings.CutSuffix(cmp.Or(after, before).Name, suffix); ours {
			k.group.report(name)
		}
	}
}

func (k *Kind[T]) kind() string { return k.query.Kind }

func (k *Kind[T]) run(ctx context.Context) { k.cache.Run(ctx) }

func (k *Kind[T]) problem() error { return k.explain(k.cache.Health()) }

func (k *Kind[T]) explain(err error) error {
	switch resource := k.applier.Resource.GroupResource(); {
	case err == nil:
		return nil
	case errors.Is(err, watch.ErrNotInstalled):
		return fmt.Errorf("the CRD %s is %w", resource, watch.ErrNotInstalled)
	default:
		return fmt.Errorf("cannot read %s: %w", resource, err)
	}
}

func (k *Kind[T]) annotate(ctx context.Context, object component.Object, changes map[string]*string) error {
	_, err := k.applier.Annotate(ctx, metaOf(object), changes)
	return client.IgnoreNotFound(err)
}

func metaOf(o component.Object) *metav1.ObjectMeta {
	return &metav1.ObjectMeta{Namespace: o.Namespace, Name: o.Name, UID: o.UID, ResourceVersion: o.ResourceVersion}
}
