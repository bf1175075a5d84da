package inventory

import (
	"context"
	"sync"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/kube/watch"
)

// deliveryFollower runs a back end's watch, which is settled once it says whether it can read.
type deliveryFollower struct {
	*Cache
	run     func(context.Context)
	settled chan struct{}
	settle  func()
}

func newDeliveryFollower(cache *Cache) *deliveryFollower {
	settled := make(chan struct{})
	return &deliveryFollower{Cache: cache, settled: settled, settle: sync.OnceFunc(func() { close(settled) })}
}

func followComponents(cache *Cache, follow func(context.Context, delivery.Observer)) follower {
	cache.SetDeliveryProblem(watch.ErrNotSynced)
	f := newDeliveryFollower(cache)
	f.run = func(ctx context.Context) { follow(ctx, f) }
	return f
}

func followWorkloads(cache *Cache, follow func(context.Context, delivery.WorkloadObserver)) follower {
	cache.SetWorkloadProblem(watch.ErrNotSynced)
	f := newDeliveryFollower(cache)
	f.run = func(ctx context.Context) { follow(ctx, f) }
	return f
}

func (f *deliveryFollower) Run(ctx context.Context)  { f.run(ctx) }
func (f *deliveryFollower) Settled() <-chan struct{} { return f.settled }

func (f *deliveryFollower) SetDeliveryProblem(cause error) {
	f.Cache.SetDeliveryProblem(cause)
	f.settle()
}

func (f *deliveryFollower) SetWorkloadProblem(cause error) {
	f.Cache.SetWorkloadProblem(cause)
	f.settle()
}
