package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	names = "--output=jsonpath={.items[*].metadata.name}"
	// inTime suits a first pull of the jobs' image.
	inTime = "--timeout=3m"
)

// Each step builds on the one before, so the first failure ends the run.
func TestTheLifeOfARelease(t *testing.T) {
	s := newSuite(t)
	for _, step := range []struct {
		name string
		run  func(suite)
	}{
		{"the operator is ready", isReady},
		{"its pod is restricted", isRestricted},
		{"releases deploy and share components", deploys},
		{"a used release cannot be deleted", refusesDeletion},
		{"a batch runs", runsABatch},
		{"an upgrade collects only the old version", upgrades},
		{"unused releases go with their components", cleansUp},
		{"nothing was forbidden", lackedNoPermission},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.run(suite{s.target, t}) }) {
			return
		}
	}
}

func isReady(s suite) {
	s.serves("/healthz", `"failed":false`)
	s.serves("/readyz", "ok\n")
	s.serves("/metrics", `leader_election_master_status{name="release-operator"} 1`)
}

func isRestricted(s suite) {
	pod := corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: metav1.ObjectMeta{Name: "probe"}}
	template := s.kubectl("get", "deployment", operatorName, "--output=jsonpath={.spec.template.spec}")
	clustertest.Must(s.t, json.Unmarshal([]byte(template), &pod.Spec))
	if !*pod.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem {
		s.t.Error("the root file system is writable")
	}
	// From here on the jobs' pods are held to the same standard.
	s.kubectl("label", "--overwrite", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
	lax := pod.DeepCopy()
	lax.Spec.Containers[0].SecurityContext = nil
	clustertest.Eventually(s.t, func() error {
		if err := s.create(lax, "--dry-run=server"); err == nil || !strings.Contains(err.Error(), "violates PodSecurity") {
			return fmt.Errorf("the standard is not enforced yet: %w", err)
		}
		return nil
	})
	clustertest.Must(s.t, s.create(pod, "--dry-run=server"))
}

func (s suite) create(object any, args ...string) error {
	manifest, err := json.Marshal(object)
	if err == nil {
		_, err = s.try(manifest, append([]string{"create", "--filename=-"}, args...)...)
	}
	return err
}

func deploys(s suite) {
	clustertest.Must(s.t, s.create(standin.Cluster(namespace, "prod", "1.0.0")))
	s.kubectl("apply", "--filename=testdata/releases.yaml")
	s.kubectl("wait", "--for=condition=Ready", "release/v1.0.0", "release/v2.0.0", inTime)
	s.waitFor("api-1.0.0 api-2.0.0 store-1.0.0", "get", "apps", names)
	s.serves("/metrics", `release_operator_release_status{inUse="true",name="v1.0.0",ready="true",state="deprecated"} 1`)
	s.serves("/metrics", "operatorkit_controller_operation_total")
	s.waitFor("Ready", "get", "events", "--namespace=default", "--field-selector=involvedObject.name=v1.0.0,reason=Ready", "--output=jsonpath={.items[0].reason}")
}

func refusesDeletion(s suite) {
	if _, err := s.try(nil, "delete", "release", "v1.0.0", "--wait=false"); err == nil || !strings.Contains(err.Error(), "in use by Cluster giantswarm/prod") {
		s.t.Errorf("got %v, want a refusal that names the cluster", err)
	}
}

func runsABatch(s suite) {
	s.kubectl("apply", "--filename=testdata/batch.yaml")
	s.kubectl("wait", "--for=jsonpath={.status.phase}=Succeeded", "releasebatch/probe", inTime)
	s.kubectl("delete", "releasebatch/probe", inTime)
}

func upgrades(s suite) {
	const uid = "--output=jsonpath={.metadata.uid}"
	shared := s.kubectl("get", "app", "store-1.0.0", uid)
	s.kubectl("label", "--overwrite", "clusters.cluster.x-k8s.io", "prod", "release.giantswarm.io/version=2.0.0")
	s.waitFor("api-2.0.0 store-1.0.0", "get", "apps", names)
	s.waitFor(shared, "get", "app", "store-1.0.0", uid)
}

func cleansUp(s suite) {
	s.kubectl("delete", "clusters.cluster.x-k8s.io", "prod")
	s.waitFor("false false", "get", "releases", "--output=jsonpath={.items[*].status.inUse}")
	s.kubectl("delete", "--filename=testdata/releases.yaml", inTime)
	s.waitFor("", "get", "apps,configs.core.giantswarm.io", names)
}

func lackedNoPermission(s suite) {
	log, err := s.log(s.t.Context())
	clustertest.Must(s.t, err)
	if !strings.Contains(string(log), `"message":"starting"`) {
		s.t.Fatalf("this is not the operator's log: %.500s", log)
	}
	for _, line := range regexp.MustCompile(`(?m)^.*(missing permission|is forbidden).*$`).FindAll(log, -1) {
		s.t.Errorf("%s", line)
	}
}
