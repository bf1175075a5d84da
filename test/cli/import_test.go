package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// runningFleet has clusters without labels in three sets, and one that shows no version.
func (w *world) runningFleet() {
	for name, runs := range map[string][2]string{
		"old": {"1.32.4", "1.16.1"}, "prod": {"1.32.4", "1.16.5"}, "stage": {"1.32.4", "1.16.5"}, "dev": {"1.33.1", "1.17.2"},
	} {
		w.apply(fmt.Sprintf("{apiVersion: %s, kind: Cluster, metadata: {namespace: %s, name: %s}, spec: {}}", clusterKind.GroupVersion(), w.namespace, name))
		w.shows(name, runs[0], runs[0])
		w.apply(fmt.Sprintf(`{apiVersion: %s, kind: HelmRelease, metadata: {namespace: %s, name: %s-cilium},
  spec: {kubeConfig: {secretRef: {name: %[3]s-kubeconfig}}, targetNamespace: net, values: {key: hunter2},
    chart: {spec: {chart: cilium, sourceRef: {kind: HelmRepository, name: isovalent}}}}}`, helmReleaseKind.GroupVersion(), w.namespace, name))
		w.fluxReports(name+"-cilium", "cilium", runs[1], "")
	}
}

// shell runs a program without an ambient kubeconfig, and with nothing but kubectl on its path.
func (w *world) shell(program string, args ...string) string {
	w.t.Helper()
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Env = []string{"HOME=" + w.t.TempDir(), "PATH=" + filepath.Dir(clustertest.Tool(w.t, "kubectl"))}
	output, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v: %s", cmd, err, output)
	}
	return string(output)
}

func TestImportNeedsNoneOfOurCRDs(t *testing.T) {
	w := newWorldWith(t, standin.ClusterCRD, standin.HelmReleaseCRD)
	w.ask("import").is(2, "found no cluster")
	w.runningFleet()
	w.cluster("silent", "", "")
	requests := w.RecordRequests(t, w.user)

	imported := w.ask("import").is(1, "name: v32.0.0", "catalog: isovalent name: cilium namespace: net", "name: v32.1.0", "name: v33.0.0",
		"v32.0.0 1.32.4 1 1 v32.1.0 1: cilium 1.16.1 -> 1.16.5", "v32.1.0 1.32.4 1 2 v33.0.0 2: kubernetes 1.32.4 -> 1.33.1",
		"cilium 1.16.1 in 1 cluster, 1.16.5 in 2 clusters", "/silent it shows no Kubernetes version",
		"-n "+w.namespace+" prod stage release.giantswarm.io/version=32.1.0", "4 clusters in 3 sets")
	imported.lacks("hunter2", "releaseOperatorDeploy", "Could not tell")
	run(t, imported.out, "release-operator", "lint", "--strict", "-").is(0, "3 releases: 0 errors, 0 warnings")
	if writes := requests().Writes(); len(writes) > 0 {
		t.Errorf("import wrote: %v", writes)
	}

	w.ask("import", "-l", "stage=none").is(2, "found no cluster")
	w.ask("import", "--prefix", "AWS").is(2, "lower-case")
	w.ask("import", "--singleton", "web").is(2, "must be NAMESPACE/NAME")
	w.ask("import", "--singleton", "default/web").is(2, "there is no Helm release default/web")
	w.ask("import", "--labels", t.TempDir()).is(2, "--labels").lacks("kind: Release")

	w.restrictTo("clusters", "machines")
	clustertest.Eventually(t, func() error { // The role takes a moment to apply.
		if refused := w.ask("import"); !strings.Contains(refused.err, "cannot read HelmRelease") {
			return errors.New(refused.err)
		}
		return nil
	})
	w.ask("import").is(2).lacks("kind: Release")
}

func TestApplyingAnImportChangesNothingThatRuns(t *testing.T) {
	w := newWorld(t).configure("delivery: {backend: helm}")
	w.runningFleet()
	charts, target, kubeconfig := t.TempDir(), w.Namespace(t), "--kubeconfig="+w.user.Kubeconfig
	template := charttest.Files{"templates/all.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings},
  data: {password: "{{ .Values.password }}", version: "{{ .Chart.Version }}"}}`}
	charttest.Save(t, charts, charttest.Of("web", "v1.1.0", template), charttest.Of("web", "v1.2.0", template))
	w.shell(clustertest.Tool(t, "helm"), "install", "front", filepath.Join(charts, "web-v1.1.0.tgz"), "-n", target, "--set=password=hunter2", kubeconfig)
	running := func() string {
		var settings corev1.ConfigMap
		w.must(w.Client.Get(t.Context(), client.ObjectKey{Namespace: target, Name: "settings"}, &settings))
		return fmt.Sprint(settings.UID, settings.Data, w.list(t.Context(), helmReleaseKind, client.InNamespace(w.namespace)))
	}
	before := running()

	singleton, script, file := "--singleton="+target+"/front=team", filepath.Join(t.TempDir(), "label it.sh"), filepath.Join(t.TempDir(), "fleet.yaml")
	w.ask("import", "--singleton="+target+"/fornt").is(2, "did you mean front?")
	imported := w.ask("import", singleton, "--labels", script).is(0, "chart: web name: front", "reference: v1.1.0", "label it.sh'")
	imported.lacks("hunter2", "kubectl label")
	run(t, imported.out, "release-operator", "lint", "--strict", "-").is(0)
	w.must(os.WriteFile(file, []byte(imported.out), 0o600))
	w.startOperator("--service.delivery.backend=helm", "--service.delivery.catalogs=team="+charts, "--service.apps.enabled")
	w.shell(clustertest.Tool(t, "kubectl"), "apply", "-f", file, kubeconfig)
	awaitReleases := func() {
		w.shell(clustertest.Tool(t, "kubectl"), "wait", "--for=condition=Ready", "releases", "--all", kubeconfig,
			"--timeout="+clustertest.Deadline.String())
	}
	awaitReleases() // An import refuses the Helm release while its adoption is under way.
	w.ask("import", singleton).is(0, "v32.1.0 (exists)", "kubectl label", "0 new releases").lacks("kind: Release")
	w.shell("/bin/sh", script)

	for _, cluster := range []string{"old", "prod", "stage", "dev"} {
		w.awaitBinding(cluster, 1)
	}
	awaitReleases()
	w.ask("status").is(0, "v32.0.0 active 1.32.4 Ready 1/1 1", "v32.1.0 active 1.32.4 Ready 1/1 2", "front 1.1.0").lacks("cannot be seen")
	w.ask("path", "old").is(0, "v32.0.0 -> v33.0.0")
	w.ask("import").is(0, "0 clusters in 0 sets").lacks("kind: Release", "kubectl")
	if after := running(); after != before {
		t.Errorf("what runs has changed from\n%s\nto\n%s", before, after)
	}
}
