package plan_test

import (
	"testing"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// If a new field of ReleaseJob changed the digest of jobs that do not set it, every gate would run again.
func TestAJobKeepsItsDigestUnlessItSetsANewField(t *testing.T) {
	const stored = "9738213604734df1/1"
	for why, c := range map[string]struct {
		labels map[string]string
		same   bool
	}{
		"no pod labels": {nil, true},
		"an empty map":  {map[string]string{}, true},
		"a pod label":   {map[string]string{"a": "b"}, false},
	} {
		fleet := gatedFleet()
		editRelease(fleet, func(r *v1alpha1.Release) { r.Spec.Jobs[0].PodLabels = c.labels })
		got := fleet.At(noon).GateBatches(jobsRelease)[0].Annotations[v1alpha1.AnnotationGateAttempt]
		if (got == stored) != c.same {
			t.Errorf("%s: got %s, and stored gates have %s", why, got, stored)
		}
	}
}
