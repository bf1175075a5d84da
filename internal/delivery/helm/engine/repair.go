package engine

import (
	"context"

	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/delivery/helm/objects"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

// Repair makes one object of a deployed revision match its manifest. live is the object as last seen, or nil. It never
// waits, and writes nothing if nothing differs.
func (e *Engine) Repair(
	ctx context.Context, owner manifest.Owner, object manifest.Object, live *objects.Live,
) (apply.Outcome, error) {
	if live == nil && object.Expires {
		return apply.Gone, nil
	}
	info, err := e.locate(object, object.Version)
	if err != nil {
		return "", err
	}
	if object.Shared {
		owner.StampShared(contentOf(info))
	} else {
		owner.Stamp(contentOf(info))
	}
	result, err := (&run{Engine: e, ctx: ctx, owner: owner}).apply(info, object.Shared, live)
	return result.Outcome, err
}
