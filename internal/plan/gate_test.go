package plan_test

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

func gatedFleet() *plan.Fleet {
	return fleetOf(withJobs(v1alpha1.ReleaseJob{Name: "migrate", Image: "migrate:1", Gate: v1alpha1.GatePreDeploy}))
}

func editRelease(fleet *plan.Fleet, edit func(*v1alpha1.Release)) {
	release := fleet.Release(jobsRelease).DeepCopy()
	edit(release)
	fleet.PutRelease(release)
}

func recordGates(fleet *plan.Fleet) {
	editRelease(fleet, func(r *v1alpha1.Release) {
		metav1.SetMetaDataAnnotation(&r.ObjectMeta, v1alpha1.AnnotationGates, fleet.At(noon).GatesAnnotation(r.Name))
	})
}

// admitGate makes the gate's batch and lets it run.
func admitGate(fleet *plan.Fleet) *v1alpha1.ReleaseBatch {
	batch := fleet.At(noon).GateBatches(jobsRelease)[0]
	batch.UID = "first"
	fleet.PutBatch(batch)
	recordGates(fleet)
	return batch
}

func TestOnlyALiveReleaseStartsItsGate(t *testing.T) {
	deprecate := func(fleet *plan.Fleet) {
		editRelease(fleet, func(r *v1alpha1.Release) { r.Spec.State = v1alpha1.StateDeprecated })
	}
	for name, change := range map[string]func(*plan.Fleet){
		"dormant":  deprecate,
		"in doubt": func(fleet *plan.Fleet) { deprecate(fleet); fleet.SetDoubt("Cluster", "forbidden") },
		"paused": func(fleet *plan.Fleet) {
			editRelease(fleet, func(r *v1alpha1.Release) {
				metav1.SetMetaDataAnnotation(&r.ObjectMeta, v1alpha1.AnnotationPaused, "true")
			})
		},
	} {
		fresh, admitted := gatedFleet(), gatedFleet()
		batch := admitGate(admitted)
		change(fresh)
		change(admitted)
		if len(fresh.At(noon).GateBatches(jobsRelease)) > 0 || len(drive(admitted, batch).objects) > 0 ||
			admitted.At(noon).Standing(jobsRelease) == plan.Live {
			t.Errorf("%s: the gate starts, or keeps the release live", name)
		}
	}
}

func TestOnlyTheBatchThatTheReleaseNamesRunsItsGate(t *testing.T) {
	fleet := gatedFleet()
	batch := admitGate(fleet)
	if len(drive(fleet, batch).objects) != 1 {
		t.Fatal("the gate does not run")
	}
	// A stale replica makes the batch again, after a user has deleted it.
	again := batch.DeepCopy()
	again.UID = "second"
	d := drive(fleet, again)
	view := fleet.At(noon)
	if len(d.objects) > 0 || view.Gates(jobsRelease)[0].Reason != v1alpha1.ReasonGateFailed ||
		view.BatchExpiry(again.Name).At.IsZero() {
		t.Errorf("got the objects %v and the gates %v", d.objects, view.Gates(jobsRelease))
	}
}

func TestAnOldCRDOpensNoGate(t *testing.T) {
	fleet := gatedFleet()
	batch := admitGate(fleet)
	record := fleet.At(noon).GatesAnnotation(jobsRelease)
	editRelease(fleet, func(r *v1alpha1.Release) { r.Spec.Jobs = nil })

	// The jobs stay pruned when the current CRD is back.
	for _, old := range []bool{true, false} {
		fleet.SetOldSchema(old)
		view := fleet.At(noon)
		_, deploys := view.Desired("api-1.0.0")
		if status, _ := view.Status(jobsRelease); deploys || status.Reason != v1alpha1.ReasonGatePending ||
			!strings.Contains(view.Gates(jobsRelease)[0].Message, "older Release CRD") {
			t.Errorf("deploys is %t, and the gates are %v", deploys, view.Gates(jobsRelease))
		}
		if view.GatesAnnotation(jobsRelease) != record || !view.BatchExpiry(batch.Name).At.IsZero() {
			t.Error("the gate is forgotten")
		}
	}
	editRelease(fleet, func(r *v1alpha1.Release) { r.Generation++ })
	if _, deploys := fleet.At(noon).Desired("api-1.0.0"); !deploys {
		t.Error("a gate that a user has removed still holds")
	}
}

func TestAGatesBatchGoesOnlyWhenNothingNeedsIt(t *testing.T) {
	fleet := gatedFleet()
	d := drive(fleet, admitGate(fleet))
	expect := func(when string, want time.Time) {
		t.Helper()
		if got := fleet.At(noon).BatchExpiry(d.batch.Name).At; !got.Equal(want) {
			t.Errorf("%s: it goes at %s, want %s", when, got, want)
		}
	}
	editRelease(fleet, func(r *v1alpha1.Release) { r.Spec.Jobs[0].Image = "migrate:2" })
	recordGates(fleet)
	expect("superseded and running", time.Time{})
	d.end(0, v1alpha1.PhaseSucceeded)
	d.pass(true)
	expect("finished and not recorded", time.Time{})
	recordGates(fleet)
	expect("recorded", noon)
	fleet.DropRelease(jobsRelease)
	expect("without its release", noon.Add(7*24*time.Hour))
	fleet.SetDoubt(plan.SourceReleases, "not yet synced")
	expect("in doubt", time.Time{})
}
