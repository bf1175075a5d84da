package backends

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/release-operator/release-operator/internal/delivery/app"
)

// Rules are the permissions that delivery needs, besides writing events and reading CRDs.
type Rules struct {
	// Namespaced are needed in Config.Namespace only.
	Namespaced []rbacv1.PolicyRule
	// ClusterWide are to see whether workloads work, for the app back end to read Charts and Catalogs, and for the other two
	// to find the Helm releases that Flux owns.
	ClusterWide []rbacv1.PolicyRule
}

// The verbs that a watch cache needs, and those that it needs together with an applier.
const read, write = "list watch", "get list watch create patch delete"

// ownerRules let the app back end see which Helm release owns the cluster-scoped objects that charts usually have.
var ownerRules = []rbacv1.PolicyRule{
	rule("list", "admissionregistration.k8s.io", "mutatingwebhookconfigurations", "validatingadmissionpolicies",
		"validatingadmissionpolicybindings", "validatingwebhookconfigurations"),
	rule("list", "apiregistration.k8s.io", "apiservices"),
	rule("list", "networking.k8s.io", "ingressclasses"),
	rule("list", "node.k8s.io", "runtimeclasses"),
	rule("list", "rbac.authorization.k8s.io", "clusterrolebindings", "clusterroles"),
	rule("list", "scheduling.k8s.io", "priorityclasses"),
	rule("list", "storage.k8s.io", "csidrivers", "storageclasses"),
}

// RulesFor returns the least permissions that the configured back end needs.
func RulesFor(config Config) Rules {
	rules := Rules{ClusterWide: []rbacv1.PolicyRule{rule(read, "apps", "daemonsets", "deployments", "statefulsets")}}
	switch config.Backend {
	case App:
		rules.Namespaced = []rbacv1.PolicyRule{rule(write, "application.giantswarm.io", "apps"), rule(write, "", "configmaps")}
		// It marks what must outlive a chart, in Helm's Secrets and on the objects. A component's namespace needs these too.
		rules.Namespaced = append(rules.Namespaced, rule("get list patch", "", "secrets"), rule("patch", "", "persistentvolumeclaims"))
		rules.ClusterWide = append(rules.ClusterWide, rule("get create patch", "apiextensions.k8s.io", "customresourcedefinitions"),
			rule("patch", "", "namespaces"), rule("patch", "", "persistentvolumes"))
		rules.ClusterWide = append(rules.ClusterWide, ownerRules...)
		if !config.SkipConfig {
			rules.Namespaced = append(rules.Namespaced, rule(write, "core.giantswarm.io", "configs"))
		}
		rules.ClusterWide = append(rules.ClusterWide, rule("list watch patch", "application.giantswarm.io", "charts"))
		if app.ReadsCatalogs(config.Namespace) {
			rules.ClusterWide = append(rules.ClusterWide, rule(read, "application.giantswarm.io", "catalogs"))
		}
	case Flux:
		// Helm's Secrets show what an uninstall or upgrade would delete, and ours hold adopted values. A ConfigMap says
		// which version of a chart wrote its CRDs.
		secrets, records := rule("get list create patch delete", "", "secrets"), rule("get create patch", "", "configmaps")
		rules.Namespaced = []rbacv1.PolicyRule{rule(write, "helm.toolkit.fluxcd.io", "helmreleases"), secrets, records}
		rules.ClusterWide = append(rules.ClusterWide, rule("list", "helm.toolkit.fluxcd.io", "helmreleases"))
	case Helm:
		// It also needs permissions for whatever its charts contain, which is not known here. In a namespace that a
		// component names it needs the same for Secrets, and to create the namespace if that is missing.
		secrets, apps := rule(write+" update", "", "secrets"), rule(read, "application.giantswarm.io", "apps")
		rules.Namespaced = []rbacv1.PolicyRule{rule(write, "", "configmaps"), secrets, apps}
		rules.ClusterWide = append(rules.ClusterWide, rule(read, "helm.toolkit.fluxcd.io", "helmreleases"))
	}
	// Whether another back end has left components must always be known. What it takes to hand them over is only
	// needed then, and each component says if that is missing. Their inherited values stay in Secrets.
	for _, previous := range previousTo(config.Backend) {
		rules.Namespaced = append(rules.Namespaced, rule(read, previous.Query.Group, previous.Query.Resource))
	}
	rules.Namespaced = append(rules.Namespaced, rule("get create patch", "", "secrets"))
	return rules
}

// rule takes its verbs with spaces between them.
func rule(verbs, group string, resources ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: strings.Fields(verbs)}
}
