package batch

import (
	"errors"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
)

func TestWhatHoldsUpARun(t *testing.T) {
	const quota = "the pod cannot be created: quota"
	began := time.Unix(1e9, 0)
	refused := func(after time.Duration, text string) *JobEvents {
		return &JobEvents{Refusals: map[types.UID]PodRefusal{"job": {At: began.Add(after), Message: text}}}
	}
	pod := func(phase v1alpha1.Phase, reason, text string) []RunPod {
		return []RunPod{{Created: began.Add(time.Second), Phase: phase, Cause: message.New(reason, text)}}
	}
	starting, failed := pod(v1alpha1.PhaseWaiting, "", ""), pod(v1alpha1.PhaseFailed, "", "")
	unschedulable, long := pod(v1alpha1.PhaseWaiting, "Unschedulable", "0/2 nodes"), strings.Repeat("x", 300)
	for why, c := range map[string]struct {
		recorded string
		pods     []RunPod
		events   *JobEvents
		ending   bool
		want     string
	}{
		"a refusal":                       {events: refused(0, "quota"), want: quota},
		"a new refusal replaces the last": {recorded: quota + " b", events: refused(0, "quota"), want: quota},
		"a long one is cut as it is stored, or it would always seem new": {
			events: refused(0, "quota"+long), want: message.Truncate(quota+long, MaxRunMessage),
		},
		"a refused retry":                     {pods: failed, events: refused(time.Minute, "quota"), want: quota},
		"a refusal from before the last pod":  {recorded: quota, pods: failed, events: refused(0, "quota")},
		"a pod ends the refusal":              {recorded: quota, pods: starting, events: refused(0, "quota")},
		"the pod's own cause replaces it":     {recorded: quota, pods: unschedulable, want: "Unschedulable: 0/2 nodes"},
		"a reworded cause is not written":     {recorded: "Unschedulable: a", pods: unschedulable, want: "Unschedulable: a"},
		"events that were not read":           {recorded: quota, want: quota},
		"a failed read keeps a known refusal": {recorded: quota, events: &JobEvents{Err: errors.New("no")}, want: quota},
		"no event":                            {events: &JobEvents{}, want: "the Job has no pod, and no event says why"},
		"an old refusal does not explain a deadline": {
			recorded: "Unschedulable: a", events: refused(0, "quota"), ending: true, want: "Unschedulable: a",
		},
	} {
		run := runRecord{State: runIssued}
		if c.recorded != "" {
			run.cause = message.New(v1alpha1.ReasonPodPending, c.recorded)
		}
		s := &Schedule{Now: began.Add(2 * time.Minute), events: c.events}
		job := &RunJob{UID: "job", Phase: v1alpha1.PhaseRunning, Began: began, WantsPod: !c.ending}
		got := s.watch(run, &RunObjects{Job: job, Pods: c.pods}).cause
		if got.Message != c.want || got.Exists() != (c.want != "") {
			t.Errorf("%s: got %v, want %q", why, got, c.want)
		}
	}
}
