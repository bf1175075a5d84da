package backends

import rbacv1 "k8s.io/api/rbac/v1"

// Rules are the permissions that delivery needs, besides writing events and reading CRDs.
type Rules struct {
	// Namespaced are needed in Config.Namespace only.
	Namespaced []rbacv1.PolicyRule
	// ClusterWide are for workload health, and for the helm back end to keep out of Flux's way.
	ClusterWide []rbacv1.PolicyRule
}

// RulesFor gives the least that the configured back end needs.
func RulesFor(config Config) Rules {
	rules := Rules{ClusterWide: []rbacv1.PolicyRule{
		{APIGroups: []string{"apps"}, Resources: []string{"daemonsets", "deployments", "statefulsets"}, Verbs: []string{"list", "watch"}},
	}}
	switch config.Backend {
	case App:
		rules.Namespaced = []rbacv1.PolicyRule{manage("application.giantswarm.io", "apps"), manage("", "configmaps")}
		if !config.SkipConfig {
			rules.Namespaced = append(rules.Namespaced, manage("core.giantswarm.io", "configs"))
		}
	case Flux:
		rules.Namespaced = []rbacv1.PolicyRule{manage("helm.toolkit.fluxcd.io", "helmreleases")}
	case Helm:
		// It also needs whatever its charts make, which nothing here can know.
		secrets := manage("", "secrets")
		secrets.Verbs = append(secrets.Verbs, "update")
		rules.Namespaced = []rbacv1.PolicyRule{manage("", "configmaps"), secrets, follow("application.giantswarm.io", "apps")}
		rules.ClusterWide = append(rules.ClusterWide, follow("helm.toolkit.fluxcd.io", "helmreleases"))
	}
	return rules
}

// follow is what a mirror needs.
func follow(group, resource string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: []string{"list", "watch"}}
}

// manage is what a mirror and the syncer need together.
func manage(group, resource string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{
		APIGroups: []string{group}, Resources: []string{resource},
		Verbs: []string{"get", "list", "watch", "create", "patch", "delete"},
	}
}
