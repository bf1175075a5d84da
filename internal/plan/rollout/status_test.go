package rollout_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestConditions(t *testing.T) {
	areTrue := func(w *world, want string) {
		w.Helper()
		var got []string
		for _, condition := range w.status().Conditions {
			if condition.Status == metav1.ConditionTrue {
				got = append(got, condition.Type)
			}
		}
		if strings.Join(got, " ") != want {
			w.Errorf("%v are true, want %s", got, want)
		}
	}
	play(t, map[string]scenario{
		"kstatus waits until it has succeeded": {clusters: "a", then: func(w *world) {
			areTrue(w, "Reconciling")
			w.finish("a")
			areTrue(w, "Finished Complete")
		}},
		"a halt is not the end, and an incomplete end is a failure": {clusters: "a", then: func(w *world) {
			w.wait(timeout)
			areTrue(w, "Stalled")
			w.patch("waves: [{name: all, maxFailures: 1}]")
			areTrue(w, "Finished Failed Stalled")
		}},
	})
}
