package plan

import "github.com/release-operator/release-operator/api/v1alpha1"

// The sources, as Fleet.SetDoubt names them, of our own kinds.
const (
	SourceReleases = "Release.release.giantswarm.io"
	SourceBatches  = "ReleaseBatch.release.giantswarm.io"
)

// PutBatch adds or replaces a batch.
func (f *Fleet) PutBatch(batch *v1alpha1.ReleaseBatch) Touched {
	touched := f.DropBatch(batch.Name)
	f.batches[batch.Name] = batch
	touched.add(f.linkBatch(batch, true))
	return touched
}

// DropBatch forgets a batch.
func (f *Fleet) DropBatch(name string) Touched {
	batch := f.batches[name]
	if batch == nil {
		return Touched{}
	}
	delete(f.batches, name)
	return f.linkBatch(batch, false)
}

func (f *Fleet) linkBatch(batch *v1alpha1.ReleaseBatch, linked bool) Touched {
	touched := Touched{Batches: []string{batch.Name}}
	f.revision++
	f.batchesByRelease.link(batch.Spec.Release, batch, linked)
	if r := f.releases[batch.Spec.Release]; r != nil {
		f.touchRelease(&touched, r)
	}
	return touched
}

func (v View) holdsByBatch(r *release, yield func(Hold) bool) bool {
	for batch := range v.batchesByRelease[r.Name] {
		finished := batch.Status.Phase == v1alpha1.PhaseSucceeded || batch.Status.Phase == v1alpha1.PhaseFailed
		ref := Ref{Source: SourceBatches, Kind: "ReleaseBatch", Name: batch.Name}
		if !finished && !yield(Hold{Ref: ref, Reason: v1alpha1.HolderUnfinishedBatch}) {
			return false
		}
	}
	return true
}
