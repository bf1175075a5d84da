package release

import (
	"context"

	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// writeBooleans writes the status under an old CRD, which prunes all but ready and inUse. A new release is written even
// if both are false, because absent and false decode alike.
func (h *Status) writeBooleans(
	ctx context.Context, release *v1alpha1.Release, status v1alpha1.ReleaseStatus, isNew bool,
) error {
	changed := isNew || release.Status.Ready != status.Ready || release.Status.InUse != status.InUse
	if changed {
		if err := h.Writer.WriteStatus(ctx, release,
			v1alpha1.ReleaseStatus{Ready: status.Ready, InUse: status.InUse}); err != nil {
			return microerror.Mask(err)
		}
	}
	// After a restart there is nothing to compare with, and repeating old news would be noise.
	if before, known := h.remember(release.Name, status); known {
		h.announce(release, before, status)
	} else if changed {
		h.announce(release, release.Status, status)
	}
	return nil
}

func (h *Status) remember(name string, status v1alpha1.ReleaseStatus) (v1alpha1.ReleaseStatus, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.unstored == nil {
		h.unstored = map[string]v1alpha1.ReleaseStatus{}
	}
	before, known := h.unstored[name]
	h.unstored[name] = status
	return before, known
}
