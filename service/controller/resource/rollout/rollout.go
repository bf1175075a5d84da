// Package rollout holds the handlers of the rollout controller.
package rollout

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/rollout"
)

// Writer changes a ReleaseRollout. Each call fails with a Conflict if the rollout has changed since it was read.
type Writer interface {
	WriteMetadata(
		ctx context.Context, object *v1alpha1.ReleaseRollout, finalizers []string, record string,
	) (*v1alpha1.ReleaseRollout, error)
	WriteStatus(ctx context.Context, object *v1alpha1.ReleaseRollout, status v1alpha1.ReleaseRolloutStatus) error
}

// Scope is what the handlers know of one rollout. It lives from one reconcile to the next, but losing it only costs
// some reads.
type Scope struct {
	name string
	// Object is the rollout as it was last read or written.
	Object *v1alpha1.ReleaseRollout

	decision
	// stored is true once the decision's record is on the object. Nothing acts on a decision before that.
	stored bool

	memory rollout.Memory
	// memorySince is when the memory was last cleared.
	memorySince time.Time
	outcomes    map[record.ID]move.Outcome
	// nextRead is when the target of each cluster that is under way may be read again.
	nextRead map[record.ID]time.Time
}

// NewScope returns the scope of a rollout that this replica has not reconciled yet.
func NewScope(name string) *Scope {
	return &Scope{name: name, outcomes: map[record.ID]move.Outcome{}, nextRead: map[record.ID]time.Time{}}
}

// interval returns the least time between two decisions. Each stores all clusters that are under way, so they are
// further apart while many are, though never so far that a free slot stays empty for a second. A rollout that only
// waits has more time if it has many clusters to visit, unless its spec has changed.
func (s *Scope) interval(generation int64) time.Duration {
	const perCluster, shortest, longestWait = 750 * time.Microsecond, 100 * time.Millisecond, 7500 * time.Millisecond
	if s.status.InProgress == 0 && s.status.ObservedGeneration == generation {
		return min(max(time.Duration(s.visited)*perCluster, shortest), longestWait)
	}
	return max(time.Duration(s.status.InProgress)*perCluster, shortest)
}

// decision is a rollout.Step's results, copied so that they can be used outside the cache's lock.
type decision struct {
	now, nextChange        time.Time
	before                 *fleet.Rollout
	record                 record.Record
	tasks                  []move.Task
	newChecks, endedChecks []*v1alpha1.ReleaseBatch
	status                 v1alpha1.ReleaseRolloutStatus
	mayGo                  bool
	visited                int
}

// Reference returns the subject of an event about the rollout.
func Reference(scope *Scope) *corev1.ObjectReference {
	return &corev1.ObjectReference{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: "ReleaseRollout", Name: scope.name, UID: scope.Object.UID,
	}
}
