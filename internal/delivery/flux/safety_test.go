package flux_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/contract"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Parts of a manifest. ID stands for a name that is unique to the test, and VERSION for the chart's version.
const (
	definitions = contract.Definition + contract.Namespace
	data        = definitions + contract.Volume
	claim       = contract.Claim
	role        = `---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "chart:ID", labels: {version: VERSION}}
`
)

var configMap = contract.ConfigMap

func at(desired component.Desired, version string) component.Desired {
	desired.Spec.Version = version
	return desired
}

// scene is a back end with a chart of its own, which is named after its namespace.
type scene struct {
	*contract.Rig
	t  *testing.T
	id string
}

// newScene publishes the chart at each version. Each also gets a ConfigMap named after the version.
func newScene(t *testing.T, f *flux, manifests map[string]string) scene {
	t.Parallel()
	r := f.start(t)
	s := scene{r, t, r.Config.Namespace}
	f.publish(t, s.id, "0.0.0", configMap("0.0.0"))
	for version, manifest := range manifests {
		filled := contract.Fill(manifest, s.id, version)
		f.publish(t, s.id, version, configMap(version)+filled)
	}
	f.addRepository(r)
	return s
}

func (s scene) version(version string) component.Desired {
	spec := component.Spec{Catalog: "stable", Chart: s.id, Version: version}
	return component.Desired{Name: "web-" + version, Spec: spec}
}

func (s scene) helmRelease(name string) *unstructured.Unstructured {
	return s.Stub("helm.toolkit.fluxcd.io/v2", "HelmRelease", name)
}

// seedPlain creates a HelmRelease of ours without post-renderers or retries, as earlier operators did.
func (s scene) seedPlain(desired component.Desired, helmRelease string) {
	s.Seed(s.helmRelease(desired.Name), `{"giantswarm.io/managed-by":"release-operator"}`, fmt.Sprintf(
		`{"interval":"10m","releaseName":%q,"chart":{"spec":{"chart":%q,"version":%q,
		"sourceRef":{"kind":"HelmRepository","name":"stable"}}}}`, helmRelease, s.id, desired.Spec.Version))
}

func (s scene) deploy(version string, plain bool) {
	s.t.Helper()
	desired := s.version(version)
	if plain {
		s.seedPlain(desired, component.HelmReleaseName(desired.Name))
		s.Await(desired.Name, "seen", func(component.Observed) bool { return true })
	}
	s.Deploy(desired)
	s.Expect(s.helmRelease(desired.Name), `1`, "metadata", "generation")
}

// join deploys a version that shares the ClusterRole with another.
func (s scene) join(version string, plain bool) {
	s.t.Helper()
	if plain {
		s.deploy(version, true)
	} else {
		s.share(s.version(version))
	}
}

// share gets a new HelmRelease past its check, by an upgrade in place while the ClusterRole is missing.
func (s scene) share(desired component.Desired) {
	s.t.Helper()
	s.Deploy(at(desired, "0.0.0"))
	clustertest.Must(s.t, s.Client.Delete(s.t.Context(), s.role()))
	s.Deploy(desired)
}

// attempt makes one attempt at a removal. It repeats only after a conflict, which Flux's writes of status can cause.
func (s scene) attempt(name string, recheck func(context.Context) error) (err error) {
	s.Forget(name)
	clustertest.Eventually(s.t, func() error {
		observed, _ := s.Observed(name)
		err = s.Backend.Remove(s.t.Context(), observed, recheck)
		if apierrors.IsConflict(err) {
			return err
		}
		return nil
	})
	return err
}

// remove repeats the removal, as the controller would, until the version is gone.
func (s scene) remove(version string) {
	s.t.Helper()
	name := s.version(version).Name
	clustertest.Eventually(s.t, func() error { return s.attempt(name, contract.Unneeded) })
	s.Expect(s.helmRelease(name), `null`, "kind")
	s.Expect(s.Stub("v1", "ConfigMap", version), `null`, "kind")
}

func (s scene) role() *unstructured.Unstructured {
	return s.Stub("rbac.authorization.k8s.io/v1", "ClusterRole", "chart:"+s.id)
}

func (s scene) data() []*unstructured.Unstructured {
	return []*unstructured.Unstructured{
		s.Stub("apiextensions.k8s.io/v1", "CustomResourceDefinition", "things."+s.id+".example.com"),
		s.Stub("v1", "Namespace", s.id+"-data"), s.Stub("v1", "PersistentVolume", s.id),
	}
}

func (s scene) expectError(err error, text string) {
	s.t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		s.t.Fatalf("got %v, want an error with %q", err, text)
	}
}

func TestSafety(t *testing.T) {
	underEachFlux(t, func(t *testing.T, f *flux) {
		for made, plain := range map[string]bool{"new": false, "plain": true} {
			t.Run(made+"/withdrawing the newer version", func(t *testing.T) { withdraws(t, f, plain, "2.0.0", "1.0.0") })
			t.Run(made+"/withdrawing the older version", func(t *testing.T) { withdraws(t, f, plain, "1.0.0", "2.0.0") })
			t.Run(made+"/an upgrade drops objects", func(t *testing.T) { upgradeDrops(t, f, plain) })
			t.Run(made+"/a failed install is retried", func(t *testing.T) { retries(t, f, plain) })
		}
		for name, test := range map[string]func(*testing.T, *flux){
			"another release has removed the mark":       markRemoved,
			"a removal is called off":                    calledOff,
			"Helm's records cannot be read":              recordsUnreadable,
			"a user's suspension is a pause":             userSuspends,
			"our own suspension is undone":               weSuspend,
			"a slow removal holds up no other":           goesPastSlowRemoval,
			"a stranger's Helm release has an object":    sparesStrangersObject,
			"a new version waits for an uninstall":       waitsForUninstall,
			"a version that never got ready is replaced": replacesUnready,
			"a mistyped version is taken back":           takesBack,
			"a version that failed can still be fixed":   fixesFailed,
		} {
			t.Run(name, func(t *testing.T) { test(t, f) })
		}
	})
}

func withdraws(t *testing.T, f *flux, plain bool, first, last string) {
	s := newScene(t, f, map[string]string{"1.0.0": data + role, "2.0.0": definitions + role})
	s.deploy("1.0.0", plain)
	s.join("2.0.0", plain)
	checkData, checkRole := s.Keeps(s.data()...), s.Keeps(s.role())

	s.remove(first)
	// Marking objects takes an upgrade, which must not leave the older version's CRD in place.
	s.Expect(s.data()[0], `"2.0.0"`, "metadata", "labels", "version")
	s.Deploy(s.version(last))
	checkData()
	checkRole()

	s.remove(last)
	checkData()
	s.Expect(s.role(), `null`, "kind")
}

func upgradeDrops(t *testing.T, f *flux, plain bool) {
	s := newScene(t, f, map[string]string{"1.0.0": role, "2.0.0": data + role, "2.0.1": ""})
	s.deploy("1.0.0", plain)
	s.join("2.0.0", plain)
	check := s.Keeps(append(s.data(), s.role())...)
	s.Deploy(at(s.version("2.0.0"), "2.0.1"))
	s.Expect(s.Stub("v1", "ConfigMap", "2.0.0"), `null`, "kind")
	check()
}

// An upgrade looks for the mark on the live object, which a plain HelmRelease has written last.
func markRemoved(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": data, "2.0.0": data, "2.0.1": ""})
	s.deploy("2.0.0", false)
	s.deploy("1.0.0", true)
	s.Expect(s.data()[0], `null`, "metadata", "annotations", "helm.sh/resource-policy")
	check := s.Keeps(s.data()...)
	s.Deploy(at(s.version("2.0.0"), "2.0.1"))
	check()
}

func retries(t *testing.T, f *flux, plain bool) {
	s := newScene(t, f, map[string]string{"1.0.0": data, "2.0.0": definitions + configMap("late, namespace: ID-late")})
	s.deploy("1.0.0", plain)
	check := s.Keeps(s.data()...)
	failing := s.version("2.0.0")
	if plain {
		s.seedPlain(failing, "web-2-0-0")
	} else {
		s.Want(failing)
	}
	s.Await(failing.Name, "failed", func(o component.Observed) bool { return o.State == v1alpha1.ComponentFailed })
	missing := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.id + "-late"}}
	clustertest.Must(t, s.Client.Create(t.Context(), missing))
	s.Deploy(failing)
	check()
}

func fixesFailed(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": data + configMap("late, namespace: ID-late"), "1.0.1": data})
	s.Want(s.version("1.0.0"))
	s.Await("web-1.0.0", "failed", func(o component.Observed) bool { return o.State == v1alpha1.ComponentFailed })
	s.Deploy(at(s.version("1.0.0"), "1.0.1"))
}

// The upgrade that marks the claim fails too, because the claim is never bound. It still counts.
func replacesUnready(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": claim, "1.0.1": ""})
	s.Seed(s.helmRelease(name), `{"giantswarm.io/managed-by":"release-operator"}`, fmt.Sprintf(
		`{"interval":"10m","timeout":"3s","releaseName":"web-1-0-0","chart":{"spec":{"chart":%q,"version":"1.0.0",
		"sourceRef":{"kind":"HelmRepository","name":"stable"}}}}`, s.id))
	s.Await(name, "failed", func(o component.Observed) bool { return o.State == v1alpha1.ComponentFailed })
	check := s.Keeps(s.Stub("v1", "PersistentVolumeClaim", "claim"))
	s.Deploy(at(s.version("1.0.0"), "1.0.1"))
	check()
}

// Flux cannot mark anything while it has no chart, so the only safe change is back to what runs.
func takesBack(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": data, "1.0.1": ""})
	s.deploy("1.0.0", true)
	check := s.Keeps(s.data()...)
	s.Forget(name)
	s.Edit(s.helmRelease(name), `{"spec":{"chart":{"spec":{"version":"9.9.9`+standin.SuffixFails+`"}}}}`)
	s.Want(at(s.version("1.0.0"), "1.0.1"))
	clustertest.Eventually(t, func() error {
		if err := s.Failure(name); err == nil || !strings.Contains(err.Error(), "it could delete") {
			return fmt.Errorf("the upgrade was not refused: %w", err)
		}
		return nil
	})
	s.Deploy(s.version("1.0.0"))
	s.Deploy(at(s.version("1.0.0"), "1.0.1"))
	check()
}

func calledOff(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": data, "2.0.0": data})
	s.deploy("1.0.0", true)
	s.deploy("2.0.0", true)
	release := s.helmRelease("web-1.0.0")
	check := s.Keeps(release, s.Stub("v1", "ConfigMap", "1.0.0"))
	needed := errors.New("it is needed again")
	neededOnceMarked := func(context.Context) error {
		if s.Object(release.GetAPIVersion(), release.GetKind(), release.GetName()).GetGeneration() > 1 {
			return needed
		}
		return nil
	}
	s.expectError(s.attempt("web-1.0.0", neededOnceMarked), needed.Error())
	s.Deploy(s.version("1.0.0"))
	s.Expect(s.data()[0], `"2.0.0"`, "metadata", "labels", "version")
	check()
}

func goesPastSlowRemoval(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": ""})
	s.deploy("1.0.0", false)
	other := at(web, "1.0.0"+standin.SuffixUnpublished)
	other.Name = "other"
	s.Want(other)
	s.Await(other.Name, "failed", func(o component.Observed) bool { return o.State == v1alpha1.ComponentFailed })
	clustertest.Must(t, s.attempt(name, func(context.Context) error { return s.attempt(other.Name, contract.Unneeded) }))
	s.Expect(s.helmRelease(other.Name), `null`, "kind")
}

// Somebody's HelmRelease takes the ClusterRole over, as Flux does by default.
func sparesStrangersObject(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": role})
	s.deploy("1.0.0", false)
	theirs := s.in(s.Namespace(t))
	f.addRepository(theirs.Rig)
	theirs.deploy("1.0.0", true)
	check := s.Keeps(s.role())
	if err := s.attempt(name, contract.Unneeded); !errors.As(err, new(component.Risk)) {
		t.Fatalf("without their records, the removal gave %v", err)
	}
	s.ListAllSecrets()
	s.remove("1.0.0")
	check()
}

func recordsUnreadable(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": data, "1.0.1": ""})
	s.deploy("1.0.0", true)
	check := s.Keeps(append(s.data(), s.helmRelease("web-1.0.0"))...)
	s.Revoke("secrets", "list")
	want := "cannot read Helm's Secrets in namespace " + s.id + ": grant the operator list on secrets there"
	s.expectError(s.attempt("web-1.0.0", contract.Unneeded), want)
	s.expectError(s.Backend.Ensure(t.Context(), at(s.version("1.0.0"), "1.0.1")), want)
	s.Expect(s.helmRelease("web-1.0.0"), `1`, "metadata", "generation")
	check()

	// Flux would wait for the Namespace to go, and no controller here empties one.
	s.Edit(s.helmRelease(name), `{"spec":{"uninstall":{"disableWait":true}}}`)
	risk, _ := errors.AsType[component.Risk](s.attempt(name, contract.Unneeded))
	s.Edit(s.helmRelease(name), fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, v1alpha1.AnnotationAcceptRisk, risk.ID))
	s.remove("1.0.0")
}

func userSuspends(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": "", "1.0.1": ""})
	s.deploy("1.0.0", false)
	release, next := s.helmRelease("web-1.0.0"), at(s.version("1.0.0"), "1.0.1")
	s.Edit(release, `{"spec":{"suspend":true}}`)
	s.Expect(release, `2`, "status", "observedGeneration")
	s.Await(next.Name, "paused", func(o component.Observed) bool { return o.Paused && o.State != v1alpha1.ComponentReady })

	s.expectError(s.attempt(next.Name, contract.Unneeded), "paused")
	clustertest.Must(t, s.Backend.Ensure(t.Context(), next))
	s.Expect(release, `2`, "metadata", "generation")

	s.Edit(release, `{"spec":{"suspend":false}}`)
	s.Deploy(next)
}

func weSuspend(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": ""})
	s.deploy("1.0.0", false)
	// The twin is suspended from the start, or the two would take turns to upgrade their Helm release.
	s.Seed(s.helmRelease("twin"), `{}`, `{"interval":"1h","suspend":true,"releaseName":"web-1-0-0","chart":`+webChart+`}`)
	s.Revoke("helmreleases", "delete")
	if err := s.attempt("web-1.0.0", contract.Unneeded); !apierrors.IsForbidden(err) {
		t.Fatalf("the removal gave %v", err)
	}
	release := s.helmRelease("web-1.0.0")
	s.Expect(release, `true`, "spec", "suspend")
	s.Restart()
	s.Deploy(s.version("1.0.0"))
	s.Expect(release, `false`, "spec", "suspend")
}

func waitsForUninstall(t *testing.T, f *flux) {
	s := newScene(t, f, map[string]string{"1.0.0": role, "2.0.0": role})
	s.deploy("1.0.0", false)
	old := s.helmRelease("web-1.0.0")
	s.Edit(old, `{"metadata":{"finalizers":["finalizers.fluxcd.io","example.com/slow"]}}`)
	clustertest.Must(t, s.attempt("web-1.0.0", contract.Unneeded))
	s.Await("web-1.0.0", "terminating", func(o component.Observed) bool { return o.Terminating })
	s.expectError(s.Backend.Ensure(t.Context(), s.version("2.0.0")), "waiting for Flux to uninstall")

	s.Expect(old, `["example.com/slow"]`, "metadata", "finalizers")
	s.Edit(old, `{"metadata":{"finalizers":null}}`)
	s.Deploy(s.version("2.0.0"))
	s.Expect(s.role(), `"2.0.0"`, "metadata", "labels", "version")
}

// Nothing reconciles here, so the test decides how far Flux has got.
func TestRemovalIsRefusedWhileItsEffectIsUnknown(t *testing.T) {
	t.Parallel()
	const upgrading = `{"status":{"conditions":[{"type":"Ready","status":"Unknown","reason":"Progressing","message":"",
		"lastTransitionTime":"2025-01-01T00:00:00Z"}]}}`
	store := func(s scene, content string) {
		clustertest.Must(s.t, s.Client.Create(s.t.Context(), &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: s.id, Name: "revision", Labels: map[string]string{
				"owner": "helm", "name": "web-1-0-0", "status": "deployed", "version": "1",
			}},
			StringData: map[string]string{"release": content},
		}))
	}
	edit := func(patch string) func(scene) { return func(s scene) { s.Edit(s.helmRelease(name), patch) } }
	for want, prepare := range map[string]func(scene){
		"in another cluster":          edit(`{"spec":{"kubeConfig":{"secretRef":{"name":"remote"}}}}`),
		"Secrets in namespace other":  edit(`{"spec":{"storageNamespace":"other"}}`),
		"installing or upgrading":     func(s scene) { s.EditStatus(s.helmRelease(name), upgrading) },
		"cannot read Secret revision": func(s scene) { store(s, "garbage") },
		"a ClusterClass may use AWSMachineTemplate a": func(s scene) {
			store(s, packed(s.t, "{apiVersion: infrastructure.cluster.x-k8s.io/v1, kind: AWSMachineTemplate, metadata: {name: a}}"))
		},
		"has not rendered it yet": func(s scene) {
			store(s, packed(s.t, role))
			s.seedPlain(s.version("2.0.0"), "web-2-0-0")
		},
		"could delete PersistentVolumeClaim claim": func(s scene) {
			store(s, packed(s.t, claim))
			observed, _ := s.Observed(name)
			s.expectError(s.Backend.Remove(s.t.Context(), observed, contract.Unneeded), "Flux is marking")
			s.EditStatus(s.helmRelease(name), `{"status":{"conditions":[{"type":"Ready","status":"False","message":"",
				"reason":"UpgradeFailed","observedGeneration":2,"lastTransitionTime":"2025-01-01T00:00:00Z"}]}}`)
		},
	} {
		t.Run(want, func(t *testing.T) {
			s := newScene(t, &flux{env: shared.Get(t), absent: true}, nil)
			s.seedPlain(s.version("1.0.0"), "web-1-0-0")
			s.Await(name, "seen", func(component.Observed) bool { return true })
			check := s.Keeps(s.helmRelease(name))
			prepare(s)
			s.expectError(s.attempt(name, contract.Unneeded), want)
			check()
		})
	}
}

// packed returns a revision with that manifest, as Helm stores it.
func packed(t *testing.T, manifest string) string {
	return pack(t, map[string]string{"manifest": manifest})
}

func pack(t *testing.T, revision any) string {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	err := json.NewEncoder(zipper).Encode(revision)
	clustertest.Must(t, errors.Join(err, zipper.Close()))
	return base64.StdEncoding.EncodeToString(zipped.Bytes())
}

// An older Flux's CRD lacks some fields, and the API server refuses those.
func TestAnOlderFluxInstallsOnlyIfItCanLeaveForeignObjectsAlone(t *testing.T) {
	t.Parallel()
	const anything = "{type: object, x-kubernetes-preserve-unknown-fields: true}"
	env := clustertest.Start(t, clustertest.Options{})
	install := func(fields string) {
		action := "{type: object, properties: {crds: {type: string}" + fields + "}}"
		spec := fmt.Sprintf("spec: {type: object, properties: {releaseName: {type: string}, interval: {type: string}, "+
			"chart: %[1]s, postRenderers: {type: array, items: %[1]s}, install: %[2]s, upgrade: %[2]s}}", anything, action)
		definition := strings.Replace(string(standin.HelmReleaseCRD), "spec: "+anything, spec, 1)
		clustertest.Must(t, env.InstallCRDs(t.Context(), []byte(definition)))
	}
	install("")
	env.RunStandIns(t, standin.HelmController)
	r := contract.Start(t, env, config)
	r.Want(web)
	scene{Rig: r, t: t}.awaitFailure(name, "needs Flux 2.5")
	r.Expect(releaseOf(r), `null`, "kind")

	install(", disableTakeOwnership: {type: boolean}")
	r.Deploy(web)
	r.Expect(releaseOf(r), `{"crds":"Create","disableTakeOwnership":true}`, "spec", "install")
}
