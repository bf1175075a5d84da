package integration

import (
	"strconv"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// refuseDeletion has admission refuse to delete that object, until the returned binding is deleted.
func (w *world) refuseDeletion(kind schema.GroupVersionKind, name string) client.Object {
	meta := metav1.ObjectMeta{Name: "refuse-deletion"}
	rule := admissionv1.NamedRuleWithOperations{ResourceNames: []string{name}}
	rule.Operations = []admissionv1.OperationType{admissionv1.Delete}
	rule.APIGroups, rule.APIVersions, rule.Resources = []string{kind.Group}, []string{"*"}, []string{"*"}
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: meta}
	binding.Spec.PolicyName, binding.Spec.ValidationActions = meta.Name, []admissionv1.ValidationAction{admissionv1.Deny}
	w.create(binding, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{rule}},
		Validations:      []admissionv1.Validation{{Expression: "false", Message: "it is still in use"}},
	}})
	w.eventually(func() error {
		err := w.Client.Delete(w.t.Context(), w.object(kind, name), client.DryRunAll)
		return errorUnless(apierrors.IsInvalid(err), "the policy is not in force: %v", err)
	})
	return binding
}

func TestARefusedUninstallBacksOff(t *testing.T) {
	t.Parallel()
	for backend, c := range map[string]struct {
		kind    schema.GroupVersionKind
		refused string
	}{
		"app": {appKind, "api-1.0.0"}, "flux": {helmReleaseKind, "api-1.0.0"}, "helm": {configMapKind, "settings"},
	} {
		t.Run(backend, func(t *testing.T) {
			w := newWorld(t).withStandIns()
			w.RunStandIns(t, standin.HelmController)
			charts := t.TempDir()
			charttest.Save(t, charts, charttest.Of("api", "1.0.0", charttest.Files{
				"templates/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}",
			}))
			w.create(active("v1.0.0", "api@1.0.0"))
			w.startOperator("--service.delivery.backend="+backend, "--service.delivery.catalogs=control-plane-catalog="+charts)
			w.eventually(w.ready("v1.0.0"))
			policy := w.refuseDeletion(c.kind, c.refused)
			w.delete(releaseKind, "v1.0.0")
			w.eventually(w.event("api-1.0.0", corev1.EventTypeWarning, v1alpha1.EventCollectFailed, "still in use"))

			requests := w.RecordRequests(t, w.user)
			clustertest.Consistently(t, 10*time.Second, func() error {
				made := requests().BeyondUpkeep()
				return errorUnless(len(made) <= 500, "%d requests within 10 s: %s", len(made), made)
			})
			t.Logf("%d requests in 10 s", len(requests().BeyondUpkeep()))

			// Each change to the component queues it at once, whatever the queue's own back-off says.
			requests, edits := w.RecordRequests(t, w.user), 0
			clustertest.Consistently(t, 3*time.Second, func() error {
				edits++
				w.annotate(c.kind, "api-1.0.0", "example.com/edits", strconv.Itoa(edits))
				attempts := requests().Count("delete", "")
				return errorUnless(attempts <= 3, "%d attempts during %d edits", attempts, edits)
			})

			w.must(w.Client.Delete(t.Context(), policy))
			w.eventually(w.gone(c.kind, "api-1.0.0"))
		})
	}
}
