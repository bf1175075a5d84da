package plan_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

// overdue is an instance whose grace ran out long ago.
func overdue(name, chart string, dependsOn ...string) plan.Instance {
	instance := readyInstance(name, chart)
	instance.Marks.UnneededSince, instance.DependsOn = noon.Add(-time.Hour), dependsOn
	return instance
}

func TestTheBudgetNeedsBothBounds(t *testing.T) {
	for _, c := range []struct {
		unneeded, needed int
		want             plan.CollectionState
	}{
		{5, 0, plan.Due},
		{6, 6, plan.Due},
		{6, 5, plan.AwaitingApproval},
	} {
		fleet := fleetOf()
		for i := range c.unneeded + c.needed {
			version := fmt.Sprintf("1.%d.0", i)
			fleet.PutInstance(overdue("api-"+version, "api@"+version))
			if i >= c.unneeded {
				fleet.PutRelease(activeRelease("v"+version, "api@"+version))
			}
		}
		if got := collectionOf(fleet, "api-1.0.0").State; got != c.want {
			t.Errorf("%d unneeded beside %d needed: %s", c.unneeded, c.needed, got)
		}
	}
}

func TestADuplicateStaysUntilTheOriginalIsReady(t *testing.T) {
	fleet := fleetOf(activeRelease("v1.0.0", "api@1.0.0"))
	fleet.PutInstance(overdue("api-copy", "api@1.0.0"))
	if got := collectionOf(fleet, "api-copy").State; got != plan.StandingIn {
		t.Errorf("while it alone runs the chart: %s", got)
	}
	fleet.PutInstance(readyInstance("api-1.0.0", "api@1.0.0"))
	if got := collectionOf(fleet, "api-copy").State; got != plan.Due {
		t.Errorf("beside the original: %s", got)
	}
}

func TestACycleBetweenReleasesIsStillCollected(t *testing.T) {
	fleet := fleetOf()
	fleet.PutInstance(overdue("a", "a@1", "b"))
	fleet.PutInstance(overdue("b", "b@1", "a", "c"))
	fleet.PutInstance(overdue("c", "c@1"))
	if a, c := collectionOf(fleet, "a").State, collectionOf(fleet, "c").State; a != plan.Due || c != plan.WaitingForDependents {
		t.Errorf("in the cycle: %s; below it: %s", a, c)
	}
}

func TestDoubtLeavesTheMarksAsTheyAre(t *testing.T) {
	instance := overdue("api-1.0.0", "api@1.0.0")
	instance.Marks.Approved, instance.Marks.UsedBy = true, []string{"v1.0.0"}
	fleet := fleetOf(releaseOf("v1.0.0", v1alpha1.StateDeprecated, "api@1.0.0"))
	fleet.PutInstance(instance)
	fleet.SetDoubt("clusters", "forbidden")
	if verdict := collectionOf(fleet, instance.Name); verdict.State != plan.InDoubt || !verdict.Marks.Equal(instance.Marks) {
		t.Errorf("got %+v", verdict)
	}
}

func TestStoredMarksStillOpen(t *testing.T) {
	var instance plan.Instance
	instance.ReadAnnotations(map[string]string{
		"release-operator.giantswarm.io/unneeded-since":    "2030-01-01T12:00:00Z",
		"release-operator.giantswarm.io/awaiting-approval": "true",
		"release-operator.giantswarm.io/collect":           "approved",
		"release-operator.giantswarm.io/used-by":           "v1.0.0,v2.0.0",
		"release-operator.giantswarm.io/depends-on":        "db-1.0.0",
		"release-operator.giantswarm.io/applied":           "f1c80c310ebda135",
	})
	want := plan.Marks{UnneededSince: noon, AwaitingApproval: true, Approved: true, UsedBy: []string{"v1.0.0", "v2.0.0"}}
	source := plan.Source{Catalog: "stable", Chart: "api", Version: "1.0.0", Values: plan.ValuesDigest([]byte(`{"replicas":2}`))}
	if !instance.Marks.Equal(want) || len(instance.DependsOn) != 1 || instance.Applied != source.Digest() {
		t.Errorf("read %+v; the source's digest is %s", instance, source.Digest())
	}
}
