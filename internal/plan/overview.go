package plan

import (
	"maps"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// UnreadableSources gives the sorted names of the sources that are in doubt.
func (f *facts) UnreadableSources() []string {
	return slices.Sorted(maps.Keys(f.doubts))
}

// WorkloadsUnreadable reports whether the workloads of components cannot be read.
func (f *facts) WorkloadsUnreadable() bool { return f.workloadProblem != "" }

// BatchesByPhase counts the batches.
func (f *facts) BatchesByPhase() map[v1alpha1.Phase]int {
	counts := map[v1alpha1.Phase]int{}
	for _, batch := range f.batches {
		counts[batch.Phase()]++
	}
	return counts
}
