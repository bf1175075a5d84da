package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Limits that keep a status small, however large the fleet and however long the back end's messages.
const (
	maxHolders            = 20
	maxComponents         = 200
	maxWorkloadsEach      = 10
	maxWorkloads          = 300
	maxWorkloadMessageLen = 256
)

// severity ranks states, the worst first.
var severity = []v1alpha1.ComponentState{
	v1alpha1.ComponentFailed, v1alpha1.ComponentUnknown, v1alpha1.ComponentProgressing,
	v1alpha1.ComponentPending, v1alpha1.ComponentReady,
}

func compareStates(a, b v1alpha1.ComponentState) int {
	return cmp.Compare(slices.Index(severity, a), slices.Index(severity, b))
}

func compareWorkloads(a, b component.Workload) int {
	return cmp.Or(compareStates(a.State, b.State), cmp.Compare(a.Kind, b.Kind),
		cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// ComponentStatuses returns the state of each component that a release deploys, with all its workloads.
func (v View) ComponentStatuses(name string) []v1alpha1.ComponentStatus {
	r := v.releases[name]
	if r == nil {
		return nil
	}
	var statuses []v1alpha1.ComponentStatus
	standing := v.standing(r)
	for _, ref := range r.refs {
		state, cause := v.componentState(ref, standing)
		status := v1alpha1.ComponentStatus{
			Name: ref.Component.Name, Version: ref.Component.Version, Object: ref.Object,
			State: state, Reason: cause.Reason, Message: message.Truncate(cause.Message, message.MaxLength),
		}
		if observed := v.observed[ref.Object]; observed != nil && observed.Ours() && v.deliveryProblem == "" {
			status.Adopted, status.RunningVersion = observed.Adopted, readyVersion(observed)
			if v.workloadProblem == "" {
				status.Workloads = v.workloads[observed.HelmKey()]
			}
		}
		statuses = append(statuses, status)
	}
	return statuses
}

func (v View) componentState(ref *componentRef, standing Standing) (v1alpha1.ComponentState, message.Problem) {
	if v.deliveryProblem != "" {
		return v1alpha1.ComponentUnknown, message.New(v1alpha1.ReasonComponentsUnreadable, v.deliveryProblem)
	}
	observed := v.observed[ref.Object]
	if ref.Component.Singleton {
		if state, cause, decided := v.singletonState(ref, standing); decided {
			return state, cause
		}
	}
	if standing == Dormant && (observed == nil || !observed.Ours() || v.visible(observed.Spec) != ref.Spec) {
		return v1alpha1.ComponentPending, message.New(v1alpha1.ReasonDormant, "not started: the release is dormant")
	}
	if failure := cmp.Or(v.fault(ref), v.failures[ref.Object]); failure.Exists() {
		return v1alpha1.ComponentFailed, failure
	}
	switch {
	case observed == nil:
		return v1alpha1.ComponentPending, v.whyAbsent(ref, standing)
	case observed.Terminating:
		return v1alpha1.ComponentPending,
			message.New(v1alpha1.ReasonComponentTerminating, "waiting for the old "+observed.Object.Kind+" to go")
	case observed.Ours() && (v.visible(observed.Spec) == ref.Spec || v.awaitsTolerated(ref)):
		return observed.State, observedProblem(observed)
	case observed.Paused:
		text := fmt.Sprintf("the %s is paused at %s", observed.Object.Kind, observed.Spec)
		return v1alpha1.ComponentPending, message.New(v1alpha1.ReasonComponentPaused, text)
	}
	return v1alpha1.ComponentProgressing, message.New(v1alpha1.ReasonComponentProgressing, "updating to "+ref.Spec.String())
}

func (v View) whyAbsent(ref *componentRef, standing Standing) message.Problem {
	if standing == Frozen {
		return message.New(v1alpha1.ReasonDormant, "not started: the release is paused, or its use is unknown")
	}
	if _, waits := v.waitsForTargets(ref.release); waits {
		return message.New(v1alpha1.ReasonDormant, "not started: the release is only kept for clusters that have left it")
	}
	return cmp.Or(v.obstacle(ref), message.New(v1alpha1.ReasonComponentPending, "not created yet"))
}

var reasonOfState = map[v1alpha1.ComponentState]string{
	v1alpha1.ComponentPending:     v1alpha1.ReasonComponentPending,
	v1alpha1.ComponentProgressing: v1alpha1.ReasonComponentProgressing,
	v1alpha1.ComponentFailed:      v1alpha1.ReasonComponentFailed,
	v1alpha1.ComponentUnknown:     v1alpha1.ReasonComponentsUnreadable,
}

func observedProblem(observed *component.Observed) message.Problem {
	if observed.State == v1alpha1.ComponentReady {
		return message.Problem{}
	}
	return message.Problem{Reason: cmp.Or(observed.Reason, reasonOfState[observed.State]), Message: observed.Message}
}

// bounded shortens the statuses for storing. Only a release stored under v4's CRD can have too many components, and
// then those in the worst state are kept.
func bounded(statuses []v1alpha1.ComponentStatus) []v1alpha1.ComponentStatus {
	if len(statuses) > maxComponents {
		statuses = worstFirst(statuses)[:maxComponents]
	}
	room := maxWorkloads
	for i := range statuses {
		var kept []component.Workload
		for _, workload := range statuses[i].Workloads[:min(len(statuses[i].Workloads), maxWorkloadsEach, room)] {
			workload.Message = message.Truncate(workload.Message, maxWorkloadMessageLen)
			kept = append(kept, workload)
		}
		statuses[i].Workloads, room = kept, room-len(kept)
	}
	return statuses
}

func worstFirst(statuses []v1alpha1.ComponentStatus) []v1alpha1.ComponentStatus {
	return slices.SortedStableFunc(slices.Values(statuses), func(a, b v1alpha1.ComponentStatus) int {
		return compareStates(a.State, b.State)
	})
}
