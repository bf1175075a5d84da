package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// runs waits until the Apps are exactly these, each as name=chart version.
func (w *world) runs(want ...string) {
	w.t.Helper()
	clustertest.Eventually(w.t, func() error {
		var got []string
		for _, app := range w.list(w.t.Context(), appKind, client.InNamespace(w.namespace)) {
			version, _, _ := unstructured.NestedString(app.Object, "spec", "version")
			got = append(got, app.GetName()+"="+version)
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("the Apps are %v, not %v", got, want)
		}
		return nil
	})
}

func steps(forecast report.Forecast) string {
	var all []string
	for _, step := range slices.Concat(forecast.Releases, forecast.Components) {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s %s %s", step.Action, step.Name, step.Reason)))
	}
	return strings.Join(all, ", ")
}

func TestTheOperatorDoesWhatPlanSaid(t *testing.T) {
	w := newWorld(t).configure("collect: {grace: 100ms, limit: 2}")
	before := []string{
		release("v1.0.0", "active", "old@1.0.0"), release("v2.0.0", "active", "db@1.0.0"),
		release("v3.0.0", "active", "api@3.0.0", "db@1.0.0"), release("v4.0.0", "active", "api@4.0.0"),
	}
	w.apply(before...)
	w.cluster("prod", "2.0.0", "")
	w.cluster("test", "4.0.0", "")
	w.ask("plan").is(0, "4 to create")
	w.startOperator("--service.collect.grace=100ms", "--service.collect.limit=2")
	w.runs("api-3.0.0=3.0.0", "api-4.0.0=4.0.0", "db-1.0.0=1.0.0", "old-1.0.0=1.0.0")
	clustertest.Eventually(t, func() error {
		var held v1alpha1.Release
		w.must(w.Client.Get(t.Context(), client.ObjectKey{Name: "v2.0.0"}, &held))
		if !held.Status.Ready || len(held.Finalizers) == 0 {
			return fmt.Errorf("v2.0.0 is not settled: %+v", held.Status)
		}
		return nil
	})
	w.pipe(strings.Join(before, ""), "plan", "-f", "-", "--prune").is(0, "Nothing would change")

	after := []string{
		release("v3.0.0", "deprecated", "api@3.0.0", "db@1.0.0"),
		release("v4.0.0", "active", "api@4.0.0 reference: 4.0.0-patch1"),
		release("v5.0.0", "active", "api@5.0.0 dependsOn: [cache]", "cache@1.0.0", "db@1.0.0 reference: 1.0.0-patch1"),
	}
	w.pipe(strings.Join(after, ""), "plan", "-f", "-", "--prune").is(1,
		"new v5.0.0 db-1.0.0 ReferenceConflict", "/prod v2.0.0", "/test v4.0.0")
	forecast := decode[report.Forecast](w.pipe(strings.Join(after, ""), "plan", "-f", "-", "--prune", "-o", "json"))
	if got, want := steps(forecast), "delete v1.0.0, delete v2.0.0 DeletionBlocked, "+
		"update v3.0.0, update v4.0.0, create v5.0.0, "+
		"collect api-3.0.0, update api-4.0.0, create api-5.0.0, create cache-1.0.0, collect old-1.0.0"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	w.apply(after...)
	for _, name := range []string{"v1.0.0", "v2.0.0"} {
		pruned := &v1alpha1.Release{}
		pruned.Name = name
		w.must(w.Client.Delete(t.Context(), pruned))
	}
	w.runs("api-4.0.0=4.0.0-patch1", "api-5.0.0=5.0.0", "cache-1.0.0=1.0.0", "db-1.0.0=1.0.0")
	clustertest.Eventually(t, func() error { return w.ask("plan").says("Nothing would change") })
	w.ask("status").is(1, "v5.0.0 ReferenceConflict", "v2.0.0 DeletionBlocked")
	w.ask("why", "db-1.0.0").is(1, "for release v5.0.0 it is Failed",
		"release v2.0.0 holds it", "live although being deleted", "/prod")
}

func TestCollectApprovesOnlyWhatItIsTold(t *testing.T) {
	w := newWorld(t).configure("collect: {grace: 100ms, limit: 2}")
	w.apply(release("v1.0.0", "active", "kept@1.0.0"))
	for _, name := range []string{"a", "b", "c", "kept"} {
		w.app(name, "1.0.0", "deployed", "")
	}
	w.ask("plan").is(1, "collect a-1.0.0", "needs approval")
	w.startOperator("--service.collect.grace=100ms", "--service.collect.limit=2")
	clustertest.Eventually(t, func() error { return w.ask("collect", "c-1.0.0", "-o", "json").says("unneededSince") })

	w.ask("collect").is(1, "a-1.0.0 AwaitingApproval", "b-1.0.0 AwaitingApproval",
		"c-1.0.0 AwaitingApproval").lacks("kept")
	w.ask("collect", "--approve", "a-1.0.0", "kept-1.0.0").is(2, "kept-1.0.0 is not waiting to be collected")
	w.ask("collect", "--approve", "b-1.0.0").is(0, "approved 1 component")
	w.runs("a-1.0.0=1.0.0", "c-1.0.0=1.0.0", "kept-1.0.0=1.0.0")
	w.ask("collect", "--approve").is(0, "approved 2 components")
	w.runs("kept-1.0.0=1.0.0")
}

func TestRealReleasesUnderV4sCRD(t *testing.T) {
	definitions := append(clustertest.RealCRDs(t, "release-v4", "app"), standin.ConfigCRD, standin.ClusterCRD)
	w := newWorldWith(t, definitions...)
	w.configure("kubernetes: {address: '', inCluster: true, tls: {caFile: ''}}") // These are v4's keys.
	capa := clustertest.Data(t, "releases", "capa")
	built, err := manifest.Read(manifest.Options{Build: true}, capa)
	w.must(err)
	for _, object := range built.Objects() {
		w.must(w.Client.Create(t.Context(), object))
	}
	w.cluster("prod", "33.4.0", "aws")

	w.ask("plan", "-f", capa, "--prune").is(0, "Nothing would change", "older Release CRD")
	w.ask("status").is(0, "aws-32.3.0", "aws-33.4.0 active", "Ready 0/0 1", "aws-34.5.0")
	w.ask("find", "cilium", "--version", "< 1.4").is(0, "/prod aws-33.4.0")
	w.ask("preflight", "prod", "--to", "34.0.0").is(0, "Warning Contents", "flatcar")
	w.ask("preflight", "prod", "--to", "34.5.0").is(0, "older Release CRD", "upgradeFrom are pruned")

	forecast := decode[report.Forecast](w.ask("plan", "-f", clustertest.Data(t, "releases", "aws"), "-o", "json").is(1))
	conflicts := map[string]bool{}
	for _, conflict := range forecast.Conflicts {
		conflicts[conflict.Component] = true
	}
	if len(forecast.Releases) != 153 || !conflicts["cert-operator-2.0.1"] {
		t.Errorf("%d releases, and conflicts over %v", len(forecast.Releases), slices.Sorted(maps.Keys(conflicts)))
	}
}
