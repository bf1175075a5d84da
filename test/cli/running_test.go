package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// shows has a cluster's control plane and workers report these versions of Kubernetes.
func (w *world) shows(name, controlPlane, workers string) {
	w.t.Helper()
	machines := func(version string) map[string]any {
		return map[string]any{"versions": []map[string]any{{"version": "v" + version, "replicas": 1}}}
	}
	w.setStatus(clusterKind, name, map[string]any{"controlPlane": machines(controlPlane), "workers": machines(workers)})
}

func (w *world) patchCluster(name, metadata string) {
	w.t.Helper()
	w.must(w.Client.Patch(w.t.Context(), standin.Cluster(w.namespace, name, ""),
		client.RawPatch(types.MergePatchType, []byte(`{"metadata":`+metadata+`}`))))
}

// awaitBinding waits until the operator has stored what a cluster holds, and returns the revision that it was given.
func (w *world) awaitBinding(name string, holds int) string {
	w.t.Helper()
	var binding v1alpha1.ReleaseBinding
	clustertest.Eventually(w.t, func() error {
		err := w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: w.namespace, Name: name}, &binding)
		if err == nil && len(binding.Spec.Holds) != holds {
			return fmt.Errorf("%s holds %+v", name, binding.Spec.Holds)
		}
		return err
	})
	return binding.Spec.Revision
}

// restrictTo makes the commands' user one who may only read ConfigMaps, workloads and these resources.
func (w *world) restrictTo(resources ...string) {
	var err error
	w.user, err = w.User(w.namespace)
	w.must(err)
	named := metav1.ObjectMeta{Name: w.namespace}
	w.createForTest(&rbacv1.ClusterRole{ObjectMeta: named, Rules: []rbacv1.PolicyRule{{
		APIGroups: []string{"*"}, Verbs: []string{"get", "list", "watch"}, Resources: append(resources,
			"clusterclasses", "pods", "configmaps", "controllerrevisions", "deployments", "statefulsets", "daemonsets", "apps", "configs",
			"releases", "releasebindings", "releasebatches", "releaserollouts", "awsclusters", "azureclusters", "kvmconfigs"),
	}}})
	w.createForTest(&rbacv1.ClusterRoleBinding{
		ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: named.Name},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: w.namespace}},
	})
}

func withCilium(manifest, version string) string {
	return strings.Replace(manifest, "apps: []", "apps: [{name: cilium, version: "+version+"}]", 1)
}

func TestAClusterThatRunsLessThanItsLabelSays(t *testing.T) {
	w := newWorld(t).configure("")
	w.apply(withCilium(release("v3.0.0", "active", "kubernetes@1.35.0"), "1.4.0"), release("v4.0.0", "active", "kubernetes@1.36.0"))
	for _, name := range []string{"wrong", "right", "silent"} {
		w.cluster(name, "3.0.0", "")
	}
	w.shows("wrong", "1.33.6", "1.33.6")
	w.shows("right", "1.35.0", "1.35.0")
	const both, byLabel = "it runs Kubernetes 1.33.6, but its label names v3.0.0, which has 1.35.0", "The label counts for 1 cluster"

	w.ask("status").is(1, "Needs attention", "/wrong VersionMismatch "+both, byLabel).lacks("/right", "/silent")
	w.ask("status", "v3.0.0").is(1, "Needs attention", "/wrong VersionMismatch")
	w.ask("why", "wrong").is(1, both)
	w.ask("why", "right").is(0, "it runs Kubernetes 1.35.0")
	w.ask("why", "silent").is(0, "so its label counts")

	w.ask("find", "kubernetes", "--version", "< 1.34").is(0, "/wrong v3.0.0 1.33.6 (lists 1.35.0) Running", "1 cluster.", byLabel)
	w.ask("find", "kubernetes", "--version", "1.35").is(0, "/right", "/silent", "2 clusters.").lacks("/wrong")
	w.ask("find", "kubernetes", "--version", "< 1.30").is(1, "No release carries", byLabel)
	w.ask("find", "cilium < 1.4").is(2, "1 cluster with a wrong label")

	w.ask("preflight", "wrong").is(1, "Fail Running "+both)
	w.ask("preflight", "right").is(0, "Pass Running it runs Kubernetes 1.35.0")
	w.ask("preflight", "silent").is(0, "so its label counts")
	w.ask("path", "wrong").is(1, both)
	w.ask("path", "silent").is(0, "v3.0.0 -> v4.0.0", byLabel)
	w.ask("path", "--all", "--to", "3.0.0").is(1, "/wrong "+both, "Left out 2 clusters")
	w.rollout(strings.Replace(rolloutFile, "v3.0.0", "v4.0.0", 1), "plan", "-f", "-").is(1, "/wrong Blocked PreflightFailed "+both)
}

func TestAClusterWithoutALabelIsListedUnlessItIsDetached(t *testing.T) {
	w := newWorld(t).configure("")
	w.apply(withCilium(release("v1.0.0", "active", "kubernetes@1.35.0"), "1.4.0"))
	w.cluster("stray", "", "")
	w.shows("stray", "1.33.6", "1.33.6")
	w.ask("status").is(1, "/stray NoReleaseLabel", v1alpha1.AnnotationDetached)
	w.ask("why", "stray").is(1, "it has no release label")
	w.ask("find", "kubernetes < 1.34").is(0, "/stray - 1.33.6 Running")
	w.ask("find", "cilium < 1.4").is(2, "1 cluster with no release label")

	w.patchCluster("stray", `{"annotations": {"`+v1alpha1.AnnotationDetached+`": "true"}}`)
	w.ask("status").is(0).lacks("stray")
	w.ask("why", "stray").is(0, "annotated to need no release")
	w.ask("find", "cilium < 1.4").is(1, "No release carries")
}

func TestASlowUpgradeIsFoundByWhatItMayStillRun(t *testing.T) {
	w := newWorld(t).configure("usage: {upgradehold: 1s}")
	w.apply(withCilium(release("v1.0.0", "deprecated", "kubernetes@1.33.6", "api@1.0.0"), "1.3.0"),
		withCilium(release("v2.0.0", "active", "kubernetes@1.34.1", "api@2.0.0"), "1.4.0"))
	w.cluster("prod", "1.0.0", "")
	w.shows("prod", "1.33.6", "1.33.6")
	w.startOperator("--service.usage.upgradehold=1s")
	old := w.awaitBinding("prod", 1)
	w.runs("api-1.0.0=1.0.0", "api-2.0.0=2.0.0")

	w.patchCluster("prod", `{"labels": {"`+standin.ReleaseLabel+`": "2.0.0", "giantswarm.io/cluster-upgrading": "true"}}`)
	w.shows("prod", "1.34.1", "1.33.6")
	w.awaitBinding("prod", 2)
	w.eventuallySays("Upgrading: it still runs Kubernetes 1.33.6", "status", "v1.0.0") // The upgrade hold has passed.
	w.ask("status").is(0, "Upgrades under way", "/prod v1.0.0 2.0.0 - it runs Kubernetes 1.33.6, 1.34.1")
	w.ask("find", "kubernetes").is(0, "/prod v1.0.0 1.33.6", "/prod v2.0.0 1.34.1", "2 releases, 1 cluster.")
	w.ask("why", "api-1.0.0").is(0, "/prod", "it still runs Kubernetes 1.33.6", "(revision "+old+")")

	w.must(w.Client.Patch(t.Context(), &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: "v1.0.0"}},
		client.RawPatch(types.MergePatchType, []byte(`{"spec": {"apps": [{"name": "cilium", "version": "1.4.0"}]}}`))))
	w.ask("find", "cilium < 1.4").is(0, "/prod v1.0.0 1.3.0 (revision "+old+")", "1 release, 1 cluster.")
}

func TestClustersThatCannotBeListedAreNotNone(t *testing.T) {
	w := newWorld(t).configure("")
	w.apply(release("v1.0.0", "deprecated", "api@1.0.0"), release("v2.0.0", "active", "kubernetes@1.35.0"))
	w.cluster("prod", "1.0.0", "")
	w.restrictTo()
	w.eventuallySays("v1.0.0", "status")
	w.ask("status").is(2, "v1.0.0 deprecated - Unknown 0/1 unknown", "v2.0.0 active 1.35.0 Ready 0/0 unknown")
	for _, line := range []string{"status", "status v1.0.0", "why v1.0.0", "why api-1.0.0", "find api", "find kubernetes", "path --all"} {
		w.ask(strings.Fields(line)...).is(2, "forbidden").lacks("Dormant", "dormant", "0 clusters")
		var compact bytes.Buffer
		inJSON := w.ask(append(strings.Fields(line), "-o", "json")...).is(2)
		w.must(json.Compact(&compact, []byte(inJSON.out)))
		inJSON.out = compact.String()
		inJSON.lacks("Dormant", "dormant", `"clusters":0`, `"orphans":0`, `"onOtherReleases":0`, `"byLabel":0`)
	}
}

func TestWithoutTheBindingCRDTheCommandsStillAnswer(t *testing.T) {
	w := newWorld(t).configure("")
	definition := &apiextensionsv1.CustomResourceDefinition{}
	definition.Name = "releasebindings." + v1alpha1.GroupVersion.Group
	w.must(w.Client.Delete(t.Context(), definition))
	w.apply(release("v1.0.0", "active", "kubernetes@1.33.6"), release("v2.0.0", "active", "kubernetes@1.34.1"))
	w.app("old", "1.0.0", "deployed", "")
	w.cluster("prod", "1.0.0", "")
	w.shows("prod", "1.33.6", "1.33.6")
	w.eventuallySays("InDoubt", "collect")
	for _, line := range []string{"status", "why prod", "find kubernetes", "path prod", "preflight prod", "plan", "collect", "archivable"} {
		w.ask(strings.Fields(line)...).is(0, "the ReleaseBinding CRD is not installed", "release-operator crds")
	}
}

func TestAnOperatorThatCannotListClustersStoresNoZero(t *testing.T) {
	w := newWorld(t).configure("")
	w.apply(release("v1.0.0", "deprecated", "api@1.0.0"))
	w.cluster("prod", "1.0.0", "")
	w.restrictTo()
	named := metav1.ObjectMeta{Name: w.namespace + "-writes"}
	w.createForTest(&rbacv1.ClusterRole{ObjectMeta: named, Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{v1alpha1.GroupVersion.Group}, Resources: []string{"*"}, Verbs: []string{"*"}},
	}})
	w.createForTest(&rbacv1.ClusterRoleBinding{
		ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: named.Name},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: w.namespace}},
	})
	w.startOperator("--kubeconfig=" + w.user.Kubeconfig)
	var stored v1alpha1.Release
	clustertest.Eventually(t, func() error {
		w.must(w.Client.Get(t.Context(), client.ObjectKey{Name: "v1.0.0"}, &stored))
		if stored.Status.Reason == "" {
			return errors.New("v1.0.0 has no status")
		}
		return nil
	})
	if status := stored.Status; status.Usage != nil || status.Reason != v1alpha1.ReasonSourceUnreadable || !status.InUse {
		t.Errorf("the status is %+v", status)
	}
}
