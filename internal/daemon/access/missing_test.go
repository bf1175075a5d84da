package access

import (
	"context"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

// webhookAuthorizer answers every rules review as incomplete. Access reviews go to the real API server.
type webhookAuthorizer struct{ Reviews }

func (o webhookAuthorizer) SelfSubjectRulesReviews() authorizationclient.SelfSubjectRulesReviewInterface {
	return o
}

func (webhookAuthorizer) Create(
	context.Context, *authorizationv1.SelfSubjectRulesReview, metav1.CreateOptions,
) (*authorizationv1.SelfSubjectRulesReview, error) {
	status := authorizationv1.SubjectRulesReviewStatus{Incomplete: true}
	return &authorizationv1.SelfSubjectRulesReview{Status: status}, nil
}

func TestMissingPermissionsAreNamed(t *testing.T) {
	env := clustertest.Start(t, clustertest.Options{})
	namespace := env.Namespace(t)
	user, err := env.User("operator")
	clustertest.Must(t, err)
	reviews, err := authorizationclient.NewForConfig(user.Config())
	clustertest.Must(t, err)

	lease := rule("coordination.k8s.io", "leases", "get", "update")
	lease.ResourceNames = []string{"ours"}
	needed := Rules{
		Everywhere: {rule("", "pods", "list", "watch"), rule("example.com", "releases/status", "patch")},
		"default":  {rule("", "events", "create")},
		namespace:  {rule("", "events", "create", "patch"), lease},
	}
	// Pods in one namespace must not pass for pods everywhere.
	named := metav1.ObjectMeta{Namespace: namespace, Name: user.Name}
	clustertest.Must(t, env.Client.Create(t.Context(), &rbacv1.Role{ObjectMeta: named, Rules: []rbacv1.PolicyRule{
		rule("", "pods", "*"), rule("", "events", "create"), lease,
	}}))
	clustertest.Must(t, env.Client.Create(t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: user.Name},
		Subjects: []rbacv1.Subject{{Kind: "User", Name: user.Name}},
	}))
	want := []string{
		"create events in namespace default",
		"patch events in namespace " + namespace,
		"list, watch pods cluster-wide",
		"patch releases.example.com/status cluster-wide",
	}

	requests := env.RecordRequests(t, user)
	for _, asked := range []Reviews{reviews, webhookAuthorizer{reviews}} {
		if made := requests().Count("create", "selfsubjectaccessreviews"); made > 0 {
			t.Errorf("a complete rules review was followed by %d access reviews", made)
		}
		clustertest.Eventually(t, func() error {
			missing, err := Missing(t.Context(), asked, needed)
			if diff := cmp.Diff(want, missing); err == nil && diff != "" {
				return fmt.Errorf("%T (-want +got):\n%s", asked, diff)
			}
			return err
		})
	}
}
