package plan

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/batch"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// The names by which Fleet.SetDoubt knows our own kinds.
const (
	SourceReleases = "Release.release.giantswarm.io"
	SourceBatches  = "ReleaseBatch.release.giantswarm.io"
	SourceRollouts = "ReleaseRollout.release.giantswarm.io"
)

func (b *storedBatch) isGate() bool { return b.attempt.Number > 0 }

func (b *storedBatch) isCheck() bool { return b != nil && b.Labels[v1alpha1.LabelRollout] != "" }

// holds reports whether the batch keeps its release in use. A gate's batch does not, or a release would stay live only
// to run its own gate.
func (b *storedBatch) holds() bool { return !b.isGate() && !b.Finished() }

// PutBatch adds or replaces a batch.
func (f *Fleet) PutBatch(object *v1alpha1.ReleaseBatch) Touched {
	return f.replaceBatch(object.Name, &storedBatch{Batch: batch.Parse(object), attempt: readGateAttempt(object)})
}

// DropBatch forgets a batch.
func (f *Fleet) DropBatch(name string) Touched {
	return f.replaceBatch(name, nil)
}

func (f *Fleet) replaceBatch(name string, after *storedBatch) Touched {
	touched := Touched{KindBatch: {name}}
	before := f.batches[name]
	if before != nil {
		f.linkBatch(before, false)
		delete(f.batches, name)
	}
	if after != nil {
		f.linkBatch(after, true)
		f.batches[name] = after
	}
	if before.isCheck() || after.isCheck() {
		f.touchRollouts(&touched)
	}
	was, is := before.effect(), after.effect()
	for _, release := range slices.Compact([]string{was.release, is.release}) {
		switch r := f.releases[release]; {
		case r == nil:
		case was != is:
			f.revision++
			f.touchRelease(&touched, r)
			f.touchLeftReleases(&touched, r)
		case is.gate != "" && before.Progress() != after.Progress():
			touched.add(KindRelease, release)
		}
	}
	return touched
}

func (f *Fleet) linkBatch(b *storedBatch, linked bool) {
	f.batchesByRelease.link(b.Spec.Release, b, linked)
	if b.isGate() {
		f.batchesByGate.link(b.attempt.Definition, b, linked)
	}
}

// batchEffect is the part of a batch that matters to its release. Other changes to a batch do not queue the release.
type batchEffect struct {
	release, gate string
	phase         v1alpha1.Phase
}

func (b *storedBatch) effect() batchEffect {
	switch {
	case b != nil && b.isGate():
		return batchEffect{b.Spec.Release, b.ID, b.Phase()}
	case b != nil && b.holds():
		return batchEffect{release: b.Spec.Release}
	}
	return batchEffect{}
}

// SetBatchesMissing sets whether the ReleaseBatch CRD is missing.
func (f *Fleet) SetBatchesMissing(missing bool) Touched {
	if f.batchesMissing == missing {
		return nil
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

// BatchSummary describes a batch for reports.
type BatchSummary struct {
	Name, Release, Job string
	// Gate is "" unless the batch is a gate's.
	Gate  v1alpha1.Gate
	Phase v1alpha1.Phase
	v1alpha1.RunCounts
}

// Batches returns all batches, by name.
func (f *facts) Batches() []BatchSummary {
	summaries := make([]BatchSummary, 0, len(f.batches))
	for _, b := range f.batches {
		summary := BatchSummary{Name: b.Name, Release: b.Spec.Release, Job: b.Spec.Job, Phase: b.Phase()}
		if b.isGate() {
			summary.Gate = v1alpha1.Gate(b.Labels[v1alpha1.LabelGate])
		}
		summary.RunCounts = b.Counts()
		summaries = append(summaries, summary)
	}
	slices.SortFunc(summaries, func(a, b BatchSummary) int { return cmp.Compare(a.Name, b.Name) })
	return summaries
}

// storedBatch is a batch of the fleet.
type storedBatch struct {
	*batch.Batch
	// attempt is zero unless the batch runs a gate.
	attempt gateAttempt
}

// Schedule returns the schedule of the named batch, or nil if there is no such batch.
func (v View) Schedule(name string) *batch.Schedule {
	b := v.batches[name]
	if b == nil {
		return nil
	}
	job, blocker := v.jobOf(b)
	return batch.NewSchedule(b.Batch, job, blocker, v.Now)
}

// jobOf returns the job that a batch may run now, or why there is none.
func (v View) jobOf(b *storedBatch) (*v1alpha1.ReleaseJob, message.Problem) {
	if b.Finished() {
		return nil, message.Problem{}
	}
	if v.doubts[SourceReleases] != "" || v.doubts[SourceBatches] != "" || b.NeedsClusters() && v.inDoubt() {
		return nil, message.New(v1alpha1.ReasonSourceUnreadable, v.Doubt())
	}
	r := v.releases[b.Spec.Release]
	if r == nil {
		return nil, message.New(v1alpha1.ReasonReleaseNotFound, fmt.Sprintf("release %s does not exist", b.Spec.Release))
	}
	index := slices.IndexFunc(r.Spec.Jobs, func(job v1alpha1.ReleaseJob) bool { return job.Name == b.Spec.Job })
	switch {
	case v.jobsHidden(r) != "":
		return nil, message.New(v1alpha1.ReasonJobNotFound, v.jobsHidden(r))
	case index < 0:
		return nil, message.New(v1alpha1.ReasonJobNotFound, fmt.Sprintf("release %s has no job %q", r.Name, b.Spec.Job))
	case b.isGate():
		if blocker := v.gateBlocker(r, b); blocker.Exists() {
			return nil, blocker
		}
	}
	return &r.Spec.Jobs[index], message.Problem{}
}

// BatchClusters returns the clusters that a forEachCluster batch selects, as sorted namespace/name pairs.
// It returns a problem instead while some clusters cannot be read.
func (v View) BatchClusters(spec v1alpha1.ReleaseBatchSpec) ([]string, message.Problem) {
	if v.inDoubt() {
		return nil, message.New(v1alpha1.ReasonSourceUnreadable, v.Doubt())
	}
	selector, err := metav1.LabelSelectorAsSelector(spec.ForEachCluster)
	if err != nil {
		selector = labels.Nothing() // The batch reports the invalid selector itself.
	}
	names := []string{}
	for cluster := range v.clustersOn(version.Identify(spec.Release)) {
		if selector.Matches(labels.Set(cluster.Labels)) {
			names = append(names, cluster.Namespace+"/"+cluster.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), message.Problem{} // A Cluster and its AWSCluster are one cluster.
}

// Batch returns the named batch, or nil.
func (f *facts) Batch(name string) *batch.Batch {
	if b := f.batches[name]; b != nil {
		return b.Batch
	}
	return nil
}

// BatchesOf returns the batches that run jobs of a release, in no particular order.
func (f *facts) BatchesOf(release string) []*batch.Batch {
	batches := make([]*batch.Batch, 0, len(f.batchesByRelease[release]))
	for b := range f.batchesByRelease[release] {
		batches = append(batches, b.Batch)
	}
	return batches
}

// BatchesMissing reports whether the ReleaseBatch CRD is missing.
func (f *facts) BatchesMissing() bool { return f.batchesMissing }

// BatchesByPhase counts the batches.
func (f *facts) BatchesByPhase() map[v1alpha1.Phase]int {
	counts := map[v1alpha1.Phase]int{}
	for _, batch := range f.batches {
		counts[batch.Phase()]++
	}
	return counts
}
