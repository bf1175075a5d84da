package integration

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	applicationv1alpha1 "github.com/giantswarm/apiextensions-application/api/v1alpha1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

func newRealWorld(t *testing.T, providers ...string) (*world, []*v1alpha1.Release) {
	var releases []*v1alpha1.Release
	for _, provider := range providers {
		loaded, err := manifest.Load(clustertest.Data(t, "releases", provider))
		clustertest.Must(t, err)
		releases = append(releases, loaded...)
	}
	definitions := clustertest.RealCRDs(t, "app", "config", "cluster-capi-v1.14", "awscluster", "kvmconfig")
	w := newWorldWith(t, append(definitions, crds.All())...).withStandIns()
	w.inParallel(len(releases), func(i int) error { return w.Client.Create(t.Context(), releases[i]) })
	return w, releases
}

// everyRelease checks each stored release with one request.
func (w *world) everyRelease(expect func(v1alpha1.Release) error) check {
	return func() error {
		var stored v1alpha1.ReleaseList
		if err := w.Client.List(w.t.Context(), &stored); err != nil {
			return err
		}
		for _, release := range stored.Items {
			if release.Status.Usage == nil {
				return fmt.Errorf("%s has no status", release.Name)
			}
			if err := expect(release); err != nil {
				return fmt.Errorf("%s: %w", release.Name, err)
			}
		}
		return nil
	}
}

// wantedCharts maps the App names of a release to the chart versions that it wants.
func wantedCharts(release *v1alpha1.Release) map[string]string {
	wanted := map[string]string{}
	for _, c := range release.Spec.Components {
		if c.ReleaseOperatorDeploy {
			wanted[c.Name+"-"+c.Version] = cmp.Or(c.Reference, c.Version)
		}
	}
	return wanted
}

func TestTheRealAWSReleasesConverge(t *testing.T) {
	w, releases := newRealWorld(t, "aws")
	w.inParallel(200, func(i int) error {
		return w.Client.Create(t.Context(),
			w.cluster(fmt.Sprint("c", i), strings.TrimPrefix(releases[i%len(releases)].Name, "v")))
	})
	// All are in use, so the newest release decides each App.
	slices.SortFunc(releases, func(a, b *v1alpha1.Release) int {
		return semver.MustParse(a.Name).Compare(semver.MustParse(b.Name))
	})
	running := map[string]string{}
	for _, release := range releases {
		maps.Copy(running, wantedCharts(release))
	}
	if len(releases) != 153 || len(running) != 134 {
		t.Fatalf("read %d releases with %d components", len(releases), len(running))
	}

	w.startOperator()
	w.eventually(w.everyRelease(func(release v1alpha1.Release) error {
		want := v1alpha1.ReasonComponentsReady
		for name, version := range wantedCharts(&release) {
			if running[name] != version {
				want = v1alpha1.ReasonReferenceConflict
			}
		}
		ready := meta.FindStatusCondition(release.Status.Conditions, v1alpha1.ConditionReady)
		ok := release.Status.InUse && ready != nil && ready.Reason == want &&
			release.Status.Ready == (want == v1alpha1.ReasonComponentsReady)
		return errorUnless(ok, "want in use and %s, got %+v", want, release.Status)
	}), func() error {
		var apps applicationv1alpha1.AppList
		w.must(w.Client.List(t.Context(), &apps))
		got := map[string]string{}
		for _, app := range apps.Items {
			got[app.Name] = app.Spec.Version
		}
		return errorUnless(maps.Equal(got, running), "the Apps are %v, want %v", got, running)
	}, w.exactly(configKind, slices.Collect(maps.Keys(running))...))
}

func TestTheRealProviderReleasesShowExactUse(t *testing.T) {
	w, _ := newRealWorld(t, "capa", "vsphere", "eks", "aks")
	add := func(name, version, labelKey, provider, infrastructure string) {
		cluster := w.cluster(name, version)
		if provider != "" {
			cluster.SetLabels(map[string]string{standin.ReleaseLabel: version, labelKey: "cluster-" + provider})
		}
		if infrastructure != "" {
			reference := map[string]any{
				"apiGroup": "infrastructure.cluster.x-k8s.io", "kind": infrastructure, "name": name,
			}
			cluster.Object["spec"] = map[string]any{"infrastructureRef": reference}
		}
		w.create(cluster)
	}
	add("by-part-of", "34.0.0", "app.kubernetes.io/part-of", "aws", "")
	add("by-app", "v34.0.0", "app", "eks", "")
	add("by-reference", "32.1.0", "", "", "VSphereCluster")
	add("untold", "31.0.0", "", "", "")
	add("orphan", "34.0.0", "", "", "ProxmoxCluster")
	want := map[string]string{
		"aws-34.0.0": "by-part-of", "eks-34.0.0": "by-app", "vsphere-32.1.0": "by-reference",
		"aws-31.0.0": "untold", "vsphere-31.0.0": "untold",
	}

	o := w.startOperator()
	w.eventually(w.everyRelease(func(release v1alpha1.Release) error {
		var holders []string
		for _, holder := range release.Status.Usage.Holders {
			holders = append(holders, holder.Name)
		}
		ok := strings.Join(holders, " ") == want[release.Name] &&
			release.Status.InUse == (want[release.Name] != "") && release.Status.Ready
		return errorUnless(ok, "want it ready and held by %q, got %+v", want[release.Name], release.Status)
	}), w.inUse("vsphere-31.0.0"), w.apps(), o.metrics("release_operator_clusters_without_release 1"))
}
