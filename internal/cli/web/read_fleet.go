package web

import (
	"context"

	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/internal/cli/connect"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
)

// ReadFleet calls ask with the fleet to show. If that is only the last known state, problem says why the API server does
// not answer.
type ReadFleet func(ask func(view plan.View, problem string))

// NewReader gives a command that watches the same fleet that the page would show, until ctx ends.
func NewReader(ctx context.Context, cache *inventory.Cache, target *connect.Target) (ReadFleet, error) {
	ping, err := newPing(target.REST)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	fleet := newSource(ctx, cache, ping)
	return func(ask func(plan.View, string)) {
		if lastKnown, problem := fleet.contact(); problem != "" {
			ask(lastKnown, problem)
		} else {
			fleet.read(func(view plan.View) { ask(view, "") })
		}
	}, nil
}
