package plan

import (
	"cmp"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// The sources, as Fleet.SetDoubt names them, of our own kinds.
const (
	SourceReleases = "Release.release.giantswarm.io"
	SourceBatches  = "ReleaseBatch.release.giantswarm.io"
)

// batch is a ReleaseBatch with its record read once. It never changes.
type batch struct {
	*v1alpha1.ReleaseBatch
	// id names the batch's objects. It comes from the first UID that the batch had.
	id string
	// record is nil until the batch has begun.
	record *batchRecord
	// mended is true if the record knows more than its annotation does.
	mended bool
	// attempt is zero unless the batch is a gate's.
	attempt gateAttempt
}

func newBatch(object *v1alpha1.ReleaseBatch) *batch {
	b := &batch{ReleaseBatch: object, id: digest(string(object.UID)), attempt: readGateAttempt(object)}
	if b.record, b.mended = readBatchRecord(object); b.record != nil {
		b.id = b.record.ID
	}
	return b
}

func (b *batch) isGate() bool { return b.attempt.Number > 0 }

func (b *batch) finished() bool { return b.record != nil && b.record.Ended != 0 }

// untouched reports whether nothing of the batch can have run.
func (b *batch) untouched() bool {
	return b.record == nil || !b.finished() && !slices.ContainsFunc(b.record.Runs, func(run runRecord) bool { return run.State != runWaiting })
}

// holds leaves gates out: a release must not stay live for the sake of its own gate.
func (b *batch) holds() bool { return !b.isGate() && !b.finished() }

func (b *batch) phase() v1alpha1.Phase {
	switch {
	case b.untouched():
		return v1alpha1.PhaseWaiting
	case !b.finished():
		return v1alpha1.PhaseRunning
	case b.record.failure() >= 0 || b.record.Fault.Exists():
		return v1alpha1.PhaseFailed
	}
	return v1alpha1.PhaseSucceeded
}

// PutBatch adds or replaces a batch.
func (f *Fleet) PutBatch(object *v1alpha1.ReleaseBatch) Touched {
	return f.replaceBatch(object.Name, newBatch(object))
}

// DropBatch forgets a batch.
func (f *Fleet) DropBatch(name string) Touched {
	return f.replaceBatch(name, nil)
}

func (f *Fleet) replaceBatch(name string, after *batch) Touched {
	touched := Touched{Batches: []string{name}}
	before := f.batches[name]
	if before != nil {
		f.linkBatch(before, false)
		delete(f.batches, name)
	}
	if after != nil {
		f.linkBatch(after, true)
		f.batches[name] = after
	}
	was, is := before.effect(), after.effect()
	for _, release := range slices.Compact([]string{was.release, is.release}) {
		switch r := f.releases[release]; {
		case r == nil:
		case was != is:
			f.revision++
			f.touchRelease(&touched, r)
		case is.gate != "" && before.progress() != after.progress():
			touched.Releases = append(touched.Releases, release)
		}
	}
	return touched
}

func (f *Fleet) linkBatch(b *batch, linked bool) {
	f.batchesByRelease.link(b.Spec.Release, b, linked)
	if b.isGate() {
		f.batchesByGate.link(b.attempt.Definition, b, linked)
	}
}

// batchEffect is all that a batch means to a release and its components, so that its progress wakes neither.
type batchEffect struct {
	release, gate string
	phase         v1alpha1.Phase
}

func (b *batch) effect() batchEffect {
	switch {
	case b != nil && b.isGate():
		return batchEffect{b.Spec.Release, b.id, b.phase()}
	case b != nil && b.holds():
		return batchEffect{release: b.Spec.Release}
	}
	return batchEffect{}
}

// SetBatchesMissing says whether the ReleaseBatch CRD is missing.
func (f *Fleet) SetBatchesMissing(missing bool) Touched {
	if f.batchesMissing == missing {
		return Touched{}
	}
	f.batchesMissing = missing
	return f.Everything()
}

func (v View) holdsByBatch(r *release, yield func(Hold) bool) bool {
	for b := range v.batchesByRelease[r.Name] {
		ref := Ref{Source: SourceBatches, Kind: "ReleaseBatch", Name: b.Name}
		if b.holds() && !yield(Hold{Ref: ref, Reason: v1alpha1.HolderUnfinishedBatch}) {
			return false
		}
	}
	return true
}

// BatchSummary is what a batch's record says. A run counts as running from when it may start.
type BatchSummary struct {
	Name, Release, Job string
	// Gate is "" unless the batch is a gate's.
	Gate  v1alpha1.Gate
	Phase v1alpha1.Phase
	v1alpha1.RunCounts
}

// Batches gives all batches, by name.
func (f *Fleet) Batches() []BatchSummary {
	summaries := make([]BatchSummary, 0, len(f.batches))
	for _, b := range f.batches {
		summary := BatchSummary{Name: b.Name, Release: b.Spec.Release, Job: b.Spec.Job, Phase: b.phase()}
		if b.isGate() {
			summary.Gate = v1alpha1.Gate(b.Labels[v1alpha1.LabelGate])
		}
		for _, run := range b.runs() {
			count(&summary.RunCounts, run.State.phase())
		}
		summaries = append(summaries, summary)
	}
	slices.SortFunc(summaries, func(a, b BatchSummary) int { return cmp.Compare(a.Name, b.Name) })
	return summaries
}

// runs are those of the record, or before there is one those of the spec.
func (b *batch) runs() []runRecord {
	if b.record == nil {
		return make([]runRecord, len(b.Spec.Runs))
	}
	return b.record.Runs
}

func (b *batch) runName(index int) string {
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
