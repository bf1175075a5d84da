// Package move describes how one cluster is moved by one hop: the change, the driver that writes it, and when it may.
package move

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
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

	// Progress is the cluster's, and ResourceVersion that of its object, when the task was made.
	Progress        record.Cluster
	ResourceVersion string
	// MayWrite is true if the rollout lets the hop start now, and InTime if the stage has not timed out.
	MayWrite, InTime bool
	// TimedOut says why the start has taken too long, or is "".
	TimedOut string
}

// Starts reports whether the task is to start a hop. The others only look after one that has started.
func (t Task) Starts() bool { return t.Progress.Stage == record.Starting }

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
	// Since ties it to one stage of the cluster.
	Since record.Time
	// InTime is true if the task began before that stage's timeout.
	InTime bool
}

// Outcome returns an outcome of the task. The reason only matters for Failed.
func (t Task) Outcome(result Result, reason, text string) Outcome {
	return Outcome{result, message.New(reason, text), t.Progress.Since, t.InTime}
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
	case t.TimedOut != "":
		return false, t.Outcome(Failed, v1alpha1.ReasonTimedOut, t.TimedOut)
	case !t.MayWrite:
		return false, t.Outcome(NotWritten, "", "")
	case version.IsHigher(target.Version, from):
		return false, t.Outcome(TryAgain, "", fmt.Sprintf("something else has set %s to %s", target.Object, target.Version))
	case target.Owner != "":
		return false, t.Outcome(NotOurs, "",
			fmt.Sprintf("%s manages %s, so the change must be made there", target.Owner, target.Object))
	case target.ClusterVersion != "" && target.ClusterVersion != t.ResourceVersion:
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
		(!t.Progress.Retried || found[retries] == own[retries])
}
