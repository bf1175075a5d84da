// Package rollout tests rollouts with the real operator, under the chart's permissions, against a real API server.
package rollout

import (
	"os"
	"strings"
	"testing"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

var shared = clustertest.Shared(clustertest.Options{CRDs: [][]byte{crds.All()}, Controllers: []string{"job"}})

func TestMain(m *testing.M) { shared.Main(m) }

// foreignCRDs returns the real CRDs of Cluster and App if there is real data, and a kind of cluster of our own making.
func foreignCRDs(t *testing.T) [][]byte {
	rename := strings.NewReplacer("cluster.x-k8s.io", "example.com", "clusters", "shoots", "kind: Cluster", "kind: Shoot")
	shoot := []byte(rename.Replace(string(standin.ClusterCRD)))
	if os.Getenv(clustertest.DataVariable) == "" {
		return [][]byte{standin.ClusterCRD, standin.AppCRD, shoot}
	}
	return append(clustertest.RealCRDs(t, "cluster-capi-v1.14", "app"), shoot)
}

// TestRollouts runs the cases that can share an operator. Each has its own namespace and its own releases.
func TestRollouts(t *testing.T) {
	site := newSite(t, "topology, giantswarm, label")
	site.startOperator(site.account.Kubeconfig)
	for name, run := range map[string]func(*world){
		"topology writes the label and the version at once":   topologyWritesOnce,
		"label moves a configured kind":                       labelMovesAConfiguredKind,
		"giantswarm changes one value":                        giantSwarmChangesOneValue,
		"giantswarm sets a release chart's version":           giantSwarmSetsAReleaseChartsVersion,
		"giantswarm refuses what it cannot change":            giantSwarmRefusesWhatItCannotChange,
		"what another tool manages is never written":          managedTargetsAreNeverWritten,
		"the API server's refusals are told apart":            refusalsAreToldApart,
		"a deprecated hop is deployed and kept":               aDeprecatedHopIsDeployedAndKept,
		"checks run as batches":                               checksRunAsBatches,
		"old health opens no wave":                            oldHealthOpensNoWave,
		"a revert halts":                                      aRevertHalts,
		"a deleted rollout waits for its cluster":             aDeletedRolloutWaitsForItsCluster,
		"kstatus and the printer columns follow the rollout":  toolsFollowTheRollout,
		"the CRD refuses what is plainly wrong":               theCRDRefusesWhatIsPlainlyWrong,
		"an unknown time zone halts before anything is moved": anUnknownTimeZoneHalts,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(site.newWorld(t))
		})
	}
}
