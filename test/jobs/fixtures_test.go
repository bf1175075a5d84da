package jobs

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	releaseName = "v1.0.0"
	never       = standin.OutcomeNever
	// quiet is how long a test watches for something that must not happen.
	quiet = 700 * time.Millisecond
)

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

func probe() v1alpha1.ReleaseJob { return v1alpha1.ReleaseJob{Name: "probe", Image: "example/probe:1"} }

func gate(name string, at v1alpha1.Gate, outcome string) v1alpha1.ReleaseJob {
	return v1alpha1.ReleaseJob{
		Name: name, Gate: at, Image: "example/gate:1",
		Env: []v1alpha1.JobEnvVar{{Name: standin.OutcomeVariable, Value: outcome}},
	}
}

func newRelease(jobs ...v1alpha1.ReleaseJob) *v1alpha1.Release {
	return &v1alpha1.Release{ObjectMeta: named(releaseName), Spec: v1alpha1.ReleaseSpec{
		Apps: []v1alpha1.ReleaseSpecApp{}, State: v1alpha1.StateActive,
		Date: new(metav1.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)), Jobs: jobs,
		Components: []v1alpha1.ReleaseSpecComponent{{Name: "api", Version: "1.0.0", ReleaseOperatorDeploy: true}},
	}}
}

// newBatch runs the probe once for each outcome that the kubelet's stand-in knows.
func newBatch(name string, parallelism int32, outcomes ...string) *v1alpha1.ReleaseBatch {
	batch := &v1alpha1.ReleaseBatch{
		ObjectMeta: named(name),
		Spec:       v1alpha1.ReleaseBatchSpec{Release: releaseName, Job: "probe", Parallelism: &parallelism},
	}
	for i, outcome := range outcomes {
		env := []v1alpha1.RunEnvVar{{Name: standin.OutcomeVariable, Value: outcome}}
		batch.Spec.Runs = append(batch.Spec.Runs, v1alpha1.Run{Name: fmt.Sprint("r", i), Env: env})
	}
	return batch
}

// asRestored strips an object of what a backup does not bring back. The API server drops its status.
func asRestored[T client.Object](object T) T {
	object.SetUID("")
	object.SetResourceVersion("")
	object.SetOwnerReferences(nil)
	object.SetManagedFields(nil)
	return object
}
