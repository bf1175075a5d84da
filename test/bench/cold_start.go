package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/internal/dev/standin"
)

const realClusters = 200

// afterStart is more to measure while the operator still runs on its converged fleet.
type afterStart func(context.Context, *operator, fleet) error

// coldStart starts the operator on a cluster that holds the fleet and nothing else.
func (b *bench) coldStart(ctx context.Context, f fleet, then afterStart) (spent cost, err error) {
	b.say("Loading %s", f)
	err = b.onStage(ctx, nil, func(ctx context.Context, s *stage) error {
		s.runStandIns(ctx, standin.AppOperator, standin.ConfigController)
		if err := s.load(ctx, f); err != nil {
			return microerror.Mask(err)
		}
		// The first look fills the benchmark's cache, which is no part of the measurement.
		if _, err := s.unconverged(ctx); err != nil {
			return microerror.Mask(err)
		}
		b.say("Measuring a cold start")
		o, err := s.startOperator(b.command)
		if err != nil {
			return microerror.Mask(err)
		}
		defer o.stop()
		if spent, err = o.costUntil(ctx, func() (string, error) { return s.unconverged(ctx) }); err != nil {
			b.record("Cold start, "+f.String()+", unfinished", spent)
			return microerror.Mask(err)
		}
		b.record("Cold start, "+f.String(), spent)
		if then == nil {
			return nil
		}
		return then(ctx, o, f)
	})
	return spent, err
}

func (b *bench) realFleet(ctx context.Context) error {
	if b.data == "" {
		b.say("Skipping the real releases: give their folder in -data or RELEASE_OPERATOR_DATA")
		return nil
	}
	f, err := readFleet(filepath.Join(b.data, "releases", "aws"), realClusters)
	if err != nil {
		return microerror.Mask(err)
	}
	floor, err := b.floor(ctx, f)
	if err != nil {
		return microerror.Mask(err)
	}
	spent, err := b.coldStart(ctx, f, nil)
	if err != nil {
		return microerror.Mask(err)
	}
	b.judge("Real releases: within 2x the floor's time", spent.time <= 2*floor.time, "%.1fx", ratio(spent.time, floor.time))
	b.judge("Real releases: at most 1 CPU second", spent.cpu <= time.Second, "%s", seconds(spent.cpu))
	return nil
}

func (b *bench) largeFleet(ctx context.Context) error {
	f := generateFleet(b.releases, b.clusters)
	spent, err := b.coldStart(ctx, f, b.steadyState)
	if err != nil || !b.wants("large") {
		return microerror.Mask(err)
	}
	floor, err := b.floor(ctx, f)
	if err != nil {
		return microerror.Mask(err)
	}
	requests, unavoidable := len(spent.requests), len(floor.requests)
	b.judge("Large fleet: at most 2x the floor's requests", requests <= 2*unavoidable, "%.2fx", ratio(requests, unavoidable))
	b.judge("Large fleet: under 150 MiB", spent.peak < 150*mebibyte, "%d MiB", spent.peak/mebibyte)

	tenth, err := b.coldStart(ctx, generateFleet(b.releases/10, b.clusters/10), nil)
	if err != nil {
		return microerror.Mask(err)
	}
	b.judge("Large fleet: CPU at most 12x that of a tenth the size", spent.cpu <= 12*tenth.cpu, "%.1fx", ratio(spent.cpu, tenth.cpu))
	return nil
}
