package plan_test

import (
	"reflect"
	"regexp"
	"testing"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Every method that changes a fleet returns what it touched, and is named for the change.
func TestAViewHasNoMethodThatChangesTheFleet(t *testing.T) {
	changes := regexp.MustCompile(`^(Put|Drop|Set)[A-Z]`)
	for method := range reflect.TypeFor[plan.View]().Methods() {
		touches := method.Type.NumOut() > 0 && method.Type.Out(0) == reflect.TypeFor[plan.Touched]()
		if touches || changes.MatchString(method.Name) {
			t.Errorf("View has the method %s", method.Name)
		}
	}
}

func TestACloneDecidesAlikeAndChangesAlone(t *testing.T) {
	fleet := fleetOf(releaseOf("v1.0.0", v1alpha1.StateDeprecated, "api@1.0.0"), activeRelease("v2.0.0", "api@2.0.0"))
	fleet.PutObserved(readyComponent("api-1.0.0", "api@1.0.0"))
	fleet.PutCluster(clusterOn("prod", "1.0.0"))
	fleet.PutCluster(clusterOn("prod", "2.0.0")) // It leaves before the tenants annotation lists it.
	fleet.SetFailure("api-2.0.0", message.New(v1alpha1.ReasonDeliveryFailed, "refused"))
	statuses := func(fleet *plan.Fleet) (all []v1alpha1.ReleaseStatus) {
		for _, release := range fleet.Releases() {
			status, _ := fleet.At(noon).Status(release.Name)
			all = append(all, status)
		}
		return all
	}
	before, clone := statuses(fleet), fleet.At(noon).Clone()
	if !reflect.DeepEqual(statuses(clone), before) {
		t.Errorf("the clone has %+v, want %+v", statuses(clone), before)
	}

	clone.DropObserved("api-1.0.0")
	clone.DropCluster(clusterOn("prod", "").Ref)
	clone.SetDoubt("clusters", "forbidden")
	if !reflect.DeepEqual(statuses(fleet), before) {
		t.Errorf("changing the clone changed the fleet to %+v", statuses(fleet))
	}
}
