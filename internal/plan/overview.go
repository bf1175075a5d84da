package plan

import (
	"maps"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// UnreadableSources gives the sorted names of the sources that are in doubt.
func (f *Fleet) UnreadableSources() []string {
	return slices.Sorted(maps.Keys(f.doubts))
}

// WorkloadsUnreadable reports whether the workloads of components cannot be read.
func (f *Fleet) WorkloadsUnreadable() bool { return f.workloadProblem != "" }

// BatchesByPhase counts the batches. One that has no phase yet is waiting.
func (f *Fleet) BatchesByPhase() map[v1alpha1.Phase]int {
	counts := map[v1alpha1.Phase]int{}
	for _, batch := range f.batches {
		if batch.Status.Phase == "" {
			counts[v1alpha1.PhaseWaiting]++
		} else {
			counts[batch.Status.Phase]++
		}
	}
	return counts
}
