package integration

import (
	"fmt"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// everyGroup lists the API groups that the operator touches in these tests.
var everyGroup = []string{
	"", "apps", "batch", "coordination.k8s.io", "apiextensions.k8s.io",
	releaseKind.Group, appKind.Group, configKind.Group, helmReleaseKind.Group,
	clusterKind.Group, "infrastructure.giantswarm.io", "provider.giantswarm.io",
}

// role lets a test take permissions from the operator and give them back.
type role struct {
	w      *world
	object *rbacv1.ClusterRole
}

// useRole makes operators that start from now on run under a role that allows all they need.
func (w *world) useRole() *role {
	w.t.Helper()
	var err error
	w.user, err = w.User("limited-" + w.namespace)
	w.must(err)
	name := metav1.ObjectMeta{Name: w.user.Name}
	r := &role{w, &rbacv1.ClusterRole{ObjectMeta: name}}
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: name,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name.Name},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name.Name}},
	}
	w.create(r.object, binding)
	r.allowAll()
	return r
}

func (r *role) allowAll() {
	r.w.t.Helper()
	r.set(rbacv1.PolicyRule{APIGroups: everyGroup, Resources: []string{"*"}, Verbs: []string{"*"}})
	for _, group := range everyGroup {
		r.w.eventually(r.may("deletecollection", group, true))
	}
}

// deny takes verbs away in one API group, and undoes any earlier deny.
func (r *role) deny(group string, verbs ...string) {
	r.w.t.Helper()
	others := slices.DeleteFunc(slices.Clone(everyGroup), func(g string) bool { return g == group })
	all := []string{"get", "list", "watch", "create", "update", "patch", "delete"}
	left := slices.DeleteFunc(all, func(verb string) bool { return slices.Contains(verbs, verb) })
	r.set(
		rbacv1.PolicyRule{APIGroups: others, Resources: []string{"*"}, Verbs: []string{"*"}},
		rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{"*"}, Verbs: left},
	)
	r.w.eventually(r.may(verbs[0], group, false))
}

func (r *role) set(rules ...rbacv1.PolicyRule) {
	r.w.t.Helper()
	r.object.Rules = rules
	r.w.must(r.w.Client.Update(r.w.t.Context(), r.object))
}

func (r *role) may(verb, group string, want bool) check {
	return func() error {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: r.w.user.Name, ResourceAttributes: &authorizationv1.ResourceAttributes{
				Verb: verb, Group: group, Resource: "any",
			},
		}}
		if err := r.w.Client.Create(r.w.t.Context(), review); err != nil || review.Status.Allowed == want {
			return err
		}
		return fmt.Errorf("%s in group %q: allowed is %t", verb, group, review.Status.Allowed)
	}
}
