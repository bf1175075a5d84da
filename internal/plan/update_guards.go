package plan

import (
	"fmt"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// These guards block updates to a running component when a Release that lists it may be missing from the cache, as
// during a restore.

// mayHaveMissingRelease reports whether a Release that the fleet lacks may ask for the spec that runs. An update would
// then be permanent, because what runs wins the conflict when that Release comes back.
func (v View) mayHaveMissingRelease(observed *component.Observed, wanted component.Spec) bool {
	return v.doubts[SourceReleases] != "" && v.replaces(observed, wanted) ||
		v.missingReleaseConflict(observed, wanted).Exists()
}

// missingReleaseConflict returns a conflict if the clusters of a missing release may need the component as it is. A
// restore brings releases back one by one.
func (v View) missingReleaseConflict(observed *component.Observed, wanted component.Spec) message.Problem {
	if observed == nil || observed.Paused || observed.Terminating {
		return message.Problem{}
	}
	for _, user := range observed.GCState.UsedBy {
		if v.releases[user] == nil && v.staysInUsedBy(user, true) && v.replaces(observed, wanted) {
			running := observed.Spec.String()
			if v.visible(observed.Spec).Values != wanted.Values {
				running += " with other values" // Only their digest is known.
			}
			text := fmt.Sprintf("wants %s, but release %s, which does not exist and may still have clusters, holds it at %s; "+
				"restore that release, or take its name out of the %s's annotation %s",
				wanted, user, running, observed.Object.Kind, v1alpha1.AnnotationUsedBy)
			return message.New(v1alpha1.ReasonReferenceConflict, text)
		}
	}
	return message.Problem{}
}

// replaces reports whether writing the spec would change what we last applied, and not only undo drift.
func (f *facts) replaces(observed *component.Observed, wanted component.Spec) bool {
	switch {
	case !observed.Ours():
		return false
	case observed.Applied == "" || f.oldSchema:
		return f.visible(observed.Spec) != wanted && observed.Applied != wanted.Digest()
	}
	return observed.Applied != wanted.Digest()
}

// contested reports whether some release asks for another spec than the one that runs.
func (f *facts) contested(object string) bool {
	observed, specs := f.observed[object], f.refs[object]
	return observed != nil && (len(specs) > 1 || len(specs) == 1 && specs[observed.Spec] == nil)
}

// valuesMayBeHidden reports whether a write could take away values or options that the
// releases still have, because an old CRD prunes them from what we read.
func (v View) valuesMayBeHidden(observed *component.Observed, wanted component.Spec) bool {
	none := component.Options{}
	losesValues := observed.Spec.Values != "" && wanted.Values == ""
	losesOptions := observed.Spec.Options != none && wanted.Options == none
	switch {
	case !losesValues && !losesOptions:
		return false
	case v.oldSchema:
		return true
	}
	// The CRD may be unreadable, or newer than our copy of the releases.
	for ref := range v.refs[observed.Name][wanted] {
		if readInFull(ref.release.Release) {
			return false
		}
	}
	return observed.Ours()
}

// readInFull reports whether a Release is known to be unpruned. An old CRD would have pruned this status field too.
func readInFull(release *v1alpha1.Release) bool {
	return release.Status.ObservedGeneration > 0
}

// mayBePrunedSingleton reports whether an old CRD may hide that the reference is to a singleton that runs already.
func (f *facts) mayBePrunedSingleton(ref *componentRef) bool {
	listed := ref.Component
	listed.Singleton = true
	return f.oldSchema && f.observed[component.ObjectNameOf(listed)] != nil
}
