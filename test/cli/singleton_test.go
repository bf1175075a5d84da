package cli

import (
	"fmt"
	"testing"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

func TestTheCommandsFollowASingletonThroughItsUpgrades(t *testing.T) {
	w := newWorld(t).configure("")
	withEdge := func(version string) string { return release("v"+version, "active", "edge@"+version+" singleton: true") }
	w.apply(withEdge("1.0.0"))
	w.cluster("prod", "1.0.0", "")
	w.startOperator()
	w.eventuallySays("is a singleton that runs edge 1.0.0", "why", "edge")

	w.pipe(withEdge("1.1.0"), "plan", "-f", "-").is(0,
		"update edge", "Upgraded in place", "edge 1.0.0 -> 1.1.0 v1.0.0 >=1.0.0 <2.0.0", "/prod")
	w.apply(withEdge("1.1.0"))
	w.runs("edge=1.1.0")
	w.eventuallySays("is a singleton that runs edge 1.1.0", "why", "edge")
	w.ask("status", "v1.0.0").is(0, "1.0.0, runs 1.1.0", "Singletons", "edge 1.1.0 1.1.0 v1.1.0 Running")
	w.ask("find", "edge < 1").is(1, "No release carries")
	w.ask("find", "egde").is(1, "Did you mean edge?")
	w.ask("find", "edge", "--version", "1.1.x").is(0, "v1.0.0", "1.1.0 (lists 1.0.0)", "2 releases, 1 cluster")

	w.pipe(withEdge("2.0.0"), "plan", "-f", "-").is(1,
		"new v2.0.0 edge VersionConflict", "Held back", "edge v2.0.0 v1.0.0 >=1.0.0 <2.0.0", "/prod", "0 to update")
	w.apply(withEdge("2.0.0"))
	w.ask("status").is(1, "edge 1.1.0 2.0.0 v2.0.0 HeldBack", "v1.0.0", "/prod")
	w.ask("why", "edge").is(1, "2.0.0 is asked for by release v2.0.0", "v1.0.0: only tolerates >=1.0.0 <2.0.0", "/prod")
	w.ask("why", "v2.0.0").is(1, "v1.0.0: only tolerates", "/prod")
	w.ask("why", "prod").is(0, "holds back 2.0.0 for release v2.0.0")
}

func TestPlanReportsACatalogThatTheOperatorDoesNotHave(t *testing.T) {
	definitions := append(clustertest.DefaultCRDs(), standin.CatalogCRD, standin.HelmReleaseCRD, helmRepositoryCRD)
	env := pool.Get(t, clustertest.Options{CRDs: definitions})
	file := release("v1.0.0", "active", "api@1.0.0 catalog: team", "db@1.0.0 catalog: taem")
	for backend, catalogKind := range map[string]string{
		"app":  "apiVersion: application.giantswarm.io/v1alpha1, kind: Catalog",
		"flux": "apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository",
		"helm": "",
	} {
		w := populate(t, env)
		if catalogKind == "" {
			w.configure("delivery: {backend: helm, catalogs: {team: 'https://charts.example.com'}}")
		} else {
			w.configure("delivery: {backend: " + backend + "}")
			w.apply(fmt.Sprintf("{%s, metadata: {namespace: %s, name: team}}", catalogKind, w.namespace))
		}
		w.pipe(file, "plan", "-f", "-", "--service.namespace="+w.namespace).
			is(1, "new v1.0.0 db-1.0.0 CatalogNotFound: catalog taem is not among").lacks("catalog team is not")
	}
}

func TestPlanSaysWhenItCannotCheckCatalogs(t *testing.T) {
	newWorld(t).configure("").pipe(release("v1.0.0", "active", "api@1.0.0"), "plan", "-f", "-").
		is(0, "1 to create", "catalogs are not checked")
}
