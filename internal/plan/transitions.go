package plan

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// maxComponentEvents keeps a large release from using up its share of events in one go.
const maxComponentEvents = 5

// Event is a transition worth telling.
type Event struct {
	Warning         bool
	Reason, Message string
}

// Transitions gives the events that lie between two statuses of a release.
func Transitions(before, after v1alpha1.ReleaseStatus) []Event {
	events := componentTransitions(before, after)
	events = append(events[:min(len(events), maxComponentEvents)], readyTransition(before, after)...)
	if inUse, changed := changedCondition(before, after, v1alpha1.ConditionInUse); changed {
		warning := inUse.Status == metav1.ConditionUnknown || inUse.Reason == v1alpha1.ReasonDeletionBlocked
		if first := before.Usage == nil; warning || !first {
			events = append(events, Event{warning, inUse.Reason, inUse.Message})
		}
	}
	if healthy, changed := changedCondition(before, after, v1alpha1.ConditionHealthy); changed && healthy.Reason == v1alpha1.ReasonWorkloadFailed {
		events = append(events, Event{true, healthy.Reason, healthy.Message})
	}
	if usedPastEndOfLife(after) && !usedPastEndOfLife(before) {
		ended := meta.FindStatusCondition(after.Conditions, v1alpha1.ConditionSupported).Message
		events = append(events, Event{true, v1alpha1.ReasonEndOfLife, fmt.Sprintf("%s, and clusters remain: %d", ended, after.Usage.Clusters)})
	}
	return events
}

func readyTransition(before, after v1alpha1.ReleaseStatus) []Event {
	ready, changed := changedCondition(before, after, v1alpha1.ConditionReady)
	switch {
	case after.Ready && !before.Ready:
		return []Event{{false, v1alpha1.EventReady, ready.Message}}
	case changed && (ready.Status == metav1.ConditionUnknown || ready.Reason == v1alpha1.ReasonGateFailed):
		return []Event{{true, ready.Reason, ready.Message}}
	case before.Ready && after.Reason == v1alpha1.ReasonDormant:
		return []Event{{false, v1alpha1.ReasonDormant, "the release is dormant, and its components no longer all run"}}
	case before.Ready && !after.Ready:
		return []Event{{false, v1alpha1.EventNotReady, ready.Message}}
	}
	return nil
}

func componentTransitions(before, after v1alpha1.ReleaseStatus) []Event {
	if after.Reason == v1alpha1.ReasonDormant {
		return nil
	}
	earlier := map[string]v1alpha1.ComponentStatus{}
	for _, component := range before.Components {
		earlier[component.Object] = component
	}
	var events []Event
	for _, now := range after.Components {
		switch was := earlier[now.Object]; {
		case now.State == v1alpha1.ComponentFailed && (was.State != now.State || was.Reason != now.Reason):
			events = append(events, Event{true, now.Reason, now.Object + ": " + now.Message})
		case now.State == v1alpha1.ComponentPending && was.State == v1alpha1.ComponentReady && now.Reason != v1alpha1.ReasonComponentPaused:
			events = append(events, Event{true, v1alpha1.EventComponentMissing, now.Object + " was ready and is gone: " + now.Message})
		}
	}
	return events
}

// changedCondition gives the new condition, and whether its status or reason differs from the old one's.
func changedCondition(before, after v1alpha1.ReleaseStatus, kind string) (metav1.Condition, bool) {
	was, now := meta.FindStatusCondition(before.Conditions, kind), meta.FindStatusCondition(after.Conditions, kind)
	if now == nil {
		return metav1.Condition{}, false
	}
	return *now, was == nil || was.Status != now.Status || was.Reason != now.Reason
}

func usedPastEndOfLife(status v1alpha1.ReleaseStatus) bool {
	return meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionSupported) && status.Usage != nil && status.Usage.Clusters > 0
}
