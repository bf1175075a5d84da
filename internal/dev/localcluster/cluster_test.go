package localcluster_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

var (
	shared = clustertest.Shared(clustertest.Options{})
	must   = clustertest.Must
)

func TestMain(m *testing.M) { shared.Main(m) }

// connect returns a client made from the kubeconfig file, as a separate program would make it.
func connect(t *testing.T, who localcluster.Identity) *kubernetes.Clientset {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", who.Kubeconfig)
	must(t, err)
	return kubernetes.NewForConfigOrDie(config)
}

func TestIdentitiesMayDoOnlyWhatRBACGrants(t *testing.T) {
	env := shared.Get(t)
	namespace := env.Namespace(t)
	user, err := env.User("reader")
	must(t, err)
	account, err := env.ServiceAccount(t.Context(), namespace, "reader")
	must(t, err)
	must(t, env.Client.Create(t.Context(), &rbacv1.Role{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "pods"},
		Rules:      []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}}},
	}))

	for _, who := range []localcluster.Identity{user, account} {
		pods := connect(t, who).CoreV1().Pods(namespace)
		list := func() error {
			_, err := pods.List(t.Context(), metav1.ListOptions{})
			return err
		}
		if err := list(); !apierrors.IsForbidden(err) {
			t.Fatalf("%s without a role: got %v, want Forbidden", who.Name, err)
		}
		must(t, env.Client.Create(t.Context(), &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "pods-"},
			RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: "pods"},
			Subjects:   []rbacv1.Subject{{Kind: "User", Name: who.Name}},
		}))
		clustertest.Eventually(t, list)
	}
}

func TestRecordsOneUsersRequests(t *testing.T) {
	env := shared.Get(t)
	namespace := env.Namespace(t)
	recorded, err := env.User("recorded", localcluster.GroupAdmins)
	must(t, err)
	other, err := env.User("other", localcluster.GroupAdmins)
	must(t, err)
	create := func(who localcluster.Identity) {
		object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "x-"}}
		_, err := connect(t, who).CoreV1().ConfigMaps(namespace).Create(t.Context(), object, metav1.CreateOptions{})
		must(t, err)
	}

	create(recorded)
	requests := env.RecordRequests(t, recorded)
	create(recorded)
	create(other)
	reviews := connect(t, recorded).AuthenticationV1().SelfSubjectReviews()
	_, err = reviews.Create(t.Context(), &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	must(t, err)

	if got, want := requests().String(), "create configmaps 1, create selfsubjectreviews 1"; got != want {
		t.Errorf("requests: got %q, want %q", got, want)
	}
	if got, want := requests().Writes().String(), "create configmaps 1"; got != want {
		t.Errorf("writes: got %q, want %q", got, want)
	}
	if _, err := env.Record(env.Admin()); err == nil {
		t.Error("recording the admin would always count nothing, and must be refused")
	}
}

func TestInstallsAndRemovesCRDs(t *testing.T) {
	env := shared.Get(t)
	namespace := env.Namespace(t)
	must(t, env.InstallCRDs(t.Context(), standin.ClusterCRD))
	must(t, env.InstallCRDs(t.Context(), standin.ClusterCRD))
	must(t, env.Client.Create(t.Context(), standin.Cluster(namespace, "one", "1.0.0")))

	must(t, env.RemoveCRD(t.Context(), "clusters.cluster.x-k8s.io"))
	if err := env.Client.Create(t.Context(), standin.Cluster(namespace, "two", "1.0.0")); err == nil {
		t.Error("created a Cluster without its CRD")
	}
	err := env.InstallCRDs(t.Context(), []byte("kind: Pod"))
	if err == nil || !strings.Contains(err.Error(), "not a CRD") {
		t.Errorf("installing a Pod as a CRD: got %v", err)
	}
}

func TestStandInClusterFitsClusterAPI(t *testing.T) {
	definitions := clustertest.RealCRDs(t, "cluster-capi-v1.14")
	env := shared.Get(t)
	must(t, env.InstallCRDs(t.Context(), definitions...))
	must(t, errors.Join(
		env.Client.Create(t.Context(), standin.Cluster(env.Namespace(t), "one", "1.0.0")),
		env.RemoveCRD(t.Context(), "clusters.cluster.x-k8s.io")))
}

func TestAPIServerComesBackWithItsPortAndData(t *testing.T) {
	env := shared.Get(t)
	key := client.ObjectKey{Name: env.Namespace(t)}
	env.StopAPIServer()
	if err := env.Client.Get(t.Context(), key, &corev1.Namespace{}); err == nil {
		t.Error("a stopped API server answered")
	}
	must(t, env.StartAPIServer(t.Context()))
	must(t, env.Client.Get(t.Context(), key, &corev1.Namespace{}))
}

func TestResetLeavesNothingOfTheLastUse(t *testing.T) {
	ctx := t.Context()
	env := clustertest.Start(t, clustertest.Options{CRDs: [][]byte{standin.ClusterCRD, standin.AppCRD, standin.ConfigCRD}})
	namespace := env.Namespace(t)
	held := standin.Cluster(namespace, "held", "1.0.0")
	held.SetFinalizers([]string{"example.com/never"})
	left := []client.Object{
		held,
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "empty"}},
		&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "extra"}},
	}
	for _, object := range left {
		must(t, env.Client.Create(ctx, object))
	}
	definitions := func() map[string]types.UID {
		var list apiextensionsv1.CustomResourceDefinitionList
		must(t, env.Client.List(ctx, &list))
		uids := map[string]types.UID{}
		for _, definition := range list.Items {
			uids[definition.Spec.Names.Kind] = definition.UID
		}
		return uids
	}
	before := definitions()
	must(t, env.Client.Patch(ctx, &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: "configs.core.giantswarm.io"}},
		client.RawPatch(types.MergePatchType, []byte(`{"spec":{"names":{"shortNames":["edited"]}}}`))))

	must(t, env.Reset(ctx, clustertest.Options{CRDs: [][]byte{standin.ClusterCRD, standin.ConfigCRD, standin.ChartCRD}}))

	for _, object := range append(left, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}) {
		if err := env.Client.Get(ctx, client.ObjectKeyFromObject(object), object); !apierrors.IsNotFound(err) {
			t.Errorf("%s is left: %v", object.GetName(), err)
		}
	}
	must(t, env.Client.Get(ctx, client.ObjectKey{Name: "cluster-admin"}, &rbacv1.ClusterRole{}))
	after := definitions()
	if !slices.Equal(slices.Sorted(maps.Keys(after)), []string{"Chart", "Cluster", "Config"}) ||
		after["Cluster"] != before["Cluster"] || after["Config"] == before["Config"] {
		t.Errorf("the CRDs were %v and are %v, want the same Cluster, a new Config and a Chart", before, after)
	}
	if env.Reset(ctx, clustertest.Options{Controllers: localcluster.WorkloadControllers()}) == nil {
		t.Error("the cluster was reset to options that need another admission plugin")
	}
}
