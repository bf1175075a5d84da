package apply_test

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

func (f *fixture) scale(manager string, replicas int32) {
	f.t.Helper()
	name := metav1.ObjectMeta{Namespace: f.namespace, Name: "web"}
	scale := &autoscalingv1.Scale{ObjectMeta: name, Spec: autoscalingv1.ScaleSpec{Replicas: replicas}}
	clustertest.Must(f.t, f.Client.SubResource("scale").Update(f.t.Context(), &appsv1.Deployment{ObjectMeta: name},
		client.WithSubResourceBody(scale), client.FieldOwner(manager)))
}

func TestAnAutoscalerKeepsItsReplicas(t *testing.T) {
	f := newFixture(t, deployment)
	f.apply(apply.Created)
	f.scale("kubectl", 9)
	f.apply(apply.Updated)
	f.expect("2", "spec", "replicas")

	f.scale("kube-controller-manager", 7)
	f.expectNoRequest()
	f.want(deployment, "web:1", "web:2")
	f.apply(apply.Updated)
	f.expect("7", "spec", "replicas")
	f.expectNoRequest()
}

// mutate has a webhook apply the JSON patch to each Deployment of the fixture's namespace.
func (f *fixture) mutate(patch string) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if json.NewDecoder(r.Body).Decode(&review) == nil {
			review.Response = &admissionv1.AdmissionResponse{
				UID: review.Request.UID, Allowed: true,
				Patch: []byte(patch), PatchType: new(admissionv1.PatchTypeJSONPatch),
			}
			_ = json.NewEncoder(w).Encode(review)
		}
	}))
	f.t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	clustertest.Must(f.t, f.Client.Create(f.t.Context(), &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: f.namespace},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name: "mutate.example.com", AdmissionReviewVersions: []string{"v1"},
			SideEffects:  new(registrationv1.SideEffectClassNone),
			ClientConfig: registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: authority},
			NamespaceSelector: &metav1.LabelSelector{
				MatchLabels: map[string]string{corev1.LabelMetadataName: f.namespace},
			},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
				Rule: registrationv1.Rule{
					APIGroups: []string{"apps"}, APIVersions: []string{"v1"}, Resources: []string{"deployments"},
				},
			}},
		}},
	}))
	clustertest.Eventually(f.t, func() error {
		probe := f.stub()
		err := f.Client.Create(f.t.Context(), probe, client.DryRunAll)
		if err != nil || probe.GetLabels()["tier"] != "front" {
			return err
		}
		return errors.New("the webhook is not called yet")
	})
}

func TestMutatingAdmissionIsNotDrift(t *testing.T) {
	f := newFixture(t, deployment)
	f.mutate(`[{"op":"add","path":"/metadata/labels/tier","value":"mutated"},
		{"op":"add","path":"/spec/template/spec/containers/0/image","value":"mirror/web:1"},
		{"op":"add","path":"/spec/template/spec/containers/0/args","value":["serve","--safely"]},
		{"op":"add","path":"/spec/template/spec/nodeSelector","value":{"disk":"any"}}]`)
	f.apply(apply.Created)
	if spec := f.field("spec"); !strings.Contains(spec, "mirror/web:1") {
		t.Fatalf("not mutated: %s", spec)
	}
	f.expectNoRequest()
	f.edit(`{"metadata":{"labels":{"team":"blue"}}}`)
	f.expectNoRequest()

	f.edit(`{"spec":{"replicas":5}}`)
	f.apply(apply.Updated)
	f.expectNoRequest()
}
