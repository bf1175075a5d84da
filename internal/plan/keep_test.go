package plan_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
)

type change = func(*plan.Fleet)

// onVersionOne has the cluster prod on the deprecated release v1.0.0, whose api 1.0.0 is ready. The operator has
// stored what it saw.
func onVersionOne() *plan.Fleet {
	fleet := fleetOf(releaseOf("v1.0.0", v1alpha1.StateDeprecated, "api@1.0.0"))
	fleet.PutCluster(clusterOn("prod", "1.0.0"))
	fleet.PutObserved(readyComponent("api-1.0.0", "api@1.0.0"))
	return storeAnnotations(fleet, noon.Add(-2*time.Hour))
}

// storeAnnotations does the controllers' writes, and returns what an operator that starts afterwards would read.
func storeAnnotations(fleet *plan.Fleet, now time.Time) *plan.Fleet {
	view, restarted := fleet.At(now), fleetOf()
	for _, release := range view.Releases() {
		release = release.DeepCopy()
		release.Annotations[v1alpha1.AnnotationTenants] = view.TenantsAnnotation(release.Name)
		restarted.PutRelease(release)
	}
	for _, cluster := range view.Clusters() {
		restarted.PutCluster(cluster)
	}
	for _, name := range view.Components() {
		if observed, found := view.Observed(name); found {
			observed.GCState = view.Collection(name, view.GCCounts).GCState
			restarted.PutObserved(observed)
		}
	}
	return restarted
}

func listing(name string, generation int64, components ...string) change {
	release := releaseOf(name, v1alpha1.StateDeprecated, components...)
	release.Generation = generation
	return func(fleet *plan.Fleet) {
		if stored := fleet.Release(name); stored != nil {
			release.Annotations = stored.Annotations
		}
		fleet.PutRelease(release)
	}
}

func labelled(release string, annotations ...string) change {
	object := plan.ClusterObject{
		Ref: clusterOn("prod", "").Ref, ReleaseLabel: "v",
		Labels: map[string]string{"v": release}, Annotations: map[string]string{},
	}
	for pair := range slices.Chunk(annotations, 2) {
		object.Annotations[pair[0]] = pair[1]
	}
	return func(fleet *plan.Fleet) { fleet.PutCluster(plan.NewCluster(object)) }
}

func ready(chart string) change {
	return func(fleet *plan.Fleet) { fleet.PutObserved(readyComponent(strings.Replace(chart, "@", "-", 1), chart)) }
}

func editGCState(edit func(*component.GCState)) change {
	return func(fleet *plan.Fleet) {
		observed, _ := fleet.Observed("api-1.0.0")
		edit(&observed.GCState)
		fleet.PutObserved(observed)
	}
}

func TestMakeBeforeBreak(t *testing.T) {
	edited, two := listing("v1.0.0", 2, "api@2.0.0"), listing("v2.0.0", 1, "api@2.0.0")
	approved := editGCState(func(state *component.GCState) { state.Approved = true })
	neverSeen := editGCState(func(state *component.GCState) { state.UsedBy = nil })
	lost := func(fleet *plan.Fleet) { fleet.DropRelease("v1.0.0") }
	otherEdited := func(fleet *plan.Fleet) {
		listing("v3.0.0", 2, "api@1.0.1")(fleet)
		fleet.PutCluster(clusterOn("other", "3.0.0"))
	}
	for _, c := range []struct {
		why string
		// first happens while the operator is down, and then after it has stored what it saw of that.
		first, then []change
		want        plan.CollectionState
	}{
		{"an edit waits for the new version", []change{edited}, nil, plan.AwaitingSuccessor},
		{"until that is ready", []change{edited}, []change{ready("api@2.0.0")}, plan.InGrace},
		{"also if no operator saw the cluster", []change{neverSeen, edited}, nil, plan.AwaitingSuccessor},
		{
			"and after a restore, which resets the generation", []change{listing("v1.0.0", 1, "api@2.0.0")},
			nil, plan.AwaitingSuccessor,
		},
		{"a mistyped name waits too", []change{listing("v1.0.0", 2, "apii@1.0.0")}, nil, plan.AwaitingSuccessor},
		{
			"another version that the release lists is no successor",
			[]change{ready("api@3.0.0"), listing("v1.0.0", 2, "api@3.0.0", "api@1.0.1")}, nil, plan.AwaitingSuccessor,
		},
		{"a component that is dropped goes", []change{ready("db@1.0.0"), listing("v1.0.0", 2, "db@1.0.0")}, nil, plan.Due},
		{
			"a release that never listed it keeps nothing",
			[]change{neverSeen, listing("v1.0.0", 1, "api@2.0.0")}, nil, plan.Due,
		},
		{"an approval is the way out", []change{edited}, []change{approved}, plan.InGrace},
		{"unless it was given before the reason arose", []change{approved, edited}, nil, plan.AwaitingSuccessor},
		{"or before its release was lost", []change{approved, lost}, nil, plan.ReleaseMissing},
		{"or before a second reason arose", []change{labelled("")}, []change{approved, otherEdited}, plan.TargetNotReady},
		{"both can be approved at once", []change{labelled(""), otherEdited}, []change{approved}, plan.InGrace},

		{"a move to a release that is not ready", []change{two, labelled("2.0.0")}, nil, plan.TargetNotReady},
		{"until that is ready", []change{two, labelled("2.0.0")}, []change{ready("api@2.0.0")}, plan.InGrace},
		{"a mistyped label", []change{labelled("2.0.O")}, nil, plan.TargetNotReady},
		{"a lost label", []change{labelled("")}, nil, plan.TargetNotReady},
		{"unless the cluster is detached", []change{labelled("", v1alpha1.AnnotationDetached, "true")}, nil, plan.Due},
		{
			"which a cluster with a label cannot be", []change{labelled("9.0.0", v1alpha1.AnnotationDetached, "true")},
			nil, plan.TargetNotReady,
		},
		{
			"a restore that lacks the release that was left", []change{two, labelled("2.0.0"), lost},
			nil, plan.ReleaseMissing,
		},
		{
			"or brings it back without its annotations", []change{two, labelled("2.0.0"), lost},
			[]change{listing("v1.0.0", 1, "api@1.0.0")}, plan.ReleaseMissing,
		},
		{
			"until the cluster has a ready release", []change{two, labelled("2.0.0"), lost},
			[]change{listing("v1.0.0", 1, "api@1.0.0"), ready("api@2.0.0")}, plan.InGrace,
		},
	} {
		fleet := onVersionOne()
		for _, apply := range c.first {
			apply(fleet)
		}
		fleet = storeAnnotations(storeAnnotations(fleet, noon.Add(-time.Hour)), noon.Add(-time.Hour/2))
		for _, apply := range c.then {
			apply(fleet)
		}
		if got := collectionOf(fleet, "api-1.0.0"); got.State != c.want {
			t.Errorf("%s: got %s (%s), want %s", c.why, got.State, got.Message, c.want)
		}
	}
}

func TestAReleaseThatWasLeftRepairsAndInstallsNothing(t *testing.T) {
	fleet := onVersionOne()
	labelled("9.0.0")(fleet)
	fleet = storeAnnotations(fleet, noon.Add(-time.Hour))
	if _, wanted := fleet.At(noon).Desired("api-1.0.0"); !wanted {
		t.Error("what runs is not repaired")
	}
	fleet.DropObserved("api-1.0.0")
	if _, wanted := fleet.At(noon).Desired("api-1.0.0"); wanted {
		t.Error("a component whose removal was approved comes back")
	}
}

func TestADrainingPodHoldsItsOperatorWithoutARelease(t *testing.T) {
	fleet := fleetOf()
	fleet.PutObserved(readyComponent("kvm-operator-3.0.0", "kvm-operator@3.0.0"))
	ref := plan.Ref{Kind: "Pod", Namespace: "a", Name: "worker"}
	touched := fleet.PutPod(plan.NewPod(ref, map[string]string{"kvm-operator.giantswarm.io/version": "3.0.0"}, nil))
	got := collectionOf(fleet, "kvm-operator-3.0.0")
	if got.State != plan.OperatorInUse || !strings.Contains(got.Message, "Pod a/worker") ||
		len(touched[plan.KindComponent]) == 0 {
		t.Errorf("got %s (%s), and touched %v", got.State, got.Message, touched)
	}
}

func TestAScheduledUpgradeHoldsItsTarget(t *testing.T) {
	const schedule = "alpha.giantswarm.io/update-schedule-target-release"
	for _, c := range []struct {
		why   string
		then  change
		after time.Duration
		want  plan.Use
	}{
		{"while it is announced", labelled("1.0.0", schedule, "2.0.0"), time.Hour, plan.Used},
		{"after the annotation has gone", labelled("1.0.0"), 9 * time.Minute, plan.Used},
		{"but only for the upgrade hold", labelled("1.0.0"), 11 * time.Minute, plan.Unused},
		{"and not once the cluster has passed it", labelled("3.0.0", schedule, "2.0.0"), 0, plan.Unused},
	} {
		fleet := onVersionOne()
		listing("v2.0.0", 1)(fleet)
		labelled("1.0.0", schedule, "2.0.0")(fleet)
		fleet = storeAnnotations(fleet, noon.Add(-time.Hour))
		c.then(fleet)
		if got := storeAnnotations(fleet, noon).At(noon.Add(c.after)).Use("v2.0.0"); got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}

func TestAPausedComponentThatIsNeededAgainLosesItsClockAndApproval(t *testing.T) {
	fleet := onVersionOne()
	observed := overdue("api-1.0.0", "api@1.0.0")
	observed.Paused, observed.GCState.Approved = true, true
	fleet.PutObserved(observed)
	if got := collectionOf(fleet, "api-1.0.0").GCState; got.Approved || !got.UnneededSince.IsZero() {
		t.Errorf("got %+v", got)
	}
}
