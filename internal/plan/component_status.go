package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// Bounds that keep a status small, whatever the fleet and the back ends say.
const (
	maxHolders            = 20
	maxComponents         = 200
	maxWorkloadsEach      = 10
	maxWorkloads          = 300
	maxMessageLength      = 1024
	maxWorkloadMessageLen = 256
)

// severity ranks states, the worst first.
var severity = []v1alpha1.ComponentState{
	v1alpha1.ComponentFailed, v1alpha1.ComponentUnknown, v1alpha1.ComponentProgressing, v1alpha1.ComponentPending, v1alpha1.ComponentReady,
}

func compareStates(a, b v1alpha1.ComponentState) int {
	return cmp.Compare(slices.Index(severity, a), slices.Index(severity, b))
}

func compareWorkloads(a, b Workload) int {
	return cmp.Or(compareStates(a.State, b.State), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// ComponentStatuses gives the state of each component that a release deploys, with all its workloads.
func (v View) ComponentStatuses(name string) []v1alpha1.ComponentStatus {
	r := v.releases[name]
	if r == nil {
		return nil
	}
	var statuses []v1alpha1.ComponentStatus
	standing := v.standing(r)
	for _, l := range r.listings {
		state, cause := v.componentState(l, standing)
		status := v1alpha1.ComponentStatus{
			Name: l.Component.Name, Version: l.Component.Version, Object: l.Object,
			State: state, Reason: cause.Reason, Message: Truncate(cause.Message, maxMessageLength),
		}
		if instance := v.instances[l.Object]; instance != nil && instance.Ours() && v.deliveryProblem == "" {
			status.Adopted = instance.Adopted
			if v.workloadProblem == "" {
				status.Workloads = v.workloads[instance.HelmRelease]
			}
		}
		statuses = append(statuses, status)
	}
	return statuses
}

func (v View) componentState(l *listing, standing Standing) (v1alpha1.ComponentState, Problem) {
	if v.deliveryProblem != "" {
		return v1alpha1.ComponentUnknown, Problem{v1alpha1.ReasonComponentsUnreadable, v.deliveryProblem}
	}
	instance := v.instances[l.Object]
	if standing == Dormant && (instance == nil || !instance.Ours() || v.visible(instance.Source) != l.Source) {
		return v1alpha1.ComponentPending, Problem{v1alpha1.ReasonDormant, "not started: the release is dormant"}
	}
	if failure := cmp.Or(v.fault(l), v.failures[l.Object]); failure.Exists() {
		return v1alpha1.ComponentFailed, failure
	}
	switch {
	case instance == nil:
		return v1alpha1.ComponentPending, v.whyAbsent(l, standing)
	case instance.Terminating:
		return v1alpha1.ComponentPending, Problem{v1alpha1.ReasonComponentTerminating, "waiting for the old " + instance.Object.Kind + " to go"}
	case v.visible(instance.Source) == l.Source && instance.Ours():
		return instance.State, instanceProblem(instance)
	case instance.Paused:
		message := fmt.Sprintf("the %s is paused at %s", instance.Object.Kind, instance.Source)
		return v1alpha1.ComponentPending, Problem{v1alpha1.ReasonComponentPaused, message}
	}
	return v1alpha1.ComponentProgressing, Problem{v1alpha1.ReasonComponentProgressing, "updating to " + l.Source.String()}
}

func (v View) whyAbsent(l *listing, standing Standing) Problem {
	if standing == Frozen {
		return Problem{v1alpha1.ReasonDormant, "not started: the release is paused, or its use is unknown"}
	}
	return cmp.Or(v.obstacle(l), Problem{v1alpha1.ReasonComponentPending, "not created yet"})
}

var reasonOfState = map[v1alpha1.ComponentState]string{
	v1alpha1.ComponentPending:     v1alpha1.ReasonComponentPending,
	v1alpha1.ComponentProgressing: v1alpha1.ReasonComponentProgressing,
	v1alpha1.ComponentFailed:      v1alpha1.ReasonComponentFailed,
	v1alpha1.ComponentUnknown:     v1alpha1.ReasonComponentsUnreadable,
}

func instanceProblem(instance *Instance) Problem {
	if instance.State == v1alpha1.ComponentReady {
		return Problem{}
	}
	return Problem{cmp.Or(instance.Reason, reasonOfState[instance.State]), instance.Message}
}

// bounded cuts statuses down to what is stored. Only a release stored under
// v4's CRD can have too many components; the worst of those are kept.
func bounded(statuses []v1alpha1.ComponentStatus) []v1alpha1.ComponentStatus {
	if len(statuses) > maxComponents {
		statuses = worstFirst(statuses)[:maxComponents]
	}
	room := maxWorkloads
	for i := range statuses {
		var kept []Workload
		for _, workload := range statuses[i].Workloads[:min(len(statuses[i].Workloads), maxWorkloadsEach, room)] {
			workload.Message = Truncate(workload.Message, maxWorkloadMessageLen)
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

// Truncate cuts text to at most limit bytes of valid UTF-8, which is what the API server would store.
func Truncate(text string, limit int) string {
	const ellipsis = "..."
	if len(text) > limit {
		text = text[:limit-len(ellipsis)] + ellipsis
	}
	return strings.ToValidUTF8(text, "")
}
