package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Task asks the controller to read a cluster's target from the API server, and to do what Judge then says.
type Task struct {
	ID record.ID
	Change
	// Marker is the value of the moved-by annotation that goes with the change.
	Marker string

	progress         record.Cluster
	resourceVersion  string
	mayWrite, inTime bool
	// timedOut says why the start has taken too long, or is "".
	timedOut string
}

// Starts reports whether the task is to start a hop. The others only look after one that has started.
func (t Task) Starts() bool { return t.progress.Stage == record.Starting }

// Target is what a driver has read of the object that it would write.
type Target struct {
	// Object names it for messages, as in ConfigMap org-a/prod-userconfig.
	Object string
	// Version is the release version that it asks for now, without a v.
	Version string
	// Kubernetes is its spec.topology.version, if the driver would write that.
	Kubernetes string
	// LacksTopology is true if it does not have all of the change's Topology.
	LacksTopology bool
	// Marker is its moved-by annotation, and Manager the field manager that last wrote the version.
	Marker, Manager string
	// Owner is the tool that would undo a change to it, or "".
	Owner string
	// ClusterVersion is its resource version, if it is the cluster's own object.
	ClusterVersion string
	// Failure is why the upgrade to Version has failed, if the target says so.
	Failure string
}

// Result is how a task ended.
type Result int

// The results.
const (
	// TryAgain means that nothing is known yet. The cluster keeps its slot.
	TryAgain Result = iota
	Written
	NotWritten
	// NotOurs means that someone else must write the change.
	NotOurs
	// Busy means that the cluster refused the change because an upgrade is still running.
	Busy
	Failed
)

// Outcome is how a task ended, and why.
type Outcome struct {
	Result Result
	message.Problem
	// since ties it to one stage of the cluster.
	since record.Time
	// inTime is true if the task began before that stage's timeout.
	inTime bool
}

// Outcome returns an outcome of the task. The reason only matters for Failed.
func (t Task) Outcome(result Result, reason, text string) Outcome {
	return Outcome{result, message.New(reason, text), t.progress.Since, t.inTime}
}

// Tasks returns what to do to clusters once the step's record is stored.
func (s *Step) Tasks() []Task {
	if s.standstill.Exists() {
		return nil
	}
	tasks := make([]Task, 0, len(s.Record.Clusters))
	for _, w := range s.waves {
		for _, m := range w.members {
			if s.isRecorded(m) && (m.Stage == record.Starting || m.Stage == record.Upgrading && s.needsRead(m)) {
				tasks = append(tasks, s.taskOf(w, m))
			}
		}
	}
	return tasks
}

// needsRead reports whether only a live read can tell if an upgrade was reverted or has failed. The cache may be
// behind, and does not have a Giant Swarm cluster's App.
func (s *Step) needsRead(m *member) bool {
	return !s.relate(m, m.To).on ||
		m.LooksDoneSince == 0 && DriverOf(m.cluster) == GiantSwarm && whoWrites(m.cluster, s.inputs.Drivers) == ""
}

func (s *Step) taskOf(w *wave, m *member) Task {
	task := Task{
		ID: m.tenant.ID, Change: s.changeOf(m, m.From, m.To), progress: m.Cluster, resourceVersion: m.cluster.ResourceVersion,
	}
	task.Marker = fmt.Sprintf("%s %s %d %s", s.Rollout.Name, s.Record.ID, s.Record.Retries, task.Version)
	task.inTime = s.Now.Before(m.Since.Time().Add(s.timeout()))
	task.mayWrite = task.Starts() && task.inTime && s.mayWrite(w, m)
	// If this operator has not tried in time, as after an outage, the cluster starts anew instead.
	if last := s.inputs.Outcomes[m.tenant.ID]; !task.inTime && last.inTime && last.since == m.Since {
		task.timedOut = s.timedOut(m)
	}
	if whoWrites(m.cluster, s.inputs.Drivers) != "" {
		task.Driver, task.mayWrite = Label, false // Reading the label needs no permission of a driver's.
	}
	return task
}

// Judge decides from a live read of the target whether to write the change now. If not, it returns the outcome.
func (t Task) Judge(target Target) (write bool, _ Outcome) {
	from := version.Identify(t.From).Version
	// In a hop that only changes the topology, the release says nothing. Defaults may have changed the variables since our write.
	behind := t.From == t.To && (target.Kubernetes != "" && upgrade.Compare(target.Kubernetes, t.Kubernetes) < 0 ||
		target.LacksTopology && !t.wasWritten(target.Marker))
	switch reached := target.Version == t.Version && !behind || version.IsHigher(target.Version, t.Version); {
	case reached && target.Failure != "" && !t.Starts():
		return false, t.Outcome(Failed, v1alpha1.ReasonUpgradeFailed, target.Failure)
	case reached:
		return false, t.Outcome(Written, "", "")
	case !t.Starts() || t.wasWritten(target.Marker):
		return false, t.Outcome(Failed, v1alpha1.ReasonReverted,
			fmt.Sprintf("%s set %s back to %s", cmp.Or(target.Manager, "something"), target.Object, target.Version))
	case t.timedOut != "":
		return false, t.Outcome(Failed, v1alpha1.ReasonTimedOut, t.timedOut)
	case !t.mayWrite:
		return false, t.Outcome(NotWritten, "", "")
	case version.IsHigher(target.Version, from):
		return false, t.Outcome(TryAgain, "", fmt.Sprintf("something else has set %s to %s", target.Object, target.Version))
	case target.Owner != "":
		return false, t.Outcome(NotOurs, "",
			fmt.Sprintf("%s manages %s, so the change must be made there", target.Owner, target.Object))
	case target.ClusterVersion != "" && target.ClusterVersion != t.resourceVersion:
		return false, t.Outcome(TryAgain, "", "the cluster has changed since it was checked")
	case target.Version != from:
		return false, t.Outcome(Failed, v1alpha1.ReasonChangeRefused,
			fmt.Sprintf("%s asks for %s, but the cluster is on %s", target.Object, target.Version, from))
	}
	return true, Outcome{}
}

// wasWritten reports whether a marker shows that this rollout has written this hop or a later one. After a retry, the
// writes from before it do not count for the clusters that had failed.
func (t Task) wasWritten(marker string) bool {
	found, own := strings.Fields(marker), strings.Fields(t.Marker)
	const id, retries, release = 1, 2, 3
	return len(found) == len(own) && found[id] == own[id] && !version.IsHigher(t.Version, found[release]) &&
		(!t.progress.Retried || found[retries] == own[retries])
}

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

// whoWrites returns why the change is somebody else's to make, as far as the cluster's object shows, or "".
func whoWrites(cluster *fleet.Cluster, enabled []Driver) string {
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

func (s *Step) changeOf(m *member, from, to string) Change {
	return NewChange(s.View, m.cluster, from, to, s.Pinned(to))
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
