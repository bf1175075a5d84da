// Package forecast works out what the operator would do if some release files were applied. It is behind `plan -f`.
package forecast

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Action is what would happen to a release or a component.
type Action string

// The actions. ActionKeep is for a component that no release lists, but that something else protects.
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

// Impact is a cluster that holds a release for which something would change.
type Impact struct {
	plan.Ref
	Release string
}

// Forecast is what the operator would do.
type Forecast struct {
	Releases, Components []Step
	Faults               []plan.Fault
	Warnings             []Warning
	Clusters             []Impact
}

// forecaster plays the operator on its own clone of a fleet.
type forecaster struct {
	plan.View
	fleet *plan.Fleet
}

// Of applies the edit to a clone of the fleet, and plays the operator on that clone until nothing is left to do.
// It assumes that every rollout succeeds, and warns of what stays until then.
func Of(view plan.View, edit Edit) Forecast {
	clone := view.Clone()
	v := forecaster{View: clone.At(view.Now), fleet: clone}
	known := v.Faults()
	forecast := Forecast{Releases: v.apply(edit)}
	if v.DeliveryProblem() == "" {
		v.markUnneeded()
		keptAtFirst := v.kept()
		forecast.Components = v.deployAll()
		forecast.Warnings = mergeWarnings(keptAtFirst, v.kept())
		forecast.Components = slices.Concat(forecast.Components, v.startsLater(), v.removals(keptAtFirst))
		slices.SortStableFunc(forecast.Components, func(a, b Step) int { return cmp.Compare(a.Name, b.Name) })
	}
	for _, fault := range v.Faults() {
		fault.New = !slices.ContainsFunc(known, func(was plan.Fault) bool {
			return was.Release == fault.Release && was.Object == fault.Object && was.Reason == fault.Reason
		})
		forecast.Faults = append(forecast.Faults, fault)
	}
	forecast.Clusters = v.impacts(forecast)
	return forecast
}

// markUnneeded updates each component's GC state. Like the operator, it does so before anything is created, because new
// components would raise the budget.
func (v forecaster) markUnneeded() {
	counts := sync.OnceValue(v.GCCounts)
	for _, object := range v.Components() {
		switch observed, found := v.Observed(object); {
		case found && observed.Terminating:
			v.fleet.DropObserved(object)
		case found && observed.Ours():
			observed.GCState = v.Collection(object, counts).GCState
			v.fleet.PutObserved(observed)
		}
	}
}

// deployAll deploys components in rounds, until none of them lets another one start.
func (v forecaster) deployAll() []Step {
	var steps []Step
	waiting := v.Components()
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(object string) bool {
			desired, wanted := v.Desired(object)
			if !wanted {
				return false
			}
			observed, found := v.Observed(object)
			if step := stepTowards(desired, observed, found); step.Action != "" {
				steps = append(steps, step)
				observed.Name, observed.Manager, observed.State = object, v1alpha1.Manager, v1alpha1.ComponentReady
				observed.Spec, observed.Applied, observed.DependsOn = desired.Spec, desired.Spec.Digest(), desired.DependsOn
				v.fleet.PutObserved(observed)
			}
			return true
		})
	}
	return steps
}

func stepTowards(desired component.Desired, observed component.Observed, found bool) Step {
	step := Step{Name: desired.Name, Message: desired.Spec.String()}
	if found && observed.Spec != desired.Spec {
		step.Message = fmt.Sprintf("%s -> %s", observed.Spec, desired.Spec)
	}
	switch {
	case !found:
		step.Action = ActionCreate
		if len(desired.DependsOn) > 0 {
			step.Message += ", after " + strings.Join(desired.DependsOn, ", ")
		}
	case !observed.Ours():
		step.Action = ActionAdopt
	case observed.Spec != desired.Spec:
		step.Action = ActionUpdate
	}
	return step
}

// startsLater returns the components that wait for something that a forecast cannot foresee.
func (v forecaster) startsLater() []Step {
	var steps []Step
	for _, object := range v.Components() {
		if spec, obstacle := v.Waiting(object); obstacle.Exists() {
			steps = append(steps, Step{object, ActionCreate, obstacle.Reason, spec.String() + ", " + obstacle.Message})
		}
	}
	return steps
}

func (v forecaster) removals(keptAtFirst map[string]Warning) []Step {
	var steps []Step
	counts := sync.OnceValue(v.GCCounts)
	for _, object := range v.Components() {
		unneeded := "no release needs it"
		warning, waits := keptAtFirst[object]
		if waits {
			unneeded = warning.condition()
		}
		switch verdict := v.Collection(object, counts); verdict.State {
		case plan.NotRunning, plan.Removing, plan.Needed:
		case plan.InGrace, plan.Due, plan.WaitingForDependents:
			switch wait := verdict.DueAt.Sub(v.Now).Round(time.Second); {
			case waits:
				verdict.Message = unneeded + ", and then after " + message.Duration(v.Policy().Grace)
			case verdict.State == plan.InGrace:
				verdict.Message = "no release needs it; it goes after " + message.Duration(wait)
			}
			steps = append(steps, Step{Name: object, Action: ActionCollect, Message: verdict.Message})
		case plan.AwaitingApproval:
			steps = append(steps, Step{
				object, ActionCollect, string(verdict.State),
				unneeded + "; too many go at once, so it needs approval",
			})
		default:
			steps = append(steps, Step{object, ActionKeep, string(verdict.State), cause(verdict)})
		}
	}
	return steps
}

func (v forecaster) impacts(forecast Forecast) []Impact {
	touched := sets.New[string]()
	for _, step := range forecast.Releases {
		touched.Insert(step.Name)
	}
	for _, step := range forecast.Components {
		for _, ref := range v.ListedBy(step.Name) {
			touched.Insert(ref.Release)
		}
	}
	for _, warning := range forecast.Warnings {
		touched.Insert(warning.Releases...)
	}
	for _, fault := range forecast.Faults {
		if fault.New {
			touched.Insert(fault.Release)
		}
	}
	var impacts []Impact
	for _, r := range v.Releases() {
		if touched.Has(r.Name) {
			for _, hold := range plan.DistinctHolds(v.Holders(r.Name)) {
				impacts = append(impacts, Impact{hold.Ref, r.Name})
			}
		}
	}
	return impacts
}
