package report

import (
	"slices"

	"github.com/release-operator/release-operator/internal/plan"
)

// Forecast is what the operator would do.
type Forecast struct {
	Releases   []Step     `json:"releases"`
	Components []Step     `json:"components"`
	Conflicts  []Conflict `json:"conflicts"`
	// Clusters hold a release for which something would change.
	Clusters []Cluster `json:"clusters"`
	Basis
}

// Step is one thing that would happen.
type Step struct {
	Name   string      `json:"name"`
	Action plan.Action `json:"action"`
	// Reason is set where something stands in the way.
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Conflict is a component that a release could not get.
type Conflict struct {
	Release   string `json:"release"`
	Component string `json:"component"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
	// New is false if it is there without the files too.
	New bool `json:"new"`
}

// Plan answers `plan`. It spends the fleet, as plan.View.Forecast does.
func Plan(v plan.View, edit plan.Edit) Forecast {
	forecast := v.Forecast(edit)
	step := func(s plan.Step) Step { return Step(s) }
	return Forecast{
		Releases: each(forecast.Releases, step), Components: each(forecast.Components, step),
		Conflicts: each(forecast.Faults, func(f plan.Fault) Conflict { return Conflict{f.Release, f.Object, f.Reason, f.Message, f.New} }),
		Clusters:  each(forecast.Clusters, func(impact plan.Impact) Cluster { return clusterOf(impact.Ref, impact.Release) }),
		Basis:     removalBasis(v),
	}
}

// Troubled reports whether a person should look before applying: for a
// conflict, a held release that would be deleted, or a removal that needs approval.
func (f Forecast) Troubled(onlyNewConflicts bool) bool {
	return slices.ContainsFunc(f.Conflicts, func(conflict Conflict) bool { return conflict.New || !onlyNewConflicts }) ||
		slices.ContainsFunc(slices.Concat(f.Releases, f.Components), func(step Step) bool {
			return step.Reason != "" && (step.Action == plan.ActionDelete || step.Action == plan.ActionCollect)
		})
}
