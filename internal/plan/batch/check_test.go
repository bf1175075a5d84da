package batch

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

func TestACheckIsToldItsCluster(t *testing.T) {
	for why, c := range map[string]struct {
		run, release string
		want         string
	}{
		"the release is the cluster's, not the batch's": {"org/prod", "2.0.0", "prod org 2.0.0"},
		"a cluster may have no namespace":               {"/prod", "2.0.0", "prod  2.0.0"},
		"a run that is no check is told nothing":        {"org/prod", "", ""},
		"a name that a shell would run is refused":      {"org/a;id", "2.0.0", "refused"},
		"so is such a namespace":                        {"$(id)/prod", "2.0.0", "refused"},
		"and such a release":                            {"org/prod", "2.0.0;id", "refused"},
	} {
		s := &Schedule{job: &v1alpha1.ReleaseJob{Name: "probe"}, batch: Parse(&v1alpha1.ReleaseBatch{
			ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{v1alpha1.AnnotationClusterRelease: c.release}},
			Spec:       v1alpha1.ReleaseBatchSpec{Release: "aws-3.0.0", Runs: []v1alpha1.Run{{Name: c.run}}},
		})}
		var values []string
		for _, variable := range s.desired(0).Job.Env {
			if strings.HasPrefix(variable.Name, "CLUSTER_") {
				values = append(values, variable.Value)
			}
		}
		got := strings.Join(values, " ")
		if s.refusal(0) != "" {
			got = "refused"
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", why, got, c.want)
		}
	}
}
