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

// Optional reads the metadata of a kind that a back end never writes and can do without. While the kind's CRD or the
// permission to read it is missing, it has no objects and delivery goes on.
type Optional struct {
	group   *Group
	query   watch.Query
	cache   *watch.Cache[*Metadata]
	affects func(*Metadata) []string
}

// AddOptional adds an optional kind to a group. affects names the components to report when an object changes.
func AddOptional(group *Group, query watch.Query, affects func(*Metadata) []string) *Optional {
	query.MetadataOnly = true
	o := &Optional{group: group, query: query, affects: affects}
	o.cache = watch.New(group.config.Client, watch.Config[*Metadata]{
		Query: query, Decode: watch.JSON[Metadata], OnChange: o.changed, OnHealth: o.healthChanged,
	})
	group.kinds = append(group.kinds, o)
	return o
}

// Get returns an object from the watch cache, or nil.
func (o *Optional) Get(namespace, name string) *Metadata {
	if o.Forbidden() {
		return nil // What the cache last saw would never change again.
	}
	object, _ := o.cache.Get(namespace, name)
	return object
}

// Forbidden reports whether the watch lacks a permission.
func (o *Optional) Forbidden() bool {
	return apierrors.IsForbidden(o.cache.Health())
}

// List reads the objects from the API server. A missing CRD or permission is no error.
func (o *Optional) List(ctx context.Context) ([]*Metadata, error) {
	objects, err := watch.List(ctx, o.group.config.Client, o.query, watch.JSON[Metadata])
	switch {
	case errors.Is(err, watch.ErrNotInstalled) || apierrors.IsForbidden(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", o.query, err)
	}
	return objects, nil
}

func (o *Optional) changed(before, after *Metadata) {
	for _, name := range o.affects(cmp.Or(after, before)) {
		o.group.report(name)
	}
}

func (o *Optional) healthChanged(health error) {
	for _, object := range o.cache.All() {
		o.changed(nil, object) // Get may now hide it, or show it again.
	}
	o.group.reportHealth(health)
}

func (o *Optional) kind() string { return o.query.Kind }

func (o *Optional) run(ctx context.Context) { o.cache.Run(ctx) }

// problem only delays the start until the first list has succeeded or failed.
func (o *Optional) problem() error {
	if health := o.cache.Health(); errors.Is(health, watch.ErrNotSynced) {
		return health
	}
	return nil
}

// annotate stores nothing, since the objects are not ours.
func (o *Optional) annotate(context.Context, component.Object, map[string]*string) error { return nil }
