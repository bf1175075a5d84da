package report

import (
	"slices"

	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/forecast"
)

// Forecast is what the operator would do.
type Forecast struct {
	Releases   []Step     `json:"releases"`
	Components []Step     `json:"components"`
	Conflicts  []Conflict `json:"conflicts"`
	Warnings   []Warning  `json:"warnings"`
	// Clusters hold a release for which something would change.
	Clusters []Cluster `json:"clusters"`
	Basis
}

// Step is one thing that would happen.
type Step struct {
	Name   string          `json:"name"`
	Action forecast.Action `json:"action"`
	// Reason is set if something blocks the step.
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Conflict is a component that a release could not get.
type Conflict struct {
	Release   string `json:"release"`
	Component string `json:"component"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
	// New is false if the conflict exists without the files too.
	New bool `json:"new"`
}

// Warning is a component that would be kept for clusters, at least until a rollout succeeds. It needs no review.
type Warning struct {
	Component string               `json:"component"`
	Reason    plan.CollectionState `json:"reason"`
	// Releases are those whose clusters use the component.
	Releases []string `json:"releases"`
	Message  string   `json:"message"`
}

// Plan returns the answer of the `plan` command.
func Plan(v plan.View, edit forecast.Edit) Forecast {
	result := forecast.Of(v, edit)
	step := func(s forecast.Step) Step { return Step(s) }
	conflict := func(f plan.Fault) Conflict { return Conflict{f.Release, f.Object, f.Reason, f.Message, f.New} }
	cluster := func(impact forecast.Impact) Cluster { return clusterOf(impact.Ref, impact.Release) }
	warning := func(w forecast.Warning) Warning {
		return Warning{w.Component, w.Reason, append([]string{}, w.Releases...), w.Message}
	}
	return Forecast{
		Releases: each(result.Releases, step), Components: each(result.Components, step),
		Warnings:  each(result.Warnings, warning),
		Conflicts: each(result.Faults, conflict), Clusters: each(result.Clusters, cluster), Basis: removalBasis(v),
	}
}

// NeedsReview reports whether the plan has a conflict, deletes a held release, or has a removal that needs approval.
func (f Forecast) NeedsReview(onlyNewConflicts bool) bool {
	return slices.ContainsFunc(f.Conflicts, func(conflict Conflict) bool { return conflict.New || !onlyNewConflicts }) ||
		slices.ContainsFunc(slices.Concat(f.Releases, f.Components), func(step Step) bool {
			return step.Reason != "" && (step.Action == forecast.ActionDelete || step.Action == forecast.ActionCollect)
		})
}
