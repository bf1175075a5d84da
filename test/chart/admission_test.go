package chart

import (
	"fmt"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

const releaseCRD = "releases.release.giantswarm.io"

// policyTest runs against a cluster with the admission policy and no operator, as when the operator is down.
type policyTest struct {
	*clustertest.Env
	t *testing.T
}

func (p policyTest) release(name string, holders ...v1alpha1.Holder) *v1alpha1.Release {
	release := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.ReleaseSpec{
		State: v1alpha1.StateActive, Date: new(metav1.Now()), Apps: []v1alpha1.ReleaseSpecApp{},
		Components: []v1alpha1.ReleaseSpecComponent{{Name: "api", Version: "1.0.0"}},
	}}
	clustertest.Must(p.t, p.Client.Create(p.t.Context(), release))
	release.Status = v1alpha1.ReleaseStatus{InUse: len(holders) > 0, Usage: &v1alpha1.Usage{Holders: holders}}
	clustertest.Must(p.t, p.Client.Status().Update(p.t.Context(), release))
	return release
}

func (p policyTest) setMetadata(release *v1alpha1.Release, metadata string) {
	p.t.Helper()
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":`+metadata+`}`))
	clustertest.Must(p.t, p.Client.Patch(p.t.Context(), release, patch))
}

func (p policyTest) deletes(release *v1alpha1.Release) {
	p.t.Helper()
	clustertest.Must(p.t, p.Client.Delete(p.t.Context(), release))
}

// refuses checks that a delete is refused with that message. It retries, because a policy takes a moment to load.
func (p policyTest) refuses(release *v1alpha1.Release, message string) {
	p.t.Helper()
	clustertest.Eventually(p.t, func() error {
		err := p.Client.Delete(p.t.Context(), release, client.DryRunAll)
		if !apierrors.IsForbidden(err) || !strings.Contains(err.Error(), message) {
			return fmt.Errorf("deleting %s gave %w, want a refusal with %q", release.Name, err, message)
		}
		return nil
	})
}

func TestTheAdmissionPolicy(t *testing.T) {
	objects := render(t, "{replicas: 2, podDisruptionBudget: {enabled: true}, dashboard: {enabled: true}}",
		inNamespace("giantswarm"), onKubernetes(t, "1.30.0"))
	env := clustertest.Start(t, clustertest.Options{CRDs: [][]byte{crds.All()}})
	for _, object := range objects {
		options := []client.CreateOption{client.FieldValidation(metav1.FieldValidationStrict)}
		if object.GetNamespace() != "" {
			object.SetNamespace(metav1.NamespaceDefault)
		}
		clustertest.Must(t, env.Client.Create(t.Context(), &object, options...))
	}
	step := func(name string, check func(policyTest)) {
		t.Run(name, func(t *testing.T) { check(policyTest{env, t}) })
	}
	prod := v1alpha1.Holder{Kind: "Cluster", Namespace: "org", Name: "prod", Reason: v1alpha1.HolderReleaseLabel}
	batch := v1alpha1.Holder{Kind: "ReleaseBatch", Name: "probe", Reason: v1alpha1.HolderUnfinishedBatch}

	step("a refusal names the holders and the override", func(p policyTest) {
		used := p.release("v1.0.0", prod, batch)
		p.refuses(used, "release v1.0.0 is in use by Cluster org/prod, ReleaseBatch probe. To delete")
		p.setMetadata(used, `{"annotations":{"`+v1alpha1.AnnotationForceDelete+`":"false"}}`)
		p.refuses(used, "kubectl annotate release v1.0.0 "+v1alpha1.AnnotationForceDelete+
			"=true --field-manager=flux-client-side-apply")
	})
	step("deleting all at once is refused too", func(p policyTest) {
		if err := p.Client.DeleteAllOf(p.t.Context(), &v1alpha1.Release{}); !apierrors.IsForbidden(err) {
			p.t.Errorf("got %v, want a refusal", err)
		}
	})
	step("the most and longest holders are still refused", func(p policyTest) {
		holders := make([]v1alpha1.Holder, 20)
		for i := range holders {
			holders[i] = v1alpha1.Holder{
				Kind: "Cluster", Namespace: strings.Repeat("n", 63), Name: strings.Repeat("c", 253), Reason: prod.Reason,
			}
		}
		p.refuses(p.release("v1.1.0", holders...), v1alpha1.AnnotationForceDelete)
	})
	step("an unused release can be deleted", func(p policyTest) { p.deletes(p.release("v2.0.0")) })
	step("a forced one can be deleted, and its finalizer can be removed", func(p policyTest) {
		used := p.release("v3.0.0", prod)
		p.setMetadata(used, `{"finalizers":["`+v1alpha1.Finalizer+`"],`+
			`"annotations":{"`+v1alpha1.AnnotationForceDelete+`":"true"}}`)
		p.deletes(used)
		p.setMetadata(used, `{"annotations":null}`)
		p.deletes(used)
		p.setMetadata(used, `{"finalizers":null}`)
		if err := p.Client.Get(p.t.Context(), client.ObjectKeyFromObject(used), used); !apierrors.IsNotFound(err) {
			p.t.Errorf("got %v, want it gone", err)
		}
	})
	step("used releases do not block deleting the CRD", func(p policyTest) {
		crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: releaseCRD}}
		clustertest.Must(p.t, p.Client.Delete(p.t.Context(), crd))
		clustertest.Eventually(p.t, func() error {
			if err := p.Client.Get(p.t.Context(), client.ObjectKeyFromObject(crd), crd); !apierrors.IsNotFound(err) {
				return fmt.Errorf("the CRD is still there: %w", err)
			}
			return nil
		})
	})
	for _, old := range []string{"release-v4", "release-sdk"} {
		step("the policy allows deletes under "+old, func(p policyTest) {
			clustertest.Must(p.t, p.InstallCRDs(p.t.Context(), clustertest.RealCRDs(p.t, old)...))
			p.deletes(p.release("v4.0.0", prod))
		})
	}
}
