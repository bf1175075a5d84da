package handover_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/handover"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

func TestValuesThatCannotBeParsedAreLeftAlone(t *testing.T) {
	env := clustertest.Start(t, clustertest.Options{})
	watches, err := watch.NewClient(env.Config())
	clustertest.Must(t, err)
	for why, text := range map[string]string{
		"a typing mistake": "password: correct-horse\nreplicas: [2\n",
		"too many aliases": "a: &a " + strings.Repeat("correct-horse", 1000) + "\nb: [" + strings.Repeat("*a,", 100) + "]\n",
	} {
		config := tracked.Config{Namespace: env.Namespace(t), Client: watches}
		secret := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: config.Namespace, Name: "web-inherited-values"},
			StringData: map[string]string{v1alpha1.DefaultValuesKey: text},
		}
		clustertest.Must(t, env.Client.Create(t.Context(), secret))

		spec := component.Spec{Chart: "web"}.With(component.Inheritance{Heir: "web", Secret: secret.Name})
		err = handover.SetAside(t.Context(), config, component.Desired{Name: "web", Spec: spec})
		if err == nil || !strings.Contains(err.Error(), secret.Name) || strings.Contains(err.Error(), "correct-horse") {
			t.Errorf("%s: got %v, want an error that names the Secret and quotes none of it", why, err)
		}
		clustertest.Must(t, env.Client.Get(t.Context(), client.ObjectKeyFromObject(secret), secret))
		if got := string(secret.Data[v1alpha1.DefaultValuesKey]); got != text {
			t.Errorf("%s: the Secret now holds %q", why, got)
		}
		if _, err := config.ReadValues(t.Context(), component.Desired{Spec: spec}); (err != nil) != (why == "too many aliases") {
			t.Errorf("%s: reading them gives %v", why, err)
		}
	}
}
