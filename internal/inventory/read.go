package inventory

import (
	"context"
	"sync"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
)

// Read gathers the facts once, past every cache. It does not fail: what cannot
// be read is a doubt, or a delivery problem, of the fleet. Workloads are left out.
//
// Components are read first and holders last, so that whatever needed an
// instance when it was read is still seen.
func Read(ctx context.Context, client *watch.Client, settings Settings, backend delivery.Reader) *plan.Fleet {
	return gather(ctx, client, settings, [][]reading{
		{componentsOf(backend)}, {readSchema}, {releaseFeed().list}, settings.holderReadings(),
	})
}

// ReadConcurrently is Read with everything asked for at once. It is for answering questions, never for deciding on a removal.
func ReadConcurrently(ctx context.Context, client *watch.Client, settings Settings, backend delivery.Reader) *plan.Fleet {
	return gather(ctx, client, settings, [][]reading{
		append([]reading{componentsOf(backend), readSchema, releaseFeed().list}, settings.holderReadings()...),
	})
}

// reading asks for something, and gives a function that adds the outcome to a fleet.
type reading func(context.Context, *watch.Client) func(*plan.Fleet)

// gather takes one stage after another, and the readings of a stage side by side.
func gather(ctx context.Context, client *watch.Client, settings Settings, stages [][]reading) *plan.Fleet {
	fleet := plan.NewFleet(settings.Policy)
	for _, stage := range stages {
		outcomes := make([]func(*plan.Fleet), len(stage))
		var reads sync.WaitGroup
		for i, read := range stage {
			reads.Go(func() { outcomes[i] = read(ctx, client) })
		}
		reads.Wait()
		for _, addTo := range outcomes {
			addTo(fleet)
		}
	}
	return fleet
}

func componentsOf(backend delivery.Reader) reading {
	return func(ctx context.Context, _ *watch.Client) func(*plan.Fleet) {
		components, err := backend.List(ctx)
		return func(fleet *plan.Fleet) {
			fleet.SetDeliveryProblem(textOf(err))
			for _, observed := range components {
				fleet.PutObserved(observed)
			}
		}
	}
}

func readSchema(ctx context.Context, client *watch.Client) func(*plan.Fleet) {
	old, err := hasOldSchema(ctx, client)
	return func(fleet *plan.Fleet) { fleet.SetOldSchema(old && err == nil) }
}

func (s Settings) holderReadings() []reading {
	var readings []reading
	for _, holders := range append(s.holderFeeds(), batchFeed()) {
		readings = append(readings, holders.list)
	}
	return readings
}
