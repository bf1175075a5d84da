package deploy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/use"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Singleton explains the version of a singleton.
type Singleton struct {
	// Ready is the version that is ready now, Applied the one that its object asks for, and LastReady the one that it
	// does not go back from. Each may be "".
	Ready, Applied, LastReady string
	// Requests has one for each release that is not dormant, the highest version first.
	Requests []SingletonRequest
}

// SingletonRequest is what one release asks of a singleton.
type SingletonRequest struct {
	Release, Version string
	// Used is true if the release holds back versions that it does not tolerate.
	Used bool
	// Counts is false if the release has no say in the version, as when it is an unused preview.
	Counts bool
	// Chosen is true for the request whose version and values should run. If none is, what runs is left as it is.
	Chosen bool
	// HeldBackBy are the used releases that do not tolerate what this one would install, the oldest first.
	HeldBackBy []string
	// Problem is what keeps the singleton from moving to this version, if anything does.
	message.Problem
}

// Singleton explains the named singleton. It returns false if the object name is not a singleton's.
func (v View) Singleton(object string) (Singleton, bool) {
	observed := v.Existing(object)
	if !v.IsSingleton(object) && (observed == nil || observed.Spec.Singleton == "") {
		return Singleton{}, false
	}
	s := v.singleton(object)
	explained, chosen := Singleton{LastReady: s.floor}, s.choose()
	if observed != nil {
		explained.Ready, explained.Applied = observed.ReadyVersion(), observed.Version()
	}
	for _, ref := range s.refs {
		if v.StandingOf(ref.Owner) == use.Dormant {
			continue
		}
		request := SingletonRequest{
			Release: ref.Release, Version: ref.Component.Version,
			Used: slices.Contains(s.used, ref), Counts: s.asks(ref), Chosen: ref == chosen,
		}
		if request.Problem = v.setAside(observed, ref.Spec); !request.Exists() && !s.isApplied(ref) {
			request.Problem = cmp.Or(v.MoveConflict(ref), s.objection(ref), v.obstacle(ref))
		}
		for _, holder := range s.heldBackBy(ref.Spec) {
			if request.Reason == v1alpha1.ReasonVersionConflict {
				request.HeldBackBy = append(request.HeldBackBy, holder.Release)
			}
		}
		explained.Requests = append(explained.Requests, request)
	}
	return explained, true
}

// Installed returns what runs under an object name. For a singleton that has no object yet, it returns the component
// whose Helm release the singleton will take over.
func (v View) Installed(object string) (component.Observed, bool) {
	if v.Existing(object) == nil && v.IsSingleton(object) {
		if predecessor := v.singleton(object).current; predecessor != nil {
			return *predecessor, true
		}
	}
	return v.Observed(object)
}

// RunningVersions returns every version of a singleton that may be running, the lowest first. There are two while an
// upgrade is under way or has failed half way, and none if nothing is installed.
func (v View) RunningVersions(object string) []string {
	installed, found := v.Installed(object)
	if !found {
		return nil
	}
	versions := []string{installed.ReadyVersion()}
	if versions[0] == "" {
		versions = []string{installed.GCState.ReadyVersion, installed.Version()}
	}
	asListed := func(ref *contents.ComponentRef) bool {
		return ref.Spec.Singleton == installed.Spec.Singleton && ref.Spec.Version == installed.Spec.Version
	}
	drifted := installed.Applied != "" && installed.Applied != installed.Spec.Digest()
	if drifted && !slices.ContainsFunc(v.RefsTo(object), asListed) {
		versions = append(versions, strings.TrimPrefix(installed.Spec.Version, "v")) // It may have been set by hand.
	}
	slices.SortFunc(versions, version.Compare)
	return slices.DeleteFunc(slices.Compact(versions), func(running string) bool { return running == "" })
}
