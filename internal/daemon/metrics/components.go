package metrics

import (
	"sync"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

var (
	componentStatus = describe("component_status",
		"The state of a component that the operator runs. Always 1.", "component", "state")
	collections = describe("collections_waiting",
		"Components that no release asks for, by what keeps them.", "state")
	awaitingApproval = describe("collection_awaiting_approval",
		"1 for a component that stays until the command in approve is run.", "component", "approve")
	componentKept = describe("component_kept",
		"1 for a component that no release asks for, and that is kept for the clusters of this release.",
		"component", "reason", "release")
)

// waitingStates always have a series, so that a graph shows zero rather than a gap.
var waitingStates = []plan.CollectionState{
	plan.Removing, plan.InDoubt, plan.StandingIn, plan.TargetNotReady, plan.MoveRefused, plan.OperatorInUse,
	plan.AwaitingSuccessor, plan.ReleaseMissing, plan.Paused, plan.AwaitingApproval, plan.InGrace,
	plan.WaitingForDependents, plan.Due,
}

func (s *samples) addComponents(view plan.View) {
	counts := sync.OnceValue(view.GCCounts)
	waiting := map[plan.CollectionState]float64{}
	for _, name := range view.Components() {
		observed, found := view.Observed(name)
		if !found || !observed.Ours() {
			continue
		}
		if view.DeliveryProblem() != "" {
			observed.State = v1alpha1.ComponentUnknown
		}
		s.add(componentStatus, 1, name, string(observed.State))

		verdict := view.Collection(name, counts)
		waiting[verdict.State]++
		if verdict.State.Kept() {
			s.addKept(name, verdict)
		}
		if verdict.State == plan.AwaitingApproval {
			s.add(awaitingApproval, 1, name, plan.ApprovalCommand(observed.Object))
		}
	}
	for _, state := range waitingStates {
		s.add(collections, waiting[state], string(state))
	}
}

func (s *samples) addKept(name string, verdict plan.Collection) {
	releases := verdict.GCState.UsedBy
	if len(releases) == 0 {
		releases = []string{""} // A cluster or pod can name a provider operator without having a release.
	}
	for _, release := range releases {
		s.add(componentKept, 1, name, string(verdict.State), release)
	}
}
