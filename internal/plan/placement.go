package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// moves reports whether the spec asks for another namespace or Helm release name than the component runs with. Every
// back end would uninstall it first, so that is never done in place.
func moves(observed *component.Observed, wanted component.Spec) bool {
	return observed != nil && !observed.Terminating && isElsewhere(observed, wanted)
}

// wantsElsewhere reports whether the reference asks for another place than the component has, even while that is being
// removed. Otherwise the reference would call off the removal that makes way for it.
func (f *facts) wantsElsewhere(ref *componentRef) bool {
	observed := f.observed[ref.Object]
	return !f.oldSchema && observed != nil && isElsewhere(observed, ref.Spec)
}

func isElsewhere(observed *component.Observed, wanted component.Spec) bool {
	own := observed.Object.Namespace
	movesNamespace := (wanted.Namespace != "" || observed.Spec.Namespace != "") &&
		cmp.Or(wanted.Namespace, own) != cmp.Or(observed.HelmNamespace, own)
	movesName := (wanted.ReleaseName != "" || observed.Spec.ReleaseName != "") &&
		cmp.Or(wanted.ReleaseName, observed.Name) != observed.HelmRelease
	return movesNamespace || movesName
}

// moveConflict returns a problem if the reference asks to move a component that runs.
func (f *facts) moveConflict(ref *componentRef) message.Problem {
	observed := f.observed[ref.Object]
	if f.oldSchema || !moves(observed, ref.Spec) {
		return message.Problem{}
	}
	return message.New(v1alpha1.ReasonMoveRefused, fmt.Sprintf(
		"it runs as Helm release %s in namespace %s, and moving it would uninstall it first; "+
			"list it under a new name with `chart: %s` to start the new one before the old one goes",
		observed.HelmRelease, cmp.Or(observed.HelmNamespace, observed.Object.Namespace), ref.Spec.Chart))
}

// helmReleaseConflict returns a problem if a singleton asks for the Helm release of another component that is
// still needed. Once it is not, the singleton takes that Helm release over in place.
func (v View) helmReleaseConflict(object string, wanted component.Spec) message.Problem {
	if wanted.Singleton == "" || v.observed[object] != nil {
		return message.Problem{}
	}
	name := cmp.Or(wanted.ReleaseName, object)
	for _, other := range v.runningAs(name, wanted.Namespace) {
		if v.neededBesides(other, object) {
			return message.New(v1alpha1.ReasonReferenceConflict, fmt.Sprintf(
				"Helm release %s belongs to the component %s; change every release that lists that to this singleton",
				name, other.Name))
		}
	}
	return message.Problem{}
}

// neededBesides reports whether a component is needed by anything but releases that now list the singleton instead.
// Only those have said which of its versions they tolerate.
func (v View) neededBesides(old *component.Observed, singleton string) bool {
	lacksSingleton := func(successor *componentRef) bool {
		return !slices.ContainsFunc(successor.release.refs, func(ref *componentRef) bool { return ref.Object == singleton })
	}
	return v.wanted(old.Name) || v.inDoubt() || slices.ContainsFunc(v.awaitedSuccessors(old, true), lacksSingleton) ||
		slices.ContainsFunc(v.reasonsToKeep(old), func(r keepReason) bool { return r.state != AwaitingSuccessor })
}

// runningAs returns our components that run the named Helm release in that namespace, sorted.
func (f *facts) runningAs(name, namespace string) (found []*component.Observed) {
	for _, key := range slices.Compact([]string{name, component.HelmKey("", namespace, name)}) {
		for _, object := range slices.Sorted(maps.Keys(f.observedByHelmRelease[key])) {
			if o := f.observed[object]; o.Ours() && component.HelmKey(o.Object.Namespace, namespace, name) == o.HelmKey() {
				found = append(found, o)
			}
		}
	}
	return found
}
