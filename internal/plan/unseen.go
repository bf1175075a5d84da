package plan

import (
	"fmt"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// This file keeps what runs from being changed while a wish for it may be out of sight.

// unseenClaim reports whether a release that the fleet lacks may ask for what
// runs. A change would lock it out: when it comes, the new source holds the component.
func (v View) unseenClaim(instance *Instance, wanted Source) bool {
	return v.doubts[SourceReleases] != "" && v.replaces(instance, wanted) || v.lostClaim(instance, wanted).Exists()
}

// lostClaim names a missing release whose clusters keep the instance as it is.
// A restore brings releases back one by one.
func (v View) lostClaim(instance *Instance, wanted Source) Problem {
	if instance == nil || instance.Paused || instance.Terminating {
		return Problem{}
	}
	for _, user := range instance.Marks.UsedBy {
		if v.releases[user] == nil && v.mayStillUse(user, true) && v.replaces(instance, wanted) {
			message := fmt.Sprintf("wants %s, but release %s, which does not exist and may still have clusters, holds it at %s; "+
				"restore that release, or take its name out of the %s's annotation %s",
				wanted, user, instance.Source, instance.Object.Kind, v1alpha1.AnnotationUsedBy)
			return Problem{v1alpha1.ReasonReferenceConflict, message}
		}
	}
	return Problem{}
}

// replaces reports whether to write the source would be more than to undo an edit.
func (f *Fleet) replaces(instance *Instance, wanted Source) bool {
	switch {
	case !instance.Ours():
		return false
	case instance.Applied == "" || f.oldSchema:
		return f.visible(instance.Source) != wanted && instance.Applied != wanted.Digest()
	}
	return instance.Applied != wanted.Digest()
}

// contested reports whether a release wants something else of an instance than it runs.
func (f *Fleet) contested(object string) bool {
	instance, sources := f.instances[object], f.listings[object]
	return instance != nil && (len(sources) > 1 || len(sources) == 1 && sources[instance.Source] == nil)
}

// valuesMayBeHidden reports whether a write could take away values that the
// releases still have, because an old CRD prunes them from what we read.
func (v View) valuesMayBeHidden(instance *Instance, wanted Source) bool {
	switch {
	case instance.Source.Values == "" || wanted.Values != "":
		return false
	case v.oldSchema:
		return true
	}
	// The CRD may be unreadable, or newer than our copy of the releases.
	for l := range v.listings[instance.Name][wanted] {
		if readInFull(l.release.Release) {
			return false
		}
	}
	return instance.Ours()
}

// readInFull is true of a Release that no old CRD has pruned: its status would have lost this field too.
func readInFull(release *v1alpha1.Release) bool {
	return release.Status.ObservedGeneration > 0
}
