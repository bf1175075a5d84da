package jobs

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestTheNewestRefusalIsKeptWithoutThePodsName(t *testing.T) {
	event := func(second int64, text string) corev1.Event {
		job := corev1.ObjectReference{Name: "run", UID: "uid"}
		return corev1.Event{InvolvedObject: job, LastTimestamp: metav1.Unix(second, 0), Message: text}
	}
	const quota = `Error creating: pods "run-b2c4d" is forbidden: exceeded quota: a`
	for text, want := range map[string]string{
		quota: "exceeded quota: a",
		"(combined from similar events): " + quota:            "exceeded quota: a",
		"Error creating: webhook denied Pod/ns/run-b2c4d: no": "webhook denied Pod/ns/run-*: no",
	} {
		refusals := lastRefusals([]corev1.Event{event(1, "older"), event(3, text), event(2, "older")})
		if got := refusals["uid"]; got.Message != want || got.At.Unix() != 3 {
			t.Errorf("%s: got %v, want %q", text, got, want)
		}
	}
}
