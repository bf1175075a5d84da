package plan_test

import (
	"strings"
	"testing"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// asking is a release of the singleton ingress, written as its version and, after a space, what it tolerates.
func asking(name string, state v1alpha1.ReleaseState, request string, edits ...func(*v1alpha1.Release)) change {
	wanted, tolerates, _ := strings.Cut(request, " ")
	release := releaseOf(name, state, "ingress@"+wanted)
	release.Status.ObservedGeneration = 1
	release.Spec.Components[0].Singleton, release.Spec.Components[0].Tolerates = true, tolerates
	for _, edit := range edits {
		edit(release)
	}
	return func(fleet *plan.Fleet) { fleet.PutRelease(release) }
}

func singletonAt(running string, edits ...func(*component.Observed)) change {
	observed := readyComponent("ingress", "ingress@"+running)
	observed.Spec.Singleton, observed.Object.Namespace = running, "operator"
	for _, edit := range edits {
		edit(&observed)
	}
	if observed.Ours() {
		observed.Applied = observed.Spec.Digest()
	}
	return func(fleet *plan.Fleet) { fleet.PutObserved(observed) }
}

func TestWhichVersionOfASingletonRuns(t *testing.T) {
	const active, deprecated = v1alpha1.StateActive, v1alpha1.StateDeprecated
	one, used, running := asking("v1.0.0", active, "1.0.0"), labelled("1.0.0"), singletonAt("1.0.0")
	two := func(request string, edits ...func(*v1alpha1.Release)) change {
		return asking("v2.0.0", active, request, edits...)
	}
	pullFailed := func(o *component.Observed) {
		o.State, o.PreviousReady, o.GCState.ReadyVersion = v1alpha1.ComponentFailed, true, "1.0.0"
	}
	unmanaged := func(o *component.Observed) { o.Manager, o.Spec.Singleton, o.State = "", "", v1alpha1.ComponentUnknown }
	gated := func(r *v1alpha1.Release) {
		r.Spec.Jobs = []v1alpha1.ReleaseJob{{Name: "a", Gate: v1alpha1.GatePreDeploy}}
	}
	elsewhere := func(r *v1alpha1.Release) { r.Spec.Components[0].Namespace = "other" }
	takesOver := func(r *v1alpha1.Release) { r.Spec.Components[0].ReleaseName = "ingress-1.0.0" }
	paused := func(r *v1alpha1.Release) {
		r.Annotations[v1alpha1.AnnotationPaused], r.Spec.Components[0].Reference = "true", "1.0.0-fix"
	}
	fixed := func(o *component.Observed) { o.Spec.Version = "1.0.0-fix" }
	sideBySide := listing("v1.0.0", 1, "ingress@1.0.0")
	doubt := func(fleet *plan.Fleet) { fleet.SetDoubt("pods", "forbidden") }
	for _, c := range []struct {
		why     string
		changes []change
		// desired is "" if nothing should be applied. reasons are those of the releases, in order.
		desired, reasons string
	}{
		{
			"the highest that is asked for", []change{one, used, two("1.2.0"), running},
			"1.2.0", "ComponentsReady ComponentProgressing",
		},
		{
			"both count it as ready", []change{one, used, two("1.2.0"), singletonAt("1.2.0")},
			"1.2.0", "ComponentsReady ComponentsReady",
		},
		{
			"a used release holds a major back", []change{one, used, two("2.0.0"), running},
			"1.0.0", "ComponentsReady VersionConflict",
		},
		{
			"unless it tolerates it", []change{asking("v1.0.0", active, "1.0.0 <3"), used, two("2.0.0"), running},
			"2.0.0", "ComponentsReady ComponentProgressing",
		},
		{
			"an unused release does not", []change{one, two("2.0.0"), singletonAt("2.0.0")},
			"2.0.0", "VersionConflict ComponentsReady",
		},
		{
			"doubt changes no version", []change{one, two("1.2.0"), running, doubt},
			"1.0.0", "ComponentsReady SourceUnreadable",
		},
		{
			"an unused preview has no say", []change{one, asking("v2.0.0", v1alpha1.StatePreview, "1.2.0"), running},
			"1.0.0", "ComponentsReady ComponentPending",
		},
		{
			"a used one has", []change{one, asking("v2.0.0", v1alpha1.StatePreview, "1.2.0"), labelled("2.0.0"),
				running}, "1.2.0", "ComponentsReady ComponentProgressing",
		},
		{
			"a gate comes before the upgrade", []change{one, two("1.2.0", gated), running},
			"1.0.0", "ComponentsReady GatePending",
		},
		{
			"a failed pull leaves the others ready", []change{one, two("1.2.0"), singletonAt("1.2.0", pullFailed)},
			"1.2.0", "ComponentsReady ComponentFailed",
		},
		{"and can be withdrawn", []change{one, singletonAt("1.2.0", pullFailed)}, "1.0.0", "ComponentsReady"},
		{"it does not go back by itself", []change{one, singletonAt("1.2.0")}, "", "ComponentsReady"},
		{"even for a release that needs that", []change{one, used, singletonAt("2.0.0")}, "", "VersionConflict"},
		{"but when it is allowed to", []change{one, used, singletonAt("2.0.0", func(o *component.Observed) {
			o.GCState.AllowDowngrade = "1.0.0"
		})}, "1.0.0", "ComponentProgressing"},
		{
			"a dormant release asks for nothing", []change{one, asking("v2.0.0", deprecated, "1.2.0"), running},
			"1.0.0", "ComponentsReady Dormant",
		},
		{
			"what is installed is adopted and upgraded", []change{two("1.2.0"), singletonAt("1.0.0", unmanaged)},
			"1.2.0", "ComponentProgressing",
		},
		{"but not downgraded", []change{one, singletonAt("2.0.0", unmanaged)}, "", "VersionConflict"},
		{"even within the release's range", []change{one, singletonAt("1.2.0", unmanaged)}, "", "VersionConflict"},
		{"a range must hold the release's own version", []change{two("1.2.0 <1.1")}, "", "InvalidComponent"},
		{
			"and one that is wrong tolerates no other", []change{asking("v1.0.0", active, "1.0.0 <1.1.O"), used, two("1.2.0"),
				running}, "", "InvalidComponent VersionConflict",
		},
		{
			"a pause lets no older spec win", []change{one, two("1.0.0", paused), singletonAt("1.0.0", fixed)},
			"", "ComponentsReady ComponentsReady",
		},
		{
			"it is not moved in place", []change{one, two("1.2.0", elsewhere), running},
			"1.0.0", "ComponentsReady MoveRefused",
		},
		{
			"it waits for a Helm release that is still needed", []change{sideBySide, used, ready("ingress@1.0.0"),
				two("1.0.0", takesOver)}, "", "ComponentsReady ReferenceConflict",
		},
		{
			"and takes over one that is not", []change{sideBySide, ready("ingress@1.0.0"), two("1.0.0", takesOver)},
			"1.0.0", "ComponentsReady ComponentPending",
		},
	} {
		fleet := fleetOf()
		for _, apply := range c.changes {
			apply(fleet)
		}
		var reasons []string
		for _, release := range fleet.Releases() {
			status, _ := fleet.At(noon).Status(release.Name)
			reasons = append(reasons, status.Reason)
		}
		desired, _ := fleet.At(noon).Desired("ingress")
		if got := strings.Join(reasons, " "); desired.Spec.Singleton != c.desired || got != c.reasons {
			t.Errorf("%s: got %q and %s, want %q and %s", c.why, desired.Spec.Singleton, got, c.desired, c.reasons)
		}
	}
}

func TestAFailureShowsWhileTheRunningVersionStaysReady(t *testing.T) {
	noValues := func(o *component.Observed) {
		o.State, o.Reason, o.Message = v1alpha1.ComponentFailed, v1alpha1.ReasonValuesNotFound, "no Secret"
		o.PreviousReady, o.GCState.ReadyVersion = true, "1.0.0"
	}
	refused := func(fleet *plan.Fleet) {
		singletonAt("1.0.0")(fleet)
		fleet.SetFailure("ingress", message.New(v1alpha1.ReasonDeliveryFailed, "forbidden"))
	}
	for want, running := range map[string]change{
		": ": singletonAt("1.0.0"),
		": runs 1.2.0, which the release tolerates":                        singletonAt("1.2.0"),
		"ValuesNotFound: runs 1.0.0; a change to it has failed: no Secret": singletonAt("1.0.0", noValues),
		"ValuesNotFound: runs 1.0.0; 1.2.0 has failed: no Secret":          singletonAt("1.2.0", noValues),
		"DeliveryFailed: runs 1.0.0; a change to it has failed: forbidden": refused,
	} {
		fleet := fleetOf()
		asking("v1.0.0", v1alpha1.StateActive, "1.0.0")(fleet)
		running(fleet)
		status, _ := fleet.At(noon).Status("v1.0.0")
		if got := status.Components[0].Reason + ": " + status.Components[0].Message; got != want || !status.Ready {
			t.Errorf("got %q, want %q; the release is ready: %t", got, want, status.Ready)
		}
	}
}

func TestAnInstalledChartIsComparedWithTheReference(t *testing.T) {
	unmanaged := singletonAt("3.0.0", func(o *component.Observed) { o.Manager, o.Spec.Singleton = "", "" })
	adopted := func(o *component.Observed) { o.Adopted = true }
	pullFailed := func(o *component.Observed) {
		o.Spec.Version, o.State, o.GCState.ReadyVersion = "3.1.0", v1alpha1.ComponentFailed, "3.0.0"
	}
	upgraded := func(o *component.Observed) { o.Spec.Version = "3.1.0" }
	for why, c := range map[string]struct {
		installed          change
		version, reference string
		want               bool
	}{
		"the same chart":                  {unmanaged, "1.0.0", "3.0.0", true},
		"a higher chart":                  {unmanaged, "1.1.0", "3.1.0", true},
		"a lower chart":                   {unmanaged, "9.0.0", "2.0.0", false},
		"adopted as it was installed":     {singletonAt("3.0.0", adopted), "1.1.0", "3.1.0", true},
		"withdrawing the first upgrade":   {singletonAt("1.1.0", adopted, pullFailed), "1.0.0", "3.0.0", true},
		"a listed version has been ready": {singletonAt("1.1.0", adopted, upgraded), "1.0.0", "3.0.0", false},
	} {
		fleet := fleetOf()
		c.installed(fleet)
		asking("v1.0.0", v1alpha1.StateActive, c.version, func(r *v1alpha1.Release) {
			r.Spec.Components[0].Reference = c.reference
		})(fleet)
		if _, got := fleet.At(noon).Desired("ingress"); got != c.want {
			t.Errorf("%s: it is applied: %t", why, got)
		}
	}
}

func TestASingletonThatIsWantedElsewhereStaysUntilItsRemovalIsApproved(t *testing.T) {
	fleet := fleetOf(activeRelease("v2.0.0", "api@1.0.0"))
	asking("v1.0.0", v1alpha1.StateActive, "1.0.0", func(r *v1alpha1.Release) {
		r.Spec.Components[0].Namespace = "other"
	})(fleet)
	singletonAt("1.0.0")(fleet)
	dependent := readyComponent("api-1.0.0", "api@1.0.0")
	dependent.DependsOn = []string{"ingress"}
	fleet.PutObserved(dependent)
	if got := collectionOf(fleet, "ingress"); got.State != plan.MoveRefused {
		t.Errorf("got %s: %s", got.State, got.Message)
	}
	singletonAt("1.0.0", func(o *component.Observed) {
		o.GCState = component.GCState{Kept: "MoveRefused", Approved: true, UnneededSince: noon.Add(-time.Hour)}
	})(fleet)
	if got := collectionOf(fleet, "ingress"); got.State != plan.Due {
		t.Errorf("after the approval and the grace, got %s: %s", got.State, got.Message)
	}
	decided, _ := fleet.At(noon).Observed("ingress")
	going := decided
	going.Terminating = true
	fleet.PutObserved(going)
	if why := fleet.At(noon).MustStay(decided); why != "" {
		t.Errorf("its removal is called off: %s", why)
	}
}

func TestASingletonOnlyTakesOverFromReleasesThatListIt(t *testing.T) {
	takesOver := func(r *v1alpha1.Release) { r.Spec.Components[0].ReleaseName = "ingress-1.0.0" }
	for why, c := range map[string]struct {
		then change
		want bool
	}{
		"the cluster's label is mistyped": {labelled("1.0.O"), false},
		"its release lists another copy":  {listing("v1.0.0", 2, "ingress@1.0.1"), false},
		"its release is missing":          {func(fleet *plan.Fleet) { fleet.DropRelease("v1.0.0") }, false},
		"its release lists the singleton": {asking("v1.0.0", v1alpha1.StateDeprecated, "1.0.0", takesOver), true},
	} {
		fleet := fleetOf()
		for _, apply := range []change{
			listing("v1.0.0", 1, "ingress@1.0.0"), labelled("1.0.0"), ready("ingress@1.0.0"),
			asking("v2.0.0", v1alpha1.StateActive, "1.2.0", takesOver),
		} {
			apply(fleet)
		}
		fleet = storeAnnotations(fleet, noon.Add(-2*time.Hour))
		c.then(fleet)
		if _, got := storeAnnotations(fleet, noon.Add(-time.Hour)).At(noon).Desired("ingress"); got != c.want {
			t.Errorf("%s: it is taken over: %t", why, got)
		}
	}
}

func TestAnAllowedDowngradeIsClearedOnceItHasHappened(t *testing.T) {
	for running, want := range map[string]string{"2.0.0": "1.0.0", "1.0.0": ""} {
		fleet := fleetOf()
		asking("v1.0.0", v1alpha1.StateActive, "1.0.0")(fleet)
		singletonAt(running, func(o *component.Observed) { o.GCState.AllowDowngrade = "1.0.0" })(fleet)
		if got := collectionOf(fleet, "ingress").GCState.AllowDowngrade; got != want {
			t.Errorf("at %s, the annotation is %q, want %q", running, got, want)
		}
	}
}

func TestAnOldCRDNeitherDoublesNorRemovesASingleton(t *testing.T) {
	fleet := fleetOf(activeRelease("v1.0.0", "ingress@1.0.0")) // As that CRD prunes it.
	fleet.SetOldSchema(true)
	singletonAt("1.0.0")(fleet)
	if _, wanted := fleet.At(noon).Desired("ingress-1.0.0"); wanted ||
		collectionOf(fleet, "ingress").State != plan.InDoubt {
		t.Errorf("a second copy is wanted: %t; the first is %s", wanted, collectionOf(fleet, "ingress").State)
	}
}
