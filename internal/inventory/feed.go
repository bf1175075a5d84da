package inventory

import (
	"context"
	"errors"

	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
)

// object is what a feed decodes: always a pointer, so that nil means none.
type object interface {
	comparable
	watch.Object
}

// feed says how one kind gets into a Fleet, for a single read and for a watch alike.
type feed[T object] struct {
	name   string
	query  watch.Query
	decode watch.Decoder[T]
	put    func(*plan.Fleet, T) plan.Touched
	drop   func(*plan.Fleet, T) plan.Touched
	// essential makes a missing CRD a doubt, where otherwise it means that there are no objects.
	essential  bool
	beforeList func(context.Context)
	// missing is optional, and is told whether the CRD is missing.
	missing func(*plan.Fleet, bool) plan.Touched
}

// anyFeed is a feed of whichever kind.
type anyFeed interface {
	source() string
	// list reads the kind, and gives a function that adds the outcome to a fleet.
	list(ctx context.Context, client *watch.Client) func(*plan.Fleet)
	follow(client *watch.Client, cache *Cache) follower
}

type follower interface {
	Run(ctx context.Context)
	Settled() <-chan struct{}
}

func (f feed[T]) source() string { return f.name }

func (f feed[T]) list(ctx context.Context, client *watch.Client) func(*plan.Fleet) {
	objects, err := watch.List(ctx, client, f.query, f.decode)
	return func(fleet *plan.Fleet) {
		f.noteHealth(fleet, err)
		for _, object := range objects {
			f.put(fleet, object)
		}
	}
}

func (f feed[T]) follow(client *watch.Client, cache *Cache) follower {
	return f.cache(client, cache)
}

func (f feed[T]) cache(client *watch.Client, cache *Cache) *watch.Cache[T] {
	report := func(health error) {
		cache.Update(func(fleet *plan.Fleet) plan.Touched { return f.noteHealth(fleet, health) })
	}
	report(watch.ErrNotSynced)
	return watch.New(client, watch.Config[T]{
		Query:      f.query,
		Decode:     f.decode,
		BeforeList: f.beforeList,
		OnHealth:   report,
		OnChange: func(before, after T) {
			cache.Update(func(fleet *plan.Fleet) plan.Touched {
				var none T
				if after == none {
					return f.drop(fleet, before)
				}
				return f.put(fleet, after)
			})
		},
	})
}

func (f feed[T]) noteHealth(fleet *plan.Fleet, health error) plan.Touched {
	touched := fleet.SetDoubt(f.name, f.doubt(health))
	if f.missing != nil {
		touched.Merge(f.missing(fleet, errors.Is(health, watch.ErrNotInstalled)))
	}
	return touched
}

func (f feed[T]) doubt(health error) string {
	if errors.Is(health, watch.ErrNotInstalled) && !f.essential {
		return ""
	}
	return textOf(health)
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
