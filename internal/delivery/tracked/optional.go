package tracked

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Metadata is an object without its spec and status.
type Metadata = metav1.PartialObjectMetadata

// pointer is a pointer to a decoded object.
type pointer interface {
	watch.Object
	comparable
}

// Optional reads a kind that a back end never writes and can do without. While the kind's CRD or the permission to read
// it is missing, it has no objects and delivery goes on.
type Optional[T pointer] struct {
	group   *Group
	query   watch.Query
	decode  watch.Decoder[T]
	cache   *watch.Cache[T]
	affects func(T) []string
}

// AddOptional adds an optional kind to a group. affects names the components to report when an object changes.
func AddOptional[T pointer](
	group *Group, query watch.Query, decode watch.Decoder[T], affects func(T) []string,
) *Optional[T] {
	o := &Optional[T]{group: group, query: query, decode: decode, affects: affects}
	o.cache = watch.New(group.config.Client, watch.Config[T]{
		Query: query, Decode: decode, OnChange: o.changed, OnHealth: o.healthChanged,
	})
	group.kinds = append(group.kinds, o)
	return o
}

// Get returns an object from the watch cache, or nil.
func (o *Optional[T]) Get(namespace, name string) (object T) {
	if o.Forbidden() {
		return object // What the cache last saw would never change again.
	}
	object, _ = o.cache.Get(namespace, name)
	return object
}

// Forbidden reports whether the watch lacks a permission.
func (o *Optional[T]) Forbidden() bool {
	return apierrors.IsForbidden(o.cache.Health())
}

// List reads the objects from the API server. A missing CRD or permission is no error.
func (o *Optional[T]) List(ctx context.Context) ([]T, error) {
	objects, err := watch.List(ctx, o.group.config.Client, o.query, o.decode)
	switch {
	case errors.Is(err, watch.ErrNotInstalled) || apierrors.IsForbidden(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", o.query, err)
	}
	return objects, nil
}

func (o *Optional[T]) changed(before, after T) {
	for _, name := range o.affects(cmp.Or(after, before)) {
		o.group.report(name)
	}
}

func (o *Optional[T]) healthChanged(health error) {
	for _, object := range o.cache.All() {
		o.changed(object, object) // Get may now hide it, or show it again.
	}
	o.group.reportHealth(health)
}

func (o *Optional[T]) kind() string { return o.query.Kind }

func (o *Optional[T]) run(ctx context.Context) { o.cache.Run(ctx) }

// problem only delays the start until the first list has succeeded or failed.
func (o *Optional[T]) problem() error {
	if health := o.cache.Health(); errors.Is(health, watch.ErrNotSynced) {
		return health
	}
	return nil
}

// annotate stores nothing, since the objects are not ours.
func (o *Optional[T]) annotate(context.Context, component.Object, map[string]*string) error {
	return nil
}
