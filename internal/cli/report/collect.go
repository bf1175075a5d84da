package report

import (
	"sync"
	"time"

	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Collection lists the components that run although no live release lists them.
type Collection struct {
	Components []Unneeded `json:"components"`
	Basis
}

// Unneeded is a component that no live release lists, and what its removal waits for.
type Unneeded struct {
	Name    string               `json:"name"`
	State   plan.CollectionState `json:"state"`
	Message string               `json:"message"`
	// UnneededSince and DueAt are left out until an operator has started the grace period.
	UnneededSince time.Time `json:"unneededSince,omitzero"`
	DueAt         time.Time `json:"dueAt,omitzero"`
	// NeedsApproval is true if it stays until somebody approves.
	NeedsApproval bool `json:"needsApproval"`
	Approved      bool `json:"approved"`
}

// Collect returns the answer of the `collect` command.
func Collect(v plan.View) Collection {
	collection := Collection{Components: []Unneeded{}, Basis: removalBasis(v)}
	counts := sync.OnceValue(v.GCCounts)
	for _, name := range v.Components() {
		if verdict := v.Collection(name, counts); verdict.State != plan.NotRunning && verdict.State != plan.Needed {
			collection.Components = append(collection.Components, unneeded(v, name, verdict))
		}
	}
	return collection
}

func unneeded(v plan.View, name string, verdict plan.Collection) Unneeded {
	observed, _ := v.Observed(name)
	waiting := Unneeded{
		Name: name, State: verdict.State, Message: verdict.Message,
		NeedsApproval: verdict.State == plan.AwaitingApproval, Approved: observed.GCState.Approved,
	}
	switch started := observed.GCState.UnneededSince.Equal(verdict.GCState.UnneededSince); {
	case verdict.Unneeded() && started:
		waiting.UnneededSince, waiting.DueAt = verdict.GCState.UnneededSince.UTC(), verdict.DueAt.UTC()
	case verdict.State == plan.InGrace:
		grace := message.Duration(v.Policy().Grace)
		waiting.Message = "no release needs it; its grace of " + grace + " starts when the operator sees that"
	}
	return waiting
}
