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

// Batch is a ReleaseBatch with its record parsed. It is immutable.
type Batch struct {
	*v1alpha1.ReleaseBatch
	// ID names the batch's objects. It comes from the first UID that the batch had.
	ID string
	// record is nil until the batch has begun.
	record *batchRecord
	// repaired is true if the record was rebuilt or completed from status, and has to be stored again.
	repaired bool
}

// Parse reads the record of a batch.
func Parse(object *v1alpha1.ReleaseBatch) *Batch {
	b := &Batch{ReleaseBatch: object, ID: hash.Digest(string(object.UID))}
	b.record, b.repaired = readRecord(object)
	if b.record != nil {
		b.ID = b.record.ID
	}
	return b
}

// Finished reports whether every run has ended.
func (b *Batch) Finished() bool { return b.record != nil && b.record.Ended != 0 }

// NotStarted reports whether nothing of the batch can have run.
func (b *Batch) NotStarted() bool {
	return b.record == nil || !b.Finished() && !slices.ContainsFunc(b.record.Runs, func(run runRecord) bool {
		return run.State != runWaiting
	})
}

// Phase returns the phase that the record shows.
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

// runs returns the recorded runs, or waiting ones if the batch has not begun.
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

// Progress returns why a batch with one run has failed or what holds it up, or "".
func (b *Batch) Progress() string {
	var cause message.Problem
	if b.record != nil {
		cause = b.record.Fault
		if len(b.record.Runs) > 0 {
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

// ExpiresAt returns when the batch's TTL ends, or the zero time. The TTL only counts once status shows the end, so that
// kubectl wait sees it even with a TTL of 0.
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
