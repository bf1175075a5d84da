package deploy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/use"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// A Helm release is handed over from one back end to another, and from a side-by-side component to a singleton.

// asItRuns returns what the back end takes a component over with. That is what the previous one was last given, whoever
// needs it and whatever the releases now ask for, so that the handover is neither an upgrade nor a removal.
func (v View) asItRuns(observed *component.Observed) component.Desired {
	desired := component.Desired{
		Name: observed.Name, Spec: observed.Spec, Inherited: observed.HandTo(observed.Name), Adopted: observed.Adopted,
		DependsOn: observed.DependsOn, UsedBy: v.UsedBy(observed), ReadyVersion: observed.GCState.ReadyVersion,
	}
	desired.Spec.Values = "" // Values that no release or revision has any more are inherited.
	if ref := v.Listing(observed, observed.Applied); ref != nil {
		desired.Spec, desired.Values = ref.Spec, component.ValuesOf(ref.Component)
	}
	return desired
}

// inheritance returns what a component has inherited, or will when it is created.
func (v View) inheritance(object string, wanted component.Spec) component.Inheritance {
	if observed := v.Existing(object); observed != nil {
		return observed.Inherited
	}
	if old := v.predecessor(object, wanted); old != nil {
		return old.HandTo(object)
	}
	return component.Inheritance{}
}

// predecessor returns the component whose Helm release a singleton that does not exist yet takes over, or nil. Unless
// releaseName says which, it is a side-by-side version of itself: the highest that is no higher than releases ask for.
func (v View) predecessor(object string, wanted component.Spec) *component.Observed {
	if wanted.Singleton == "" || v.Existing(object) != nil {
		return nil
	}
	found := v.RunningAs(cmp.Or(wanted.ReleaseName, object), wanted.Namespace)
	if len(found) == 0 && wanted.ReleaseName == "" {
		found = slices.DeleteFunc(v.VersionsOf(wanted.ComponentName()), func(old *component.Observed) bool {
			return old.Spec.Chart != wanted.Chart || old.Terminating || old.IsElsewhere(wanted)
		})
	}
	if len(found) == 0 {
		return nil
	}
	reached := func(old *component.Observed) bool {
		for spec := range v.SpecsOf(object) {
			if !version.IsHigher(old.Spec.Version, spec.Version) {
				return true
			}
		}
		return false
	}
	return slices.MaxFunc(found, func(a, b *component.Observed) int {
		return cmp.Or(index.CompareBools(reached(a), reached(b)), version.Compare(a.Version(), b.Version()))
	})
}

// Heir returns the singleton that a live release lists and that is to take over the component's Helm release, or "".
func (v View) Heir(observed *component.Observed) string {
	for _, ref := range v.SingletonsFor(observed) {
		old := v.predecessor(ref.Object, ref.Spec)
		if old != nil && old.Name == observed.Name && v.StandingOf(ref.Owner) == use.Live {
			return ref.Object
		}
	}
	return ""
}

// beingTakenOver reports whether a singleton is now taking the component over. A repair would undo that.
func (v View) beingTakenOver(observed *component.Observed) bool {
	if heir := v.Heir(observed); heir != "" {
		_, begun := v.Desired(heir)
		return begun
	}
	return false
}

// helmReleaseConflict returns a problem if a singleton asks for the Helm release of another component that is
// still needed. Once it is not, the singleton takes that Helm release over in place.
func (v View) helmReleaseConflict(object string, wanted component.Spec) message.Problem {
	old := v.predecessor(object, wanted)
	if old == nil {
		return message.Problem{}
	}
	text := fmt.Sprintf("Helm release %s belongs to the component %s", old.HelmRelease, old.Name)
	switch {
	case old.PreviousBackend != "":
		return message.New(v1alpha1.ReasonReferenceConflict, text+", which the "+old.PreviousBackend+" back end still has")
	case !v.neededBesides(old, object):
		return message.Problem{}
	}
	text += "; change every release that lists that to this singleton"
	if wanted.ReleaseName == "" && old.HelmRelease != object {
		text += ", or set `releaseName: " + object + "` to run both"
	}
	return cmp.Or(v.classInUse(old), message.New(v1alpha1.ReasonReferenceConflict, text))
}

// neededBesides reports whether a component is needed by anything but the clusters of releases that now list the
// singleton instead. Only those have said which of its versions they tolerate.
func (v View) neededBesides(old *component.Observed, singleton string) bool {
	return v.Wanted(old.Name) || v.InDoubt() || slices.ContainsFunc(v.Keeps(old), func(keep fleet.Hold) bool {
		edited := keep.Reason == use.KeepAwaitingSuccessor || keep.Reason == use.KeepDropped
		return !edited || v.Parsed(keep.Release) == nil || v.Parsed(keep.Release).RefTo(singleton) == nil
	})
}
