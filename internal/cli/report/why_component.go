package report

import (
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

func (e explainer) component(object string) Node {
	node := Node{Kind: KindComponent, Name: object, Tone: ToneInfo, Message: "does not run"}
	observed, exists := e.Observed(object)
	switch {
	case e.DeliveryProblem() != "":
		node.Tone, node.Message = ToneUnknown, "cannot be read"
	case exists && !observed.Ours():
		node.Message = "runs " + observed.Spec.String() + ", and is not the operator's"
	case exists:
		node.Message = "runs " + observed.Spec.String()
	}
	for _, listing := range e.opinions(object) {
		release, _ := Describe(e.View, listing.Release)
		at := slices.IndexFunc(release.Components, func(component Component) bool { return component.Object == object })
		state := chain(release, release.Components[at], map[string]bool{})
		state.Kind, state.Name, state.Message = "", "", "for release "+release.Name+" it is "+state.Message
		node.Because = append(node.Because, state)
		if node.Tone != ToneBad && (node.Tone == ToneInfo || state.Tone != ToneGood) {
			node.Tone = state.Tone
		}
	}
	fate := e.fate(object)
	if node.Because = append(node.Because, fate); fate.Tone == ToneBad {
		node.Tone = ToneBad
	}
	return node
}

// opinions gives a listing for each different way in which the releases that want a component see it.
func (e explainer) opinions(object string) []plan.ComponentRef {
	type opinion struct {
		source component.Spec
		flaw   message.Problem
	}
	seen := map[opinion]bool{}
	return slices.DeleteFunc(e.wanting(object), func(listing plan.ComponentRef) bool {
		repeated := seen[opinion{listing.Spec, listing.Flaw}]
		seen[opinion{listing.Spec, listing.Flaw}] = true
		return repeated
	})
}

func (e explainer) wanting(object string) []plan.ComponentRef {
	return slices.DeleteFunc(e.ListedBy(object), func(listing plan.ComponentRef) bool { return e.Standing(listing.Release) == plan.Dormant })
}

// fate says why a component is kept, or when it goes.
func (e explainer) fate(object string) Node {
	verdict := e.Collection(object, e.counts)
	listings := e.wanting(object)
	node := Node{Tone: ToneInfo, Reason: string(verdict.State), Message: unneeded(e.View, object, verdict).Message}
	switch {
	case verdict.State == plan.InDoubt:
		node.Tone, node.Message = ToneUnknown, "it stays while there is doubt: "+verdict.Message
	case len(listings) > 0:
		node.Reason, node.Message = string(plan.Needed), "it is needed by "+Count(len(listings), "release")
	case verdict.State == plan.NotRunning:
		node.Message = "only dormant releases list it"
	case verdict.State == plan.AwaitingApproval || verdict.State == plan.ReleaseMissing:
		node.Tone = ToneBad
	}
	if len(listings) == 0 {
		listings = e.ListedBy(object)
	}
	node.Because = some(listings, func(listing plan.ComponentRef) Node {
		return Node{
			Kind: KindRelease, Name: listing.Release, Tone: ToneInfo, Message: e.standing(listing.Release),
			Because: firstHolders(e.Holders(listing.Release)),
		}
	})
	return node
}

func firstHolders(holds []plan.Hold) []Node {
	const shown = 3
	nodes := each(holds[:min(len(holds), shown)], explainHold)
	if more := len(holds) - shown; more > 0 {
		nodes = append(nodes, Node{Tone: ToneInfo, Reason: v1alpha1.ReasonHeld, Message: "and " + Count(more, "other holder")})
	}
	return nodes
}
