package plan

import (
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// orphanPatience is how long a gate's batch outlives its Release, so that one made again does not run the gate again.
const orphanPatience = 7 * 24 * time.Hour

// Retirement is the verdict on deleting a batch.
type Retirement struct {
	// At is when the batch goes, or zero if it stays.
	At time.Time
	// UnneededSince is the value that the annotation of that name should have, "" for none.
	UnneededSince string
}

// Retirement is as of when the schedule was made. A write to the batch brings another.
func (s *Schedule) Retirement() Retirement { return s.retirement }

func (v View) retirement(b *batch) Retirement {
	kept := Retirement{UnneededSince: b.Annotations[v1alpha1.AnnotationUnneededSince]}
	switch r := v.releases[b.Spec.Release]; {
	case !b.isGate():
		kept.At = b.expiry()
		return kept
	case v.doubts[SourceReleases] != "" || r != nil && (r.paused() || v.jobsHidden(r) != ""):
		return kept
	case r != nil:
		return Retirement{At: v.gateExpiry(r, b)}
	}
	since := ReadMarks(b.Annotations).UnneededSince
	// A clock older than its object came from a backup.
	if since.IsZero() || since.Before(b.CreationTimestamp.Time) {
		since = later(v.Now, b.CreationTimestamp.Time).Truncate(time.Second)
	}
	return Retirement{At: since.Add(orphanPatience), UnneededSince: since.UTC().Format(time.RFC3339)}
}

// expiry waits for status, so that kubectl wait sees the end even with a TTL of 0.
func (b *batch) expiry() time.Time {
	ttl := b.Spec.TTLSecondsAfterFinished
	if ttl == nil || !b.finished() || !b.Status.Phase.Finished() {
		return time.Time{}
	}
	return b.record.Ended.api().Add(time.Duration(*ttl) * time.Second)
}

// gateExpiry keeps a gate's batch for as long as it is at work, or knows what its release has not stored.
func (v View) gateExpiry(r *release, b *batch) time.Time {
	entry, current := r.gates.stored(b.attempt.Definition), r.gates.defines(b.attempt.Definition)
	var obsolete bool
	switch {
	case entry.Batch == b.id && entry.Outcome != "" && current:
		return b.expiry()
	case entry.Batch == b.id:
		obsolete = entry.Outcome != ""
	case entry.Number > b.attempt.Number || entry.Number == b.attempt.Number && entry.Batch != "":
		obsolete = b.finished() || b.untouched()
	default:
		obsolete = !current && b.untouched()
	}
	if obsolete {
		return v.Now
	}
	return time.Time{}
}
