package plan

import (
	"maps"
	"slices"

	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// PutObserved adds or replaces a component.
func (f *Fleet) PutObserved(observed component.Observed) Touched {
	observed.GCState = f.gcStateOf(observed)
	return f.replaceObserved(observed.Name, &observed)
}

// DropObserved forgets a component.
func (f *Fleet) DropObserved(name string) Touched {
	delete(f.unsavedGCStates, name)
	return f.replaceObserved(name, nil)
}

func (f *Fleet) replaceObserved(name string, after *component.Observed) Touched {
	touched := Touched{KindComponent: {name}}
	before := f.observed[name]
	if before != nil {
		f.touchSharers(&touched, name)
		f.linkObserved(&touched, before, false)
		delete(f.observed, name)
	}
	if after != nil {
		f.linkObserved(&touched, after, true)
		f.observed[name] = after
	}
	if before == nil || after == nil || !sameProgress(before, after) ||
		f.contested(name) && !slices.Equal(before.GCState.UsedBy, after.GCState.UsedBy) {
		f.revision++
		f.touchListers(&touched, name)
		f.touchPredecessors(&touched, name)
	}
	if after != nil && after.GCState.AwaitingApproval && (before == nil || !before.GCState.AwaitingApproval) {
		// The budget has just been exceeded, so components that are already in their grace need approval too.
		touched.Merge(f.Unmarked())
	}
	return touched
}

// Unmarked touches the unneeded components that neither await approval nor have it.
func (f *Fleet) Unmarked() Touched {
	return Touched{KindComponent: slices.Collect(maps.Keys(f.unmarked))}
}

// sameProgress reports whether two observations look the same to a release. It ignores the GC state, so that a change
// to it does not queue every release that shares the component.
func sameProgress(a, b *component.Observed) bool {
	return a.Spec == b.Spec && a.Applied == b.Applied && a.Manager == b.Manager && a.HelmKey() == b.HelmKey() &&
		a.PreviousReady == b.PreviousReady && a.GCState.AllowDowngrade == b.GCState.AllowDowngrade &&
		a.GCState.ReadyVersion == b.GCState.ReadyVersion &&
		a.Object.Kind == b.Object.Kind && a.Adopted == b.Adopted && a.Paused == b.Paused &&
		a.Terminating == b.Terminating &&
		a.State == b.State && a.Reason == b.Reason && a.Message == b.Message
}

func (f *Fleet) linkObserved(touched *Touched, observed *component.Observed, linked bool) {
	f.observedByHelmRelease.link(observed.HelmKey(), observed.Name, linked)
	if !observed.Ours() {
		return
	}
	f.observedByChart.link(chartOf(observed.Spec), observed.Name, linked)
	for _, dependency := range observed.DependsOn {
		f.dependents.link(dependency, observed.Name, linked)
		touched.add(KindComponent, dependency)
	}
	for _, user := range observed.GCState.UsedBy {
		f.observedByUser.link(version.Identify(user).Version, observed.Name, linked)
		if r := f.releases[user]; r != nil && (r.DeletionTimestamp != nil || observed.GCState.Kept != "") {
			touched.add(KindRelease, user)
		}
	}
	state := observed.GCState
	inGrace := linked && !state.UnneededSince.IsZero()
	f.unmarked.link(observed.Name, inGrace && !state.AwaitingApproval && !state.Approved)
	f.unneededByName.link(observed.Spec.ComponentName(), observed.Name, inGrace)
	f.kept.link(observed.Name, linked && state.Kept != "")
}

// SetFailure records why the last attempt to deploy a component failed, or with the zero Problem that it did not.
func (f *Fleet) SetFailure(name string, failure message.Problem) Touched {
	var touched Touched
	if f.failures[name] == failure {
		return touched
	}
	setOrDelete(f.failures, name, failure)
	for _, ref := range f.refsTo(name) {
		touched.add(KindRelease, ref.release.Name)
	}
	return touched
}

// SetWorkloads replaces the workloads of a Helm release.
func (f *Fleet) SetWorkloads(helmRelease string, workloads []component.Workload) Touched {
	var touched Touched
	workloads = slices.SortedFunc(slices.Values(workloads), compareWorkloads)
	if slices.Equal(f.workloads[helmRelease], workloads) {
		return touched
	}
	f.workloads[helmRelease] = workloads
	if len(workloads) == 0 {
		delete(f.workloads, helmRelease)
	}
	for name := range f.observedByHelmRelease[helmRelease] {
		for _, ref := range f.refsTo(name) {
			touched.add(KindRelease, ref.release.Name)
		}
	}
	return touched
}

// SetDeliveryProblem sets why components cannot be read, or with "" that they can.
func (f *Fleet) SetDeliveryProblem(cause string) Touched {
	return f.setProblem(&f.deliveryProblem, cause)
}

// SetWorkloadProblem sets why workloads cannot be read, or with "" that they can.
func (f *Fleet) SetWorkloadProblem(cause string) Touched {
	return f.setProblem(&f.workloadProblem, cause)
}

func (f *Fleet) setProblem(problem *string, cause string) Touched {
	if *problem == cause {
		return nil
	}
	*problem = cause
	return f.Everything()
}
