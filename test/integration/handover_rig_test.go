package integration

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	ssautils "github.com/fluxcd/pkg/ssa/utils"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/delivery/history"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// objectKinds has the kind of a component's object under each back end.
var objectKinds = map[string]schema.GroupVersionKind{"app": appKind, "flux": helmReleaseKind, "helm": configMapKind}

// manifestOf is that of each chart. An uninstall would delete all of it.
func manifestOf(chart, version string) string {
	service := chart
	if chart == twin {
		service += "-" + strings.ReplaceAll(version, ".", "")
	}
	return fmt.Sprintf(`apiVersion: v1
kind: Service
metadata: {name: %[3]s, annotations: {version: %[2]q}}
spec: {type: ExternalName, externalName: example.com}
---
apiVersion: v1
kind: Namespace
metadata: {name: %[1]s-data}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.%[1]s.example.com}
spec:
  group: %[1]s.example.com
  names: {kind: Thing, plural: things}
  scope: Cluster
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: v%[2]s}}}]
`, chart, version, service)
}

// twin is a chart whose versions can run side by side, as they share only a CRD and a Namespace.
const twin = "twin"

var platformCharts = []string{"api", "dns", "old"}

// platform is a cluster with the controllers of all back ends, whose operator has the permissions that its chart grants.
type platform struct {
	*world
	catalogURL string
	backend    string
	operator   *operator
	// withConfigs is true if the app back end creates Configs.
	withConfigs bool
	// roles are the chart's objects that are installed, and objects are those of the components' charts.
	roles, objects []*unstructured.Unstructured
}

// underEachPlatform runs the test against the stand-ins, and against the real controllers if they are given.
func underEachPlatform(t *testing.T, test func(*platform)) {
	t.Parallel()
	t.Run("stand-ins", func(t *testing.T) {
		test(newStandInPlatform(t))
	})
	t.Run("real", func(t *testing.T) {
		fluxDir, appDir := os.Getenv(localcluster.FluxVariable), os.Getenv(localcluster.AppPlatformVariable)
		if fluxDir == "" || appDir == "" {
			t.Skipf("set %s and %s to run this test", localcluster.FluxVariable, localcluster.AppPlatformVariable)
		}
		p := newPlatform(t)
		p.startControllers(fluxDir, appDir)
		test(p)
	})
}

func newStandInPlatform(t *testing.T) *platform {
	p := newPlatform(t, standin.AppCRD, standin.ChartCRD, standin.HelmReleaseCRD)
	p.RunStandIns(t, standin.AppPlatform(manifestOf), standin.HelmControllerWith(manifestOf))
	return p
}

func newPlatform(t *testing.T, definitions ...[]byte) *platform {
	definitions = append(definitions, crds.All(), standin.ConfigCRD, standin.ClusterCRD)
	env := pool.Get(t, clustertest.Options{CRDs: definitions, Controllers: []string{"garbagecollector"}})
	p := &platform{world: &world{Env: env, t: t, namespace: "giantswarm"}}
	p.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: p.namespace}})
	var err error
	p.user, err = env.ServiceAccount(t.Context(), p.namespace, "release-operator")
	p.must(err)

	catalog := charttest.NewCatalog(t)
	for _, chart := range append(slices.Clone(platformCharts), twin) {
		for _, version := range []string{"1.0.0", "1.1.0"} {
			catalog.Publish(t, charttest.Of(chart, version, charttest.Files{"templates/all.yaml": manifestOf(chart, version)}))
		}
	}
	p.catalogURL = charttest.Serve(t, catalog)
	return p
}

func (p *platform) startControllers(fluxDir, appDir string) {
	endLater := func(controllers []*process.Process, err error) {
		for _, controller := range controllers {
			p.t.Cleanup(func() {
				if controller.Kill(); p.t.Failed() {
					p.t.Logf("a controller's log ends with:\n%s", controller.LogTail())
				}
			})
		}
		p.must(err)
	}
	p.must(p.InstallFluxCRDs(p.t.Context(), fluxDir))
	endLater(p.StartFlux(fluxDir, p.Admin()))
	endLater(p.StartAppPlatform(p.t.Context(), appDir))

	catalogs, err := ssautils.ReadObjects(strings.NewReader(fmt.Sprintf(`apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: %[1]s, namespace: %[2]s}
spec: {interval: 1h, url: %[3]q}
---
apiVersion: application.giantswarm.io/v1alpha1
kind: Catalog
metadata: {name: %[1]s, namespace: %[2]s}
spec: {title: a, description: "", logoURL: "", storage: {type: helm, URL: %[3]q}, repositories: [{type: helm, URL: %[3]q}]}
`, component.DefaultCatalog, p.namespace, p.catalogURL)))
	p.must(err)
	p.create(catalogs[0], catalogs[1])
}

// switchTo does what an upgrade of the operator's chart with those values would.
func (p *platform) switchTo(backend, previous string, flags ...string) {
	p.t.Helper()
	if p.operator != nil {
		p.operator.Kill()
	}
	template := exec.CommandContext(p.t.Context(), clustertest.Tool(p.t, "helm"), "template", "../../helm/release-operator",
		"--namespace", p.namespace, "--set", "rbac.charts.clusterRole=cluster-admin,rbac.charts.clusterWide=true",
		"--set", "service.delivery.backend="+backend+",rbac.previousBackend="+previous)
	template.Env = []string{"HOME=" + p.t.TempDir()}
	manifest, err := template.Output()
	p.must(err)
	objects, err := ssautils.ReadObjects(bytes.NewReader(manifest))
	p.must(err)

	for _, role := range p.roles {
		p.must(p.Client.Delete(p.t.Context(), role))
	}
	p.roles = nil
	for _, object := range objects {
		if object.GroupVersionKind().Group == rbacv1.GroupName {
			p.roles = append(p.roles, object)
			p.create(object)
		}
	}
	p.backend = backend
	p.restart(flags...)
}

func (p *platform) restart(flags ...string) {
	if p.operator != nil {
		p.operator.Kill()
	}
	p.operator = p.startOperator(append(flags, "--service.delivery.backend="+p.backend,
		fmt.Sprint("--service.delivery.skipconfig=", !p.withConfigs),
		"--service.delivery.catalogs="+component.DefaultCatalog+"="+p.catalogURL)...)
}

func (p *platform) editComponent(release *v1alpha1.Release, name string, edit func(*v1alpha1.ReleaseSpecComponent)) {
	p.must(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored := &v1alpha1.Release{}
		p.must(p.Client.Get(p.t.Context(), client.ObjectKeyFromObject(release), stored))
		for i := range stored.Spec.Components {
			if stored.Spec.Components[i].Name == name {
				edit(&stored.Spec.Components[i])
			}
		}
		return p.Client.Update(p.t.Context(), stored)
	}))
}

// ours returns the components' objects under a back end.
func (p *platform) ours(backend string) []unstructured.Unstructured {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(objectKinds[backend])
	selectors := []client.ListOption{client.MatchingLabels{v1alpha1.LabelManagedBy: v1alpha1.Manager}}
	if backend == "helm" {
		selectors = []client.ListOption{client.HasLabels{helm.LabelHelmRelease}}
	}
	p.must(p.Client.List(p.t.Context(), list, selectors...))
	return list.Items
}

// handedOver checks that each component has an object of the present back end, and none of the previous one.
func (p *platform) handedOver(previous string) check {
	return func() error {
		left, taken := len(p.ours(previous)), len(p.ours(p.backend))
		return errorUnless(left == 0 && taken == len(platformCharts), "%s has %d objects, and %s has %d", previous, left, p.backend, taken)
	}
}

// says checks that the release's message about a component has the phrase.
func (p *platform) says(release, name, phrase string) check {
	return p.statusOf(release, func(status v1alpha1.ReleaseStatus) bool {
		return slices.ContainsFunc(status.Components, func(each v1alpha1.ComponentStatus) bool {
			return each.Name == name && strings.Contains(each.Message, phrase)
		})
	})
}

// isKept checks that the component's object says that an edit has dropped it.
func (p *platform) isKept(name string) check {
	return func() error {
		object, err := p.get(objectKinds[p.backend], name)
		kept := object.GetAnnotations()[v1alpha1.AnnotationKept]
		return cmp.Or(err, errorUnless(strings.Contains(kept, "ComponentDropped"), "%s is kept for %q", name, kept))
	}
}

func (p *platform) rememberObjects() {
	for _, chart := range platformCharts {
		objects, err := ssautils.ReadObjects(strings.NewReader(manifestOf(chart, "")))
		p.must(err)
		for _, object := range objects {
			p.must(p.Client.Get(p.t.Context(), client.ObjectKey{Namespace: p.namespace, Name: object.GetName()}, object))
			p.objects = append(p.objects, object)
		}
	}
}

// intact checks that the remembered objects have never been deleted, and still belong to the same Helm releases.
func (p *platform) intact() check {
	return func() error {
		const owner = "meta.helm.sh/release-name"
		for _, before := range p.objects {
			now := before.DeepCopy()
			if err := p.Client.Get(p.t.Context(), client.ObjectKeyFromObject(before), now); err != nil {
				return err
			}
			moved := before.GetKind() == "Service" && now.GetAnnotations()[owner] != before.GetAnnotations()[owner]
			if now.GetUID() != before.GetUID() || now.GetDeletionTimestamp() != nil || moved {
				return fmt.Errorf("%v became %v", before, now)
			}
		}
		return nil
	}
}

// deployed checks the last revision of a Helm release.
func (p *platform) deployed(name string, expected func(*history.Revision) bool) check {
	return func() error {
		var secrets corev1.SecretList
		p.must(p.Client.List(p.t.Context(), &secrets, client.MatchingLabels{"owner": "helm", "name": name}))
		var revisions []*history.Revision
		for _, secret := range secrets.Items {
			revisions = append(revisions, history.Read(&secret))
		}
		last := history.Sorted(revisions).Last()
		if last == nil {
			return fmt.Errorf("there is no Helm release %s", name)
		}
		return errorUnless(last.Status == "deployed" && expected(last),
			"Helm release %s is %s at %s with %s", name, last.Status, last.Version, last.Values)
	}
}

func (p *platform) runs(name, version string) check {
	return p.deployed(name, func(last *history.Revision) bool { return last.Version == version })
}

func (p *platform) runsWith(name, values string) {
	p.t.Helper()
	p.eventually(p.deployed(name, func(last *history.Revision) bool {
		return component.ValuesDigest(last.Values) == component.ValuesDigest([]byte(values))
	}))
}

// keepsSecrets checks that no password shows anywhere but in a Secret.
func (p *platform) keepsSecrets() check {
	return func() error {
		shown := p.operator.log()
		for _, kind := range []schema.GroupVersionKind{appKind, helmReleaseKind, configMapKind, releaseKind, eventKind} {
			list := &unstructured.UnstructuredList{}
			list.SetGroupVersionKind(kind)
			p.must(p.Client.List(p.t.Context(), list))
			encoded, _ := json.Marshal(list)
			shown += string(encoded)
		}
		return errorUnless(!strings.Contains(shown, listedPassword) && !strings.Contains(shown, inheritedPassword),
			"a password shows: %s", shown)
	}
}
