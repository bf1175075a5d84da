package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// Action is what would happen to a release or a component.
type Action string

// The actions. ActionKeep is for what would go, were it not for a guard.
const (
	ActionCreate  Action = "create"
	ActionUpdate  Action = "update"
	ActionAdopt   Action = "adopt"
	ActionCollect Action = "collect"
	ActionDelete  Action = "delete"
	ActionKeep    Action = "keep"
)

// Step is one thing that would happen.
type Step struct {
	// Name is a release's, or a component's object name.
	Name   string
	Action Action
	// Reason is set where something stands in the way.
	Reason, Message string
}

// Fault is a component that a release which is not dormant cannot get.
type Fault struct {
	Release, Object string
	Problem
	// New is false if the fault is there without the edit too.
	New bool
}

// Impact is a cluster that holds a release for which something would change.
type Impact struct {
	Ref
	Release string
}

// Forecast is what the operator would do.
type Forecast struct {
	Releases, Components []Step
	Faults               []Fault
	Clusters             []Impact
}

// Forecast makes the edit to the fleet, and plays the operator on it until
// nothing is left to do, taking every rollout to succeed. It spends the fleet.
func (v View) Forecast(edit Edit) Forecast {
	known := v.faults()
	forecast := Forecast{Releases: v.apply(edit)}
	if v.deliveryProblem == "" {
		v.markUnneeded()
		forecast.Components = v.deployAll()
		forecast.Components = slices.Concat(forecast.Components, v.startsLater(), v.removals())
		slices.SortStableFunc(forecast.Components, func(a, b Step) int { return cmp.Compare(a.Name, b.Name) })
	}
	for _, fault := range v.faults() {
		fault.New = !slices.ContainsFunc(known, func(was Fault) bool {
			return was.Release == fault.Release && was.Object == fault.Object && was.Reason == fault.Reason
		})
		forecast.Faults = append(forecast.Faults, fault)
	}
	forecast.Clusters = v.impacts(forecast)
	return forecast
}

// markUnneeded applies the budget before anything is created, as the operator would: new components would dilute it.
func (v View) markUnneeded() {
	census := sync.OnceValue(v.Census)
	for _, object := range v.Components() {
		switch instance, found := v.Instance(object); {
		case found && instance.Terminating:
			v.DropInstance(object)
		case found && instance.Ours():
			instance.Marks = v.Collection(object, census).Marks
			v.PutInstance(instance)
		}
	}
}

// deployAll goes round until no component that it has started lets another one start.
func (v View) deployAll() []Step {
	var steps []Step
	waiting := v.Components()
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(object string) bool {
			blueprint, wanted := v.Blueprint(object)
			if !wanted {
				return false
			}
			instance, found := v.Instance(object)
			if step := stepTowards(blueprint, instance, found); step.Action != "" {
				steps = append(steps, step)
				instance.Name, instance.Manager, instance.State = object, v1alpha1.Manager, v1alpha1.ComponentReady
				instance.Source, instance.Applied, instance.DependsOn = blueprint.Source, blueprint.Source.Digest(), blueprint.DependsOn
				v.PutInstance(instance)
			}
			return true
		})
	}
	return steps
}

func stepTowards(blueprint Blueprint, instance Instance, found bool) Step {
	step := Step{Name: blueprint.Name, Message: blueprint.Source.String()}
	if found && instance.Source != blueprint.Source {
		step.Message = fmt.Sprintf("%s -> %s", instance.Source, blueprint.Source)
	}
	switch {
	case !found:
		step.Action = ActionCreate
		step.Message += onlyIf(len(blueprint.DependsOn) > 0, ", after "+strings.Join(blueprint.DependsOn, ", "))
	case !instance.Ours():
		step.Action = ActionAdopt
	case instance.Source != blueprint.Source:
		step.Action = ActionUpdate
	}
	return step
}

// startsLater gives the components that wait for what cannot be foreseen: a gate's job, or a dependency that is not ready.
func (v View) startsLater() []Step {
	var steps []Step
	for _, object := range v.Components() {
		source, wanted := v.Winner(object)
		if !wanted || v.instances[object] != nil {
			continue
		}
		var waiting *listing
		for l := range v.listings[object][source] {
			if v.standing(l.release) == Live {
				waiting = v.better(waiting, l)
			}
		}
		if waiting != nil && !v.hopeless(waiting) {
			obstacle := v.obstacle(waiting)
			steps = append(steps, Step{object, ActionCreate, obstacle.Reason, source.String() + ", " + obstacle.Message})
		}
	}
	return steps
}

func (v View) removals() []Step {
	var steps []Step
	census := sync.OnceValue(v.Census)
	for _, object := range v.Components() {
		switch verdict := v.Collection(object, census); verdict.State {
		case NotRunning, Removing, Needed:
		case InGrace, Due, WaitingForDependents:
			if wait := verdict.DueAt.Sub(v.Now).Round(time.Second); verdict.State == InGrace {
				verdict.Message = "no release needs it; it goes after " + SpellDuration(wait)
			}
			steps = append(steps, Step{Name: object, Action: ActionCollect, Message: verdict.Message})
		case AwaitingApproval:
			steps = append(steps, Step{object, ActionCollect, string(verdict.State), "no release needs it; too many go at once, so it needs approval"})
		default:
			steps = append(steps, Step{object, ActionKeep, string(verdict.State), verdict.Message})
		}
	}
	return steps
}

func (v View) faults() []Fault {
	var faults []Fault
	for _, object := range v.Releases() {
		r := v.releases[object.Name]
		if v.standing(r) == Dormant {
			continue
		}
		for _, l := range r.listings {
			if problem := v.fault(l); problem.Exists() {
				faults = append(faults, Fault{Release: r.Name, Object: l.Object, Problem: problem})
			}
		}
	}
	return faults
}

func (v View) impacts(forecast Forecast) []Impact {
	touched := set[string]{}
	for _, step := range forecast.Releases {
		touched[step.Name] = struct{}{}
	}
	for _, step := range forecast.Components {
		for _, l := range v.listingsOf(step.Name) {
			touched[l.Release] = struct{}{}
		}
	}
	for _, fault := range forecast.Faults {
		if fault.New {
			touched[fault.Release] = struct{}{}
		}
	}
	var impacts []Impact
	for _, r := range v.Releases() {
		if touched.has(r.Name) {
			for _, hold := range DistinctHolds(v.Holders(r.Name)) {
				impacts = append(impacts, Impact{hold.Ref, r.Name})
			}
		}
	}
	return impacts
}
