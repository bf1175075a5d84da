package plan_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

func TestWhoWinsAConflict(t *testing.T) {
	running := func(version, applied string) func(*plan.Fleet) {
		return func(fleet *plan.Fleet) {
			observed := readyComponent("api-1.0.0", "api@"+version)
			observed.Applied = readyComponent("", "api@"+applied).Spec.Digest()
			fleet.PutObserved(observed)
		}
	}
	for _, c := range []struct {
		why, want string
		arrange   func(*plan.Fleet)
	}{
		{"the newest, by version and not by text", "new", func(*plan.Fleet) {}},
		{"a used release before a newer one", "old", func(f *plan.Fleet) { f.PutCluster(clusterOn("prod", "9.0.0")) }},
		{"what runs before a used release", "old", func(f *plan.Fleet) {
			running("old", "")(f)
			f.PutCluster(clusterOn("prod", "10.0.0"))
		}},
		{"what we applied before an edit by hand", "old", running("new", "old")},
		{"not what nobody asks for", "new", running("other", "other")},
		{"not a release that could never start it", "old", func(f *plan.Fleet) {
			f.PutRelease(activeRelease("v10.0.0", "api@1.0.0=new:absent"))
		}},
		{"what runs for a release of unknown use", "old", func(f *plan.Fleet) {
			running("old", "")(f)
			f.PutRelease(releaseOf("v9.0.0", v1alpha1.StateDeprecated, "api@1.0.0=old"))
			f.SetDoubt("clusters", "forbidden")
		}},
	} {
		fleet := fleetOf(activeRelease("v9.0.0", "api@1.0.0=old"), activeRelease("v10.0.0", "api@1.0.0=new"))
		c.arrange(fleet)
		if winner, _ := fleet.At(noon).Winner("api-1.0.0"); winner.Version != c.want {
			t.Errorf("%s: %s wins", c.why, winner)
		}
	}
}

func TestValuesConflictOnlyIfTheyDiffer(t *testing.T) {
	withValues := func(name, values string) *v1alpha1.Release {
		release := activeRelease(name, "api@1.0.0")
		release.Spec.Components[0].Values = &runtime.RawExtension{Raw: []byte(values)}
		return release
	}
	for _, c := range []struct {
		a, b     string
		conflict bool
	}{
		{`{"a":1,"b":2}`, `{"b": 2, "a": 1}`, false},
		{`{}`, `null`, false},
		{`{"a":1}`, `{"a":2}`, true},
		{`{"id":9007199254740993}`, `{"id":9007199254740992}`, true},
	} {
		status := fleetOf(withValues("v1.0.0", c.a), withValues("v2.0.0", c.b)).At(noon).ComponentStatuses("v1.0.0")[0]
		if (status.Reason == v1alpha1.ReasonReferenceConflict) != c.conflict {
			t.Errorf("%s against %s: %+v", c.a, c.b, status)
		}
	}
}

func TestDependenciesDecideWhatStarts(t *testing.T) {
	release := activeRelease("v1.0.0", "a@1.0.0:b", "b@1.0.0:a", "lost@1.0.0:absent",
		"db@1.0.0:kubernetes", "api@1.0.0:db", "web@1.0.0:api")
	release.Spec.Components = append(release.Spec.Components,
		v1alpha1.ReleaseSpecComponent{Name: "kubernetes", Version: "1.30.0"})
	fleet := fleetOf(release)
	fleet.PutObserved(readyComponent("web-1.0.0", "web@1.0.0"))
	want := map[string]struct {
		applied bool
		message string
	}{
		"a":    {false, "a -> b -> a"},
		"b":    {false, "b -> a -> b"},
		"lost": {false, "depends on absent"},
		"db":   {true, "not created yet"},
		"api":  {false, "waiting for db-1.0.0"},
		"web":  {true, ""}, // It runs already, and its dependency's state does not stop it.
	}
	for _, status := range fleet.At(noon).ComponentStatuses("v1.0.0") {
		_, applied := fleet.At(noon).Desired(status.Object)
		if expected := want[status.Name]; applied != expected.applied ||
			!strings.Contains(status.Message, expected.message) {
			t.Errorf("%s: applied %t with %q, want %+v", status.Name, applied, status.Message, expected)
		}
	}
}
