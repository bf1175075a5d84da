// Package batch decides which runs of one ReleaseBatch start, and how each has ended. It is given its inputs as
// arguments, and knows nothing of the fleet.
package batch

import (
	"cmp"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/hash"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Batch is a ReleaseBatch with its record read once. It never changes.
type Batch struct {
	*v1alpha1.ReleaseBatch
	// ID names the batch's objects. It comes from the first UID that the batch had.
	ID string
	// record is nil until the batch has begun.
	record *batchRecord
	// mended is true if the record knows more than its annotation does.
	repaired bool
}

func Parse(object *v1alpha1.ReleaseBatch) *Batch {
	b := &Batch{ReleaseBatch: object, ID: hash.Digest(string(object.UID))}
	if b.record, b.repaired = readRecord(object); b.record != nil {
		b.ID = b.record.ID
	}
	return b
}

func (b *Batch) Finished() bool { return b.record != nil && b.record.Ended != 0 }

// NotStarted reports whether nothing of the batch can have run.
func (b *Batch) NotStarted() bool {
	return b.record == nil || !b.Finished() && !slices.ContainsFunc(b.record.Runs, func(run runRecord) bool { return run.State != runWaiting })
}

func (b *Batch) Phase() v1alpha1.Phase {
	switch {
	case b.NotStarted():
		return v1alpha1.PhaseWaiting
	case !b.Finished():
		return v1alpha1.PhaseRunning
	case b.record.failure() >= 0 || b.record.Fault.Exists():
		return v1alpha1.PhaseFailed
	}
	return v1alpha1.PhaseSucceeded
}

// runs are those of the record, or before there is one those of the spec.
func (b *Batch) runs() []runRecord {
	if b.record == nil {
		return make([]runRecord, len(b.Spec.Runs))
	}
	return b.record.Runs
}

func (b *Batch) runName(index int) string {
	if b.Spec.ForEachCluster != nil {
		return b.record.Clusters[index]
	}
	return b.Spec.Runs[index].Name
}

func count(counts *v1alpha1.RunCounts, phase v1alpha1.Phase) {
	counts.Total++
	switch phase {
	case v1alpha1.PhaseWaiting:
		counts.Waiting++
	case v1alpha1.PhaseRunning:
		counts.Running++
	case v1alpha1.PhaseSucceeded:
		counts.Succeeded++
	case v1alpha1.PhaseFailed:
		counts.Failed++
	}
}

// Progress says why a gate's batch has failed or what holds it up, or is "".
func (b *Batch) Progress() string {
	var cause message.Problem
	if b.record != nil {
		if cause = b.record.Fault; len(b.record.Runs) > 0 {
			cause = b.record.Runs[0].cause
		}
	}
	switch b.Status.Reason {
	case v1alpha1.ReasonRequestFailed, v1alpha1.ReasonJobsUnreadable, v1alpha1.ReasonSuspended:
		if !b.Finished() {
			return b.Status.Message
		}
	}
	return cmp.Or(cause.Message, cause.Reason)
}

// ExpiresAt waits for status, so that kubectl wait sees the end even with a TTL of 0.
func (b *Batch) ExpiresAt() time.Time {
	ttl := b.Spec.TTLSecondsAfterFinished
	if ttl == nil || !b.Finished() || !b.Status.Phase.Finished() {
		return time.Time{}
	}
	return b.record.Ended.api().Add(time.Duration(*ttl) * time.Second)
}

// Counts returns how many runs are in each phase. A run counts as running once it is allowed to start.
func (b *Batch) Counts() (counts v1alpha1.RunCounts) {
	for _, run := range b.runs() {
		count(&counts, run.State.phase())
	}
	return counts
}

// NeedsClusters reports whether this is a forEachCluster batch whose clusters have not been chosen yet.
func (b *Batch) NeedsClusters() bool { return b.record == nil && b.Spec.ForEachCluster != nil }
