package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// CollectionState says what stands between an instance and its removal.
type CollectionState string

// The states, in the order in which they are checked.
const (
	// NotRunning is for a name under which we run nothing.
	NotRunning           CollectionState = "NotRunning"
	Removing             CollectionState = "Removing"
	Needed               CollectionState = "Needed"
	InDoubt              CollectionState = "InDoubt"
	StandingIn           CollectionState = "StandingIn"
	ReleaseMissing       CollectionState = "ReleaseMissing"
	Paused               CollectionState = "Paused"
	AwaitingApproval     CollectionState = "AwaitingApproval"
	InGrace              CollectionState = "InGrace"
	WaitingForDependents CollectionState = "WaitingForDependents"
	Due                  CollectionState = "Due"
)

// Collection is the verdict on removing one instance.
type Collection struct {
	State   CollectionState
	Message string
	// Marks are those that the instance should have.
	Marks Marks
	// DueAt is when the wait ends, or ended. It is zero while the instance is protected.
	DueAt time.Time
	// WaitsForBudget is true for an approved instance while others have yet to be marked as awaiting approval.
	WaitsForBudget bool
}

// Census counts our instances, for the budget.
type Census struct {
	Running, Unneeded int
	// Unheld are the unneeded ones that neither await approval nor have it.
	Unheld int
}

// Census takes time in proportion to the fleet, so callers share one between verdicts.
func (v View) Census() Census {
	var census Census
	for _, instance := range v.instances {
		if !instance.Ours() || instance.Terminating {
			continue
		}
		census.Running++
		if state, _ := v.protection(instance); state != "" || instance.Paused {
			continue
		}
		census.Unneeded++
		if !instance.Marks.AwaitingApproval && !instance.Marks.Approved {
			census.Unheld++
		}
	}
	return census
}

func (c Census) overBudget(limit int) bool {
	return c.Unneeded > limit && 2*c.Unneeded > c.Running
}

// Collection decides on one object name. It asks for the census only if nothing needs the instance.
func (v View) Collection(object string, census func() Census) Collection {
	instance := v.instances[object]
	switch {
	case instance == nil || !instance.Ours():
		return Collection{State: NotRunning, Message: "the operator runs nothing of that name"}
	case instance.Terminating:
		return Collection{State: Removing, Message: "it is being removed", Marks: instance.Marks}
	case v.deliveryProblem != "":
		return Collection{State: InDoubt, Message: v.deliveryProblem, Marks: instance.Marks}
	}

	state, message := v.protection(instance)
	verdict := Collection{State: state, Message: message, Marks: instance.Marks}
	switch {
	case instance.Paused && state == "":
		return Collection{State: Paused, Message: "it is paused", Marks: instance.Marks}
	case instance.Paused:
		return verdict
	case state == "":
		verdict = v.countDown(instance, census())
	case state != InDoubt: // Doubt neither starts the clock nor resets it.
		verdict.Marks = Marks{}
	}
	verdict.Marks.UsedBy = v.usedBy(object, state == Needed)
	return verdict
}

// countDown decides on an instance that nothing needs.
func (v View) countDown(instance *Instance, census Census) Collection {
	marks := instance.Marks
	// A clock older than its object came from a backup, and says nothing of this cluster.
	started := !marks.UnneededSince.IsZero() && !marks.UnneededSince.Before(instance.Object.Created)
	if !started {
		marks.UnneededSince = later(v.Now.Truncate(time.Millisecond), instance.Object.Created)
	}
	overBudget := census.overBudget(v.policy.Limit)
	marks.AwaitingApproval = marks.AwaitingApproval || overBudget && !marks.Approved

	verdict := Collection{State: Due, Message: "no release needs it", Marks: marks, DueAt: marks.UnneededSince.Add(v.policy.Grace)}
	switch dependents := v.runningDependents(instance.Name); {
	case marks.AwaitingApproval && !marks.Approved:
		verdict.State = AwaitingApproval
		verdict.Message = "too many components became unneeded at once; approve with: " + ApprovalCommand(instance.Object)
	case !started || v.Now.Before(verdict.DueAt):
		verdict.State = InGrace
		verdict.Message = "no release needs it; its grace ends at " + verdict.DueAt.UTC().Format(time.RFC3339)
	case overBudget && census.Unheld > 0:
		// Removing this one could bring the others back under the budget before they are marked.
		verdict.State, verdict.DueAt, verdict.WaitsForBudget = InGrace, v.Now.Add(time.Second), true
		verdict.Message = "approved; the other unneeded components are being held first"
	case len(dependents) > 0:
		verdict.State = WaitingForDependents
		verdict.Message = "it goes after " + strings.Join(dependents, ", ")
	}
	return verdict
}

// ApprovalCommand is the kubectl command that approves the removal of an object.
func ApprovalCommand(object Object) string {
	resource := strings.ToLower(object.Kind)
	if group, _, found := strings.Cut(object.APIVersion, "/"); found {
		resource += "." + group
	}
	return fmt.Sprintf("kubectl annotate -n %s %s %s %s=%s",
		object.Namespace, resource, object.Name, v1alpha1.AnnotationCollect, v1alpha1.CollectApproved)
}

// runningDependents leaves out those in a cycle with the object. Releases that
// are each sound can make one between them, and it would never be collected.
func (v View) runningDependents(object string) []string {
	dependencies := func(name string) []string {
		if instance := v.instances[name]; instance != nil {
			return instance.DependsOn
		}
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v.dependents[object])), func(dependent string) bool {
		return shortestPath(object, dependent, dependencies) != nil
	})
}

// MayFinalize reports whether a deleted release may go.
func (v View) MayFinalize(name string) bool {
	r := v.releases[name]
	if r == nil || r.DeletionTimestamp == nil || v.standing(r) != Dormant {
		return false
	}
	if !r.forced() || v.deliveryProblem != "" {
		return true
	}
	// Its instances must forget it first, or they would take it for lost and stay for its clusters.
	return !slices.ContainsFunc(r.listings, func(l *listing) bool {
		instance := v.instances[l.Object]
		return instance != nil && instance.Ours() && !instance.Paused && !instance.Terminating &&
			slices.Contains(instance.Marks.UsedBy, name)
	})
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
