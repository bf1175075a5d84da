package apps_test

import (
	"os"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/apps"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube"
	planapps "github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/installed"
)

func TestAdoptedValuesThatAreForbiddenOrMissingStillPinImages(t *testing.T) {
	env := clustertest.Start(t, clustertest.Options{})
	writer := writerWhoMayRead(t, env, "prod-kubeconfig", installed.AdoptedValues("prod-missing").Name)
	pinned := v1alpha1.AppInspection{Name: "forbidden", Images: []string{"image.tag"}}
	visit := apps.Visit{Known: v1alpha1.Inspection{Apps: []v1alpha1.AppInspection{pinned}}}
	visit.Namespace, visit.Name = metav1.NamespaceDefault, "prod"
	for _, app := range []string{"forbidden", "missing"} {
		object := &installed.App{Namespace: visit.Namespace, Name: "prod-" + app, Own: &installed.Own{App: app}}
		object.Own.Spec.ValuesFrom = []v1alpha1.ClusterValuesReference{installed.AdoptedValues(object.Name)}
		visit.Reread = append(visit.Reread, object)
	}

	found, err := writer.Visit(t.Context(), visit)
	want := []v1alpha1.AppInspection{pinned, {Name: "missing", Images: []string{planapps.AnyImage}}}
	if !reflect.DeepEqual(found.Apps, want) || !apierrors.IsForbidden(err) {
		t.Errorf("got %+v and %v, want %+v and Forbidden", found, err, want)
	}
}

// writerWhoMayRead returns a Writer that may read only those Secrets. The first is created, with the cluster's own kubeconfig.
func writerWhoMayRead(t *testing.T, env *clustertest.Env, secrets ...string) *apps.Writer {
	kubeconfig, err := os.ReadFile(env.Admin().Kubeconfig)
	clustertest.Must(t, err)
	named := metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: secrets[0]}
	secret := &corev1.Secret{ObjectMeta: named, Data: map[string][]byte{"value": kubeconfig}}
	for _, object := range []client.Object{
		secret,
		&rbacv1.Role{ObjectMeta: named, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: secrets, Verbs: []string{"get"}},
		}},
		&rbacv1.RoleBinding{ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: named.Name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "operator"}}},
	} {
		clustertest.Must(t, env.Client.Create(t.Context(), object))
	}
	user, err := env.User("operator")
	clustertest.Must(t, err)
	reader, err := user.Client()
	clustertest.Must(t, err)
	clustertest.Eventually(t, func() error { return reader.Get(t.Context(), client.ObjectKeyFromObject(secret), secret) })
	limited, err := kube.NewClient(user.Config())
	clustertest.Must(t, err)
	return &apps.Writer{Client: limited}
}
