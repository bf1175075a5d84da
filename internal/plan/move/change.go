package move

import (
	"fmt"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Driver names one way of moving a cluster.
type Driver string

// The drivers.
const (
	// Topology writes the release label and spec.topology of a Cluster with a ClusterClass.
	Topology Driver = "topology"
	// GiantSwarm writes the release version in the user values of the cluster's App, or that App's version.
	GiantSwarm Driver = "giantswarm"
	// Label writes the release label.
	Label Driver = "label"
)

// Drivers returns all drivers.
func Drivers() []Driver { return []Driver{Topology, GiantSwarm, Label} }

// DriverOf chooses the driver from the cluster's own object.
func DriverOf(cluster *fleet.Cluster) Driver {
	switch {
	case cluster.Status.Topology != "":
		return Topology
	case cluster.Status.GiantSwarm:
		return GiantSwarm
	}
	return Label
}

// WhoWrites returns why the change is somebody else's to make, as far as the cluster's object shows, or "".
func WhoWrites(cluster *fleet.Cluster, enabled []Driver) string {
	switch driver := DriverOf(cluster); {
	case driver != GiantSwarm && cluster.Status.Owner != "":
		return cluster.Status.Owner + " manages the cluster, so the change must be made there"
	case !slices.Contains(enabled, driver):
		return fmt.Sprintf("the driver %s is not enabled, so someone else must make the change", driver)
	}
	return ""
}

// Change is what moves one cluster by one hop.
type Change struct {
	Cluster fleet.Ref
	Driver  Driver
	// From and To are releases.
	From, To string
	// Version is that of To, without a v, and Kubernetes that of its kubernetes component, or "". It is that of the
	// pinned revision, spelled as the cluster's distribution does.
	Version, Kubernetes string
	// Label is the new value of the cluster's release label. It is written the way that the present one is.
	Label string
	// Topology is what else changes in a Cluster with a ClusterClass.
	Topology clusterstatus.TopologyChange
}

// NewChange returns the change of one hop. content is the revision that the cluster gets, and may be nil.
func NewChange(v plan.View, cluster *fleet.Cluster, from, to string, content *contents.Release) Change {
	change := Change{
		Cluster: cluster.Ref, Driver: DriverOf(cluster), From: from, To: to, Version: version.Identify(to).Version,
		Topology: v.TopologyChange(cluster, content),
	}
	// A version that cannot be spelled blocks the cluster.
	change.Kubernetes, _ = upgrade.Spell(upgrade.KubernetesIn(content), cluster.Status.Topology)
	change.Label = strings.TrimSuffix(cluster.Release, cluster.On().Version) + change.Version
	return change
}
