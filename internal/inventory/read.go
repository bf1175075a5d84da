package inventory

import (
	"context"
	"sync"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/mirror"
	"github.com/release-operator/release-operator/internal/plan"
)

// Read gathers the facts once, past every cache. It does not fail: what cannot
// be read is a doubt, or a delivery problem, of the fleet. Workloads are left out.
//
// Instances are read first and holders last, so that whatever needed an
// instance when it was read is still seen.
func Read(ctx context.Context, client *mirror.Client, settings Settings, backend delivery.Reader) *plan.Fleet {
	fleet := plan.NewFleet(settings.Policy)
	instances, err := backend.List(ctx)
	fleet.SetDeliveryProblem(textOf(err))
	for _, instance := range instances {
		fleet.PutInstance(instance)
	}
	if old, err := hasOldSchema(ctx, client); err == nil {
		fleet.SetOldSchema(old)
	}
	releaseFeed().list(ctx, client)(fleet)

	feeds := append(settings.holderFeeds(), batchFeed())
	outcomes := make([]func(*plan.Fleet), len(feeds))
	var reads sync.WaitGroup
	for i, holders := range feeds {
		reads.Go(func() { outcomes[i] = holders.list(ctx, client) })
	}
	reads.Wait()
	for _, addTo := range outcomes {
		addTo(fleet)
	}
	return fleet
}
