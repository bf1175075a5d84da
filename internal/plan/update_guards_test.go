package plan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
)

const sharedObject = "api-1.0.0"

func writes(fleet *plan.Fleet) bool {
	_, wanted := fleet.At(noon).Desired(sharedObject)
	return wanted
}

func appliedAt(reference string, usedBy ...string) component.Observed {
	observed := readyComponent(sharedObject, "api@"+reference)
	observed.Applied, observed.GCState.UsedBy = observed.Spec.Digest(), usedBy
	return observed
}

func TestARestoreKeepsWhatTheClustersOfALaterReleaseRun(t *testing.T) {
	fleet := fleetOf(activeRelease("v1.0.0", "api@1.0.0=old"))
	fleet.PutObserved(appliedAt("new", "v2.0.0"))
	fleet.PutCluster(clusterOn("prod", "2.0.0"))
	status := fleet.At(noon).ComponentStatuses("v1.0.0")[0]
	if writes(fleet) || status.Reason != v1alpha1.ReasonReferenceConflict ||
		!strings.Contains(status.Message, "release v2.0.0") {
		t.Errorf("before v2.0.0 is back: written %t, with %+v", writes(fleet), status)
	}

	touched := fleet.DropCluster(clusterOn("prod", "").Ref)
	if !writes(fleet) || !slices.Contains(touched[plan.KindComponent], sharedObject) ||
		!slices.Contains(touched[plan.KindRelease], "v1.0.0") {
		t.Errorf("once its cluster is gone: written %t, woken %+v", writes(fleet), touched)
	}
	fleet.SetDoubt("clusters", "forbidden")
	if writes(fleet) {
		t.Error("it is changed although the lost release may have clusters")
	}
}

func TestALostReleaseStopsNoRepair(t *testing.T) {
	fleet := fleetOf(activeRelease("v1.0.0", "api@1.0.0=old"))
	edited := appliedAt("old", "v2.0.0")
	edited.Spec.Version = "by-hand"
	fleet.PutObserved(edited)
	fleet.PutCluster(clusterOn("prod", "2.0.0"))
	if !writes(fleet) {
		t.Error("the edit stays")
	}
}

func TestAPartOfTheReleasesChangesNothingThatRuns(t *testing.T) {
	fleet := fleetOf(activeRelease("v1.0.0", "api@1.0.0=old"))
	fleet.PutObserved(appliedAt("new"))
	fleet.SetDoubt(plan.SourceReleases, "not yet synced")
	if writes(fleet) {
		t.Error("it is changed before the release that holds it can be seen")
	}
	fleet.SetDoubt(plan.SourceReleases, "")
	if !writes(fleet) {
		t.Error("it is not changed once all releases are known")
	}
}

func TestOnlyAReleaseReadInFullTakesValuesAway(t *testing.T) {
	pruned := activeRelease("v1.0.0", "api@1.0.0")
	fleet := fleetOf(pruned)
	observed := readyComponent(sharedObject, "api@1.0.0")
	observed.Spec.Values = component.ValuesDigest([]byte(`{"replicas":2}`))
	fleet.PutObserved(observed)
	fleet.SetOldSchema(true)
	if writes(fleet) {
		t.Error("the values go under an old CRD")
	}
	fleet.SetOldSchema(false)
	if writes(fleet) {
		t.Error("the values go before the release is read through the new CRD")
	}

	whole := pruned.DeepCopy()
	whole.Status.ObservedGeneration = 1
	if touched := fleet.PutRelease(whole); !writes(fleet) || !slices.Contains(touched[plan.KindComponent], sharedObject) {
		t.Errorf("for a release that has no values: written %t, woken %+v", writes(fleet), touched)
	}
}
