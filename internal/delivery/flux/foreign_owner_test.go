package flux_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/contract"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/plan/component"
)

func TestNothingForeignIsTakenOver(t *testing.T) {
	charts := map[string]string{"1.0.0": definitions + role, "2.0.0": definitions + role}
	underEachFlux(t, func(t *testing.T, f *flux) {
		for kind, desiredIn := range map[string]func(scene) component.Desired{
			"side by side": func(s scene) component.Desired { return s.version("2.0.0") },
			"a singleton in the wrong namespace": func(s scene) component.Desired {
				astray := s.singleton("2.0.0")
				astray.Spec.Namespace = ""
				return astray
			},
			"an upgrade": func(s scene) component.Desired {
				s.Deploy(at(s.version("2.0.0"), "0.0.0"))
				return s.version("2.0.0")
			},
		} {
			t.Run(kind, func(t *testing.T) {
				s := newScene(t, f, charts)
				s.helmInstall(s.id, definitions+role, nil)
				check, desired := s.Keeps(append(s.data()[:2], s.role())...), desiredIn(s)
				s.Want(desired)
				s.awaitObjectConflict(desired.Name, "ClusterRole chart:"+s.id+" belongs to Helm release "+s.id+"-app/web")
				clustertest.Eventually(t, func() error { return s.attempt(desired.Name, contract.Unneeded) })
				s.Expect(s.helmRelease(desired.Name), `null`, "kind")
				s.expectUntouched(append(s.data()[:2], s.role())...)
				check()
			})
		}
		t.Run("a CRD and a namespace are left as they are", func(t *testing.T) {
			s := newScene(t, f, charts)
			s.helmInstall("other", definitions, nil)
			s.Deploy(s.version("2.0.0"))
			s.expectUntouched(s.data()[:2]...)
		})
		t.Run("an object of no Helm release", func(t *testing.T) {
			s := newScene(t, f, charts)
			s.create(&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "chart:" + s.id}})
			s.Want(s.version("1.0.0"))
			s.awaitObjectConflict(name, "ClusterRole chart:"+s.id+" exists, and does not belong to")
		})
		t.Run("what an uninstall has left is taken", func(t *testing.T) {
			s := newScene(t, f, map[string]string{"1.0.0": data, "2.0.0": data})
			s.deploy("1.0.0", false)
			check := s.Keeps(s.data()...)
			s.remove("1.0.0")
			s.Deploy(s.version("2.0.0"))
			for _, object := range s.data() {
				s.Expect(object, `"web-2-0-0"`, "metadata", "annotations", "meta.helm.sh/release-name")
			}
			check()
		})
	})
}

func (s scene) awaitObjectConflict(name, text string) {
	s.t.Helper()
	s.awaitFailure(name, text)
	if refusal, _ := errors.AsType[component.Error](s.Failure(name)); refusal.Reason != v1alpha1.ReasonObjectConflict {
		s.t.Errorf("got %+v", refusal)
	}
	if observed, _ := s.Observed(name); observed.State == v1alpha1.ComponentReady {
		s.t.Errorf("%s is ready", name)
	}
}

// expectUntouched checks that the objects still belong to what helmInstall has installed.
func (s scene) expectUntouched(objects ...*unstructured.Unstructured) {
	s.t.Helper()
	for _, object := range objects {
		s.Expect(object, `"`+s.id+`-app"`, "metadata", "annotations", "meta.helm.sh/release-namespace")
	}
}

// Nothing reconciles here, so the test answers in Flux's place.
func TestAnObjectIsTakenOnlyIfItsOwnerHasGone(t *testing.T) {
	t.Parallel()
	const refused = `{"status":{"lastHandledReconcileAt":%q,"conditions":[{"type":"Released","status":"False",
		"reason":"InstallFailed","message":%q,"observedGeneration":1,"lastTransitionTime":"2025-01-01T00:00:00Z"}]}}`
	readable := func(s scene) { s.ListAllSecrets() }
	installed := func(s scene) {
		s.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.id, Name: "revision", Labels: map[string]string{
			"owner": "helm", "name": "theirs", "status": "deployed", "version": "1",
		}}})
	}
	storedElsewhere := func(s scene) {
		theirs := s.helmRelease("theirs")
		theirs.SetNamespace(s.Namespace(s.t))
		s.Seed(theirs, `{}`,
			fmt.Sprintf(`{"interval":"1h","releaseName":"theirs","targetNamespace":%q,"chart":%s}`, s.id, webChart))
	}
	for why, c := range map[string]struct {
		kind, key string
		prepare   func(scene)
		conflict  bool
	}{
		"it is installed":           {"ClusterRole", "name", installed, true},
		"Flux stores it elsewhere":  {"ClusterRole", "name", storedElsewhere, true},
		"its records are forbidden": {"ClusterRole", "namespace", func(scene) {}, true},
		"it has gone":               {"PersistentVolume", "namespace", readable, false},
	} {
		t.Run(why, func(t *testing.T) {
			s := newScene(t, &flux{env: shared.Get(t), absent: true}, nil)
			c.prepare(s)
			desired := s.singleton("1.0.0")
			desired.Spec.Namespace = ""
			s.Want(desired)
			s.Expect(s.helmRelease("web"), `true`, "spec", "install", "disableTakeOwnership")

			message := c.kind + ` "a" in namespace "" exists and cannot be imported into the current release: ` +
				`invalid ownership metadata; annotation validation error: key "meta.helm.sh/release-` + c.key +
				`" must equal "web": current value is "theirs"`
			s.EditStatus(s.helmRelease("web"), fmt.Sprintf(refused, "", message))
			if c.conflict {
				s.awaitObjectConflict("web", c.kind+" a belongs to Helm release ")
				s.awaitFailure("web", "`namespace` and `releaseName`")
				s.Expect(s.helmRelease("web"), `1`, "metadata", "generation")
				return
			}
			var request string
			clustertest.Eventually(t, func() error {
				annotations := s.Object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "web").GetAnnotations()
				if request = annotations["reconcile.fluxcd.io/requestedAt"]; request == "" {
					return fmt.Errorf("there is no request to try again in %v", annotations)
				}
				return nil
			})
			s.EditStatus(s.helmRelease("web"), fmt.Sprintf(refused, request, message))
			s.Expect(s.helmRelease("web"), `true`, "spec", "install", "disableWait") // The object is left out.
			takesAfterAnEditThatNeedsNoUpgrade(s)
		})
	}
}

// Such an edit leaves the condition Released at the generation before it.
func takesAfterAnEditThatNeedsNoUpgrade(s scene) {
	s.create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.id, Name: "revision", Labels: map[string]string{
			"owner": "helm", "name": "web", "status": "deployed", "version": "1",
		}},
		StringData: map[string]string{"release": pack(s.t, json.RawMessage(`{"chart":{"metadata":{"version":"1.0.0"}}}`))},
	})
	s.Edit(s.helmRelease("web"), `{"spec":{"timeout":"10m"}}`)
	s.Expect(s.helmRelease("web"), `3`, "metadata", "generation")
	const passed = `"status":"True","reason":"InstallSucceeded","message":"","lastTransitionTime":"2025-01-01T00:00:00Z"`
	s.EditStatus(s.helmRelease("web"), `{"status":{"observedGeneration":3,"conditions":[
		{"type":"Ready","observedGeneration":3,`+passed+`},{"type":"Released","observedGeneration":2,`+passed+`}],
		"history":[{"name":"web","namespace":"a","version":1,"status":"deployed","chartName":"web","chartVersion":"1.0.0",
		"digest":"","configDigest":"","firstDeployed":"2025-01-01T00:00:00Z","lastDeployed":"2025-01-01T00:00:00Z"}]}}`)
	s.Expect(s.helmRelease("web"), `false`, "spec", "upgrade", "disableTakeOwnership")
}
