// Package apps tests the delivery of apps with the real operator, under the chart's permissions and admission policies. A
// second API server is the workload cluster. Flux is real if RELEASE_OPERATOR_FLUX is set, and a stand-in otherwise.
package apps

import (
	"sync"
	"testing"
)

// TestApps runs its cases under one operator. Each has its own namespace in both clusters, and its own releases.
func TestApps(t *testing.T) {
	site := newSite(t)
	var cases sync.WaitGroup
	for name, run := range map[string]func(*world){
		"the apps of others are only observed":               othersAppsAreOnlyObserved,
		"a new cluster gets its apps in order":               aNewClusterGetsItsAppsInOrder,
		"a hop has three steps, and a rollback fails it":     aHopHasThreeSteps,
		"a change by hand keeps the order":                   aChangeByHandKeepsTheOrder,
		"an edit reaches clusters through a rollout":         anEditNeedsARollout,
		"an app that crashes holds the soak":                 aCrashHoldsTheSoak,
		"what Helm 3 installed is adopted":                   adoptsFrom("helm3"),
		"what Helm 4 installed is adopted":                   adoptsFrom("helm"),
		"an adopted image tag blocks the upgrade":            aPinnedImageBlocks,
		"so do adopted values that are too large to check":   valuesBlock(largeAliases),
		"and those that do not parse":                        valuesBlock("["),
		"what another controller manages is a conflict":      othersAppsAreConflicts,
		"what a HelmChart of k3s manages is a conflict":      k3sChartsAreConflicts,
		"a version that is not in the catalog needs consent": aLostVersionNeedsConsent,
		"a moved cluster's apps are taken up again":          appsAreTakenUpAfterAMove,
		"lost labels and releases change nothing":            lossesChangeNothing,
		"an upgrade by hand during a pause is not undone":    anUpgradeByHandIsNotUndone,
		"a move does not lose a cluster's own values":        ownValuesSurviveAMove,
		"a chart that runs under another name is a conflict": anotherNameIsAConflict,
		"a deleted namespace uninstalls nothing":             aDeletedNamespaceUninstallsNothing,
		"a dropped app goes with approval, without its CRD":  aDroppedAppNeedsApproval,
		"a move to another namespace is refused":             aMoveIsRefused,
		"a failed install is never uninstalled":              aFailedInstallStays,
		"the crds folder spares somebody else's newer CRD":   aNewerCRDIsSpared,
		"a hook that would delete data is not run":           aHookSparesData,
		"a kubeconfig may be missing, refused or of no use":  kubeconfigsAreChecked,
	} {
		cases.Go(func() { // The cases mostly wait, and t.Parallel would run only one for each core.
			t.Run(name, func(t *testing.T) { run(site.newWorld(t)) })
		})
	}
	cases.Wait()
	t.Run("a restart and switching off change nothing", func(t *testing.T) { restartsChangeNothing(site.newWorld(t)) })
}
