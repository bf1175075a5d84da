// Package access knows which permissions a configuration needs, and finds those that are missing.
package access

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/apps"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan/move"
)

// Everywhere is the key of the rules that a ClusterRole must grant.
const Everywhere = metav1.NamespaceAll

// Rules are permissions, by the namespace in which they are needed.
type Rules map[string][]rbacv1.PolicyRule

// Needed returns the least permissions that the operator needs. lease is "" without leader election.
func Needed(settings inventory.Settings, config backends.Config, drivers []move.Driver, lease string) Rules {
	ours, backend := v1alpha1.GroupVersion.Group, backends.RulesFor(config)
	events := rule("", "events", "create", "patch")
	rules := Rules{}

	rules.add(Everywhere,
		rule("apiextensions.k8s.io", "customresourcedefinitions", "get", "list", "watch"),
		rule(ours, "releases", "list", "watch", "patch"),
		rule(ours, "releases/status", "patch"),
		rule(ours, "releasebatches", "get", "list", "watch", "create", "patch", "delete"),
		rule(ours, "releasebatches/status", "patch"),
		rule(ours, "releaserollouts", "list", "watch", "patch"),
		rule(ours, "releaserollouts/status", "patch"),
		rule(ours, "releasebindings", "list", "watch", "create", "update", "delete"),
		rule("", "pods", "list", "watch"),
		rule(apps.HelmReleases.Group, apps.HelmReleases.Resource, "list", "watch"),
		rule(apps.Apps.Group, apps.Apps.Resource, "list", "watch"),
	)
	sources := slices.Concat(inventory.BuiltInSources(), settings.Sources)
	rules.add(Everywhere, rulesOn(slices.Concat(sources, inventory.PartSources(), []inventory.Source{inventory.ClassSource()}), "list", "watch")...)
	for _, driver := range drivers {
		rules.add(Everywhere, rulesOfDriver(driver, sources)...)
	}
	rules.add(Everywhere, backend.ClusterWide...)

	// The events of cluster-scoped objects live in the default namespace.
	rules.add(metav1.NamespaceDefault, events)

	rules.add(config.Namespace,
		events,
		rule("", "events", "list"), // Only its events say why a Job has no pod.
		rule("apps", "controllerrevisions", "list", "watch", "create", "patch", "delete"),
		rule("batch", "jobs", "get", "list", "watch", "create", "patch", "delete"),
		rule("", "services", "get", "list", "watch", "create", "patch", "delete"),
	)
	rules.add(config.Namespace, backend.Namespaced...)
	if lease != "" {
		hold := rule("coordination.k8s.io", "leases", "get", "update")
		hold.ResourceNames = []string{lease}
		rules.add(config.Namespace, rule("coordination.k8s.io", "leases", "create"), hold)
	}
	return rules
}

// WithApps adds what deploying apps needs, if that is enabled. namespace is the operator's.
func (r Rules) WithApps(settings apps.Settings, namespace string) Rules {
	if settings.Enabled {
		charts := apps.HelmCharts(namespace)
		r.add(Everywhere, rule(apps.HelmReleases.Group, apps.HelmReleases.Resource, "create", "patch", "delete"),
			rule("", "configmaps", "create", "delete"), rule("", "secrets", "get", "create", "update"))
		r.add(namespace, rule(charts.Group, charts.Resource, "list", "watch", "create", "patch", "delete"))
	}
	return r
}

func rulesOfDriver(driver move.Driver, sources []inventory.Source) []rbacv1.PolicyRule {
	switch driver {
	case move.Topology:
		return rulesOn([]inventory.Source{inventory.ClusterAPI()}, "patch")
	case move.GiantSwarm:
		return []rbacv1.PolicyRule{
			rule("application.giantswarm.io", "apps", "get", "patch"), rule("", "configmaps", "get", "patch"),
		}
	case move.Label:
		return rulesOn(sources, "patch")
	}
	return nil
}

func rulesOn(sources []inventory.Source, verbs ...string) (rules []rbacv1.PolicyRule) {
	for _, source := range sources {
		// Without a plural there is no rule to check. If listing that kind is forbidden, its doubt says so.
		if source.Resource != "" {
			rules = append(rules, rule(source.Group, source.Resource, verbs...))
		}
	}
	return rules
}

func (r Rules) add(namespace string, rules ...rbacv1.PolicyRule) {
	r[namespace] = append(r[namespace], rules...)
}

func rule(group, resource string, verbs ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
}
