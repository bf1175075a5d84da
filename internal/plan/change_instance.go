package plan

import (
	"maps"
	"slices"
)

// PutInstance adds or replaces an instance.
func (f *Fleet) PutInstance(instance Instance) Touched {
	return f.replaceInstance(instance.Name, &instance)
}

// DropInstance forgets an instance.
func (f *Fleet) DropInstance(name string) Touched {
	return f.replaceInstance(name, nil)
}

func (f *Fleet) replaceInstance(name string, after *Instance) Touched {
	touched := Touched{Components: []string{name}}
	before := f.instances[name]
	if before != nil {
		f.linkInstance(&touched, before, false)
		delete(f.instances, name)
	}
	if after != nil {
		f.linkInstance(&touched, after, true)
		f.instances[name] = after
	}
	if before == nil || after == nil || !sameProgress(before, after) || f.contested(name) && !slices.Equal(before.Marks.UsedBy, after.Marks.UsedBy) {
		f.revision++
		f.touchListers(&touched, name)
	}
	if after != nil && after.Marks.AwaitingApproval && (before == nil || !before.Marks.AwaitingApproval) {
		// The budget has just been passed, and that holds for those that went before too.
		touched.add(f.WithinBudget())
	}
	return touched
}

// WithinBudget touches the unneeded instances that neither await approval nor have it.
func (f *Fleet) WithinBudget() Touched {
	return Touched{Components: slices.Collect(maps.Keys(f.withinBudget))}
}

// sameProgress keeps a changed mark from waking every release that shares the instance.
func sameProgress(a, b *Instance) bool {
	return a.Source == b.Source && a.Applied == b.Applied && a.Manager == b.Manager && a.HelmRelease == b.HelmRelease &&
		a.Object.Kind == b.Object.Kind && a.Adopted == b.Adopted && a.Paused == b.Paused && a.Terminating == b.Terminating &&
		a.State == b.State && a.Reason == b.Reason && a.Message == b.Message
}

func (f *Fleet) linkInstance(touched *Touched, instance *Instance, linked bool) {
	f.instancesByHelm.link(instance.HelmRelease, instance.Name, linked)
	if !instance.Ours() {
		return
	}
	f.instancesByChart.link(chartOf(instance.Source), instance.Name, linked)
	for _, dependency := range instance.DependsOn {
		f.dependents.link(dependency, instance.Name, linked)
		touched.Components = append(touched.Components, dependency)
	}
	for _, user := range instance.Marks.UsedBy {
		f.instancesByUser.link(Identify(user).Version, instance.Name, linked)
		if r := f.releases[user]; r != nil && r.forced() {
			touched.Releases = append(touched.Releases, user)
		}
	}
	delete(f.withinBudget, instance.Name)
	if linked && !instance.Marks.UnneededSince.IsZero() && !instance.Marks.AwaitingApproval && !instance.Marks.Approved {
		f.withinBudget[instance.Name] = struct{}{}
	}
}

// SetFailure records why the last attempt to deploy a component failed, or with the zero Problem that it did not.
func (f *Fleet) SetFailure(name string, failure Problem) Touched {
	var touched Touched
	if f.failures[name] == failure {
		return touched
	}
	if f.failures[name] = failure; !failure.Exists() {
		delete(f.failures, name)
	}
	for _, l := range f.listingsOf(name) {
		touched.Releases = append(touched.Releases, l.release.Name)
	}
	return touched
}

// SetWorkloads replaces the workloads of a Helm release.
func (f *Fleet) SetWorkloads(helmRelease string, workloads []Workload) Touched {
	var touched Touched
	workloads = slices.SortedFunc(slices.Values(workloads), compareWorkloads)
	if slices.Equal(f.workloads[helmRelease], workloads) {
		return touched
	}
	if f.workloads[helmRelease] = workloads; len(workloads) == 0 {
		delete(f.workloads, helmRelease)
	}
	for name := range f.instancesByHelm[helmRelease] {
		for _, l := range f.listingsOf(name) {
			touched.Releases = append(touched.Releases, l.release.Name)
		}
	}
	return touched
}

// SetDeliveryProblem says why instances cannot be read, or with "" that they can.
func (f *Fleet) SetDeliveryProblem(cause string) Touched {
	return f.setProblem(&f.deliveryProblem, cause)
}

// SetWorkloadProblem says why workloads cannot be read, or with "" that they can.
func (f *Fleet) SetWorkloadProblem(cause string) Touched {
	return f.setProblem(&f.workloadProblem, cause)
}

func (f *Fleet) setProblem(problem *string, cause string) Touched {
	if *problem == cause {
		return Touched{}
	}
	*problem = cause
	return f.Everything()
}
