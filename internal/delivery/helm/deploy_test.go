package helm_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/delivery/contract"
	"github.com/release-operator/release-operator/internal/delivery/helm"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// refusedService is valid to Helm, and not to the API server.
const refusedService = `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 99999}]}}`

// job is the template of a Job that the kubelet's stand-in ends with that outcome.
func job(metadata, outcome, more string) string {
	return fmt.Sprintf(`apiVersion: batch/v1
kind: Job
metadata: %s
spec:
  backoffLimit: 0
  %s
  template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, env: [{name: STANDIN_OUTCOME, value: %q}]}]}}
`, metadata, more, outcome)
}

func hook(events, outcome string) string {
	return job(`{name: "{{ .Release.Name }}-hook", annotations: {helm.sh/hook: "`+events+`"}}`, outcome, "")
}

func TestVersionsRunSideBySideAndShowInHelm(t *testing.T) {
	versions := []string{"1.0.0", "2.0.0-rc.1", "3.0.0+Build"}
	r := startWithKubelet(t, charttest.Created(t, "web", versions[0]), charttest.Created(t, "web", versions[1]),
		charttest.Created(t, "web", versions[2]))
	for _, version := range versions {
		r.Want(desiredOf("web", version))
	}
	for _, version := range versions {
		if observed := r.Deploy(desiredOf("web", version)); !r.exists(r.Stub("v1", "Service", observed.HelmRelease)) {
			t.Errorf("%s has no Service", observed.HelmRelease)
		}
	}
	listed := strings.Fields(r.helm("list", "--short", "--selector", v1alpha1.LabelManagedBy+"="+v1alpha1.Manager))
	if len(listed) != 3 {
		t.Errorf("helm lists %v", listed)
	}
	if r.exists(r.Stub("v1", "Pod", helmRelease+"-test-connection")) {
		t.Error("the chart's test was run")
	}
}

func TestReadinessFollowsTheWorkload(t *testing.T) {
	r := start(t, charttest.Created(t, "web", "1.0.0"))
	r.Want(contract.WithValues(web, `{"podAnnotations":{"STANDIN_OUTCOME":"Never"}}`))
	r.Await(name, "waiting for its Deployment", func(o component.Observed) bool {
		return o.State == v1alpha1.ComponentProgressing &&
			strings.HasPrefix(o.Message, "Deployment web-1-0-0: Available: 0/1")
	})
	r.expectHistory("deployed")

	// List must agree with Watch, although the items of a list do not name their kind.
	r.Restart()
	listed, err := r.Backend.List(t.Context())
	clustertest.Must(t, err)
	for _, observed := range append(listed, r.Await(name, "seen", func(component.Observed) bool { return true })) {
		if observed.State != v1alpha1.ComponentProgressing {
			t.Errorf("read from a list, it is %+v", observed)
		}
	}
	r.Edit(r.Stub("apps/v1", "Deployment", helmRelease), `{"spec":{"progressDeadlineSeconds":1}}`)
	r.awaitFailure(name, "", "Deployment web-1-0-0: Progress deadline exceeded")
}

func TestFailuresQuoteHelm(t *testing.T) {
	needsMore, library := plain("4.0.0"), plain("5.0.0")
	needsMore.Metadata.KubeVersion, library.Metadata.Type = ">=9.0.0", "library"
	r := start(t,
		charttest.Of("web", "1.0.0", charttest.Files{"values.schema.json": `{"properties":{"size":{"type":"integer"}}}`}),
		plain("2.0.0", `{{ required "a licence is required" .Values.licence }}`),
		plain("3.0.0", `{apiVersion: example.com/v1, kind: Unheard, metadata: {name: a}}`),
		needsMore, library,
		plain("6.0.0", `{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: []}}`),
		plain("7.0.0", configMap("taken", "{}")))
	clustertest.Must(t, r.Client.Create(t.Context(), r.configMap("taken")))

	for _, failure := range []struct{ version, reason, text string }{
		{"0.0.1", helm.ReasonChartPullFailed, `chart "web" version "0.0.1" not found`},
		{"1.0.0", helm.ReasonInstallFailed, "values don't meet the specifications of the schema"},
		{"2.0.0", helm.ReasonInstallFailed, "a licence is required"},
		{"3.0.0", helm.ReasonInstallFailed, `no matches for kind "Unheard" in version "example.com/v1"`},
		{"4.0.0", helm.ReasonInstallFailed, "chart requires kubeVersion: >=9.0.0"},
		{"5.0.0", helm.ReasonInstallFailed, "library charts are not installable"},
		{"7.0.0", helm.ReasonInstallFailed, "exists and cannot be imported into the current release"},
		{"6.0.0", helm.ReasonInstallFailed, "spec.ports: Required value"},
	} {
		r.Want(contract.WithValues(at(web, failure.version), `{"size":"large"}`))
		r.awaitFailure(name, failure.reason, failure.text)
	}
}

func TestAReaderLearnsOfAFailureUntilItIsOver(t *testing.T) {
	r := start(t, plain("1.0.0"))
	reader, err := backends.NewReader(r.Config, r.User.Config())
	clustertest.Must(t, err)
	expect := func(state v1alpha1.ComponentState, text string) {
		t.Helper()
		clustertest.Eventually(t, func() error {
			listed, err := reader.List(t.Context())
			if err == nil && (len(listed) != 1 || listed[0].State != state || !strings.Contains(listed[0].Message, text)) {
				err = fmt.Errorf("listed %+v", listed)
			}
			return err
		})
	}
	r.Want(at(web, "2.0.0"))
	expect(v1alpha1.ComponentFailed, `version "2.0.0" not found`)
	charttest.Save(t, r.Config.Helm.Catalogs["stable"], plain("2.0.0"))
	expect(v1alpha1.ComponentReady, "")
	r.Expect(r.configMap(name), "null", "metadata", "annotations", "release-operator.giantswarm.io/failure")
}

func TestRetriesPileUpNoHistoryAndLeaveNothingBehind(t *testing.T) {
	r := start(t, plain("1.0.0", configMap("of-the-failed-install", "{}"), refusedService), plain("2.0.0"),
		plain("3.0.0", configMap("of-the-failed-upgrade", "{}"), refusedService))
	awaitRetries := func(history ...string) {
		first := r.revisions()[len(r.revisions())-1].Version
		clustertest.Eventually(t, func() error {
			if revisions := r.revisions(); revisions[len(revisions)-1].Version < first+2 {
				return fmt.Errorf("not yet retried twice after revision %d", first)
			}
			return nil
		})
		r.expectHistory(history...)
	}

	r.Want(web)
	r.awaitFailure(name, helm.ReasonInstallFailed, "must be between 1 and 65535")
	awaitRetries("failed")
	r.Deploy(at(web, "2.0.0"))
	r.expectHistory("deployed")

	r.Want(at(web, "3.0.0"))
	r.awaitFailure(name, helm.ReasonUpgradeFailed, "must be between 1 and 65535")
	awaitRetries("deployed", "failed")
	r.Deploy(at(web, "2.0.0"))
	r.expectHistory("superseded", "deployed")
	if r.exists(r.configMap("of-the-failed-install")) || r.exists(r.configMap("of-the-failed-upgrade")) ||
		r.data("settings", "version") != "2.0.0" {
		t.Error("something of a failed revision is left")
	}
}

func TestUpgradesDropWhatTheChartDropsAndKeepFiveRevisions(t *testing.T) {
	r := start(t, plain("1.0.0", configMap("dropped", "{}")), plain("2.0.0"))
	r.Deploy(contract.WithValues(web, `{"colour":"blue"}`))
	r.Deploy(at(web, "2.0.0"))
	if r.exists(r.configMap("dropped")) || r.data("settings", "colour") != "red" {
		t.Error("an object or a value of the first revision is left")
	}
	for i := range 5 {
		r.Deploy(contract.WithValues(at(web, "2.0.0"), fmt.Sprintf(`{"colour":"shade-%d"}`, i)))
	}
	r.expectHistory("superseded", "superseded", "superseded", "superseded", "deployed")
	r.awaitEvents()
}

func TestWhatACrashLeftRecovers(t *testing.T) {
	for _, left := range []common.Status{common.StatusPendingInstall, common.StatusPendingUpgrade,
		common.StatusPendingRollback, common.StatusUninstalling} {
		t.Run(left.String(), func(t *testing.T) {
			r := start(t, plain("1.0.0"))
			r.Deploy(web)
			r.Forget(name)
			last := r.revisions()[0]
			last.SetStatus(left, "underway")
			clustertest.Must(t, r.storage().Update(last))
			r.delete(r.configMap("settings"))

			r.Restart()
			r.Deploy(web)
			r.expectHistory("deployed")
			if !r.exists(r.configMap("settings")) {
				t.Error("the chart's object is missing")
			}
		})
	}
}

func TestAHelmCommandInProgressIsGivenItsTime(t *testing.T) {
	r := start(t, plain("1.0.0"))
	r.Deploy(web)
	byHand := r.revisions()[0]
	byHand.Version, byHand.Info.LastDeployed = 2, time.Now()
	byHand.SetStatus(common.StatusPendingUpgrade, "Preparing upgrade")
	clustertest.Must(t, r.storage().Create(byHand))
	r.Await(name, "waiting", func(o component.Observed) bool {
		return strings.Contains(o.Message, "pending-upgrade, by somebody else")
	})
	r.stays("the upgrade is pending", func() bool { return r.revisions()[1].Info.Status == common.StatusPendingUpgrade })

	// Pretend that the command was killed and the timeout is nearly over. Without our labels, only the timeout ends the
	// wait.
	byHand.Info.LastDeployed, byHand.Labels = time.Now().Add(quiet-r.Config.Helm.Timeout), nil
	clustertest.Must(t, r.storage().Update(byHand))
	r.Deploy(web)
	r.expectHistory("superseded", "deployed")
}

func TestHooksRunAndTheirFailureShows(t *testing.T) {
	r := startWithKubelet(t, plain("1.0.0", hook("pre-install", "1")), plain("2.0.0", hook("pre-install", "0")))
	r.Want(web)
	r.awaitFailure(name, helm.ReasonInstallFailed,
		"failed pre-install: resource Job/"+r.Config.Namespace+"/web-1-0-0-hook not ready")
	if r.exists(r.configMap("settings")) {
		t.Error("the chart was applied although its hook failed")
	}
	r.Deploy(at(web, "2.0.0"))
	r.Expect(r.Stub("batch/v1", "Job", helmRelease+"-hook"), "1", "status", "succeeded")
}

func TestNeitherHooksNorAHangingServerHoldUpOthers(t *testing.T) {
	t.Parallel()
	const waiting = 10 // More than can run at once.
	config := configFor(folder(t, plain("1.0.0"),
		charttest.Of("slow", "1.0.0", charttest.Files{"templates/hook.yaml": hook("pre-install", "Never")})))
	config.Helm.Catalogs["hanging"], config.Helm.PullTimeout = charttest.Serve(t, charttest.Hanging()), time.Hour
	r := startWith(t, config)
	for i := range waiting {
		r.Want(component.Desired{Name: fmt.Sprintf("slow-1.0.%d", i), Spec: desiredOf("slow", "1.0.0").Spec})
		r.Want(component.Desired{Name: fmt.Sprintf("stuck-1.0.%d", i),
			Spec: component.Spec{Catalog: "hanging", Chart: "web", Version: "1.0.0"}})
	}
	for i := range waiting {
		r.Expect(r.Stub("batch/v1", "Job", fmt.Sprintf("slow-1-0-%d-hook", i)), "0", "spec", "backoffLimit")
	}

	// A component does not wait for its own pull either, once it wants another chart.
	r.Want(component.Desired{Name: name, Spec: component.Spec{Catalog: "hanging", Chart: "web", Version: "1.0.0"}})
	r.Await(name, "being pulled", func(o component.Observed) bool { return o.State == v1alpha1.ComponentProgressing })
	r.Deploy(web)
	r.remove("stuck-1.0.0")
	r.awaitGone("stuck-1.0.0")
}

func TestCredentialsComeFromTheSecret(t *testing.T) {
	t.Parallel()
	url := charttest.Serve(t, charttest.BasicAuth("ada", "right-one", charttest.NewCatalog(t, plain("1.0.0"))))
	config := configFor(charttest.Registry(url))
	config.Helm.CredentialsSecret = "catalogs"
	r := startWith(t, config)
	r.Want(web)
	r.awaitFailure(name, helm.ReasonChartPullFailed, `secrets "catalogs" not found`)

	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.Config.Namespace, Name: "catalogs"},
		StringData: map[string]string{"stable.username": "ada", "stable.password": "wrong-one"},
	}
	clustertest.Must(t, r.Client.Create(t.Context(), secret))
	r.awaitFailure(name, helm.ReasonChartPullFailed, "401")
	r.Edit(secret, `{"stringData":{"stable.password":"right-one"}}`)
	r.Deploy(web)
}

func TestImmutableFields(t *testing.T) {
	const (
		service = `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: "%s", ports: [{port: 80}]}}`
		claim   = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
  spec: {accessModes: [%s], resources: {requests: {storage: 1Gi}}}}`
	)
	r := start(t, plain("1.0.0", fmt.Sprintf(service, "")), plain("2.0.0", fmt.Sprintf(service, "None")),
		plain("3.0.0", fmt.Sprintf(claim, "ReadWriteOnce")), plain("4.0.0", fmt.Sprintf(claim, "ReadWriteMany")))
	r.Deploy(web)
	r.Deploy(at(web, "2.0.0"))
	r.Expect(r.Stub("v1", "Service", "web"), `"None"`, "spec", "clusterIP")

	r.Want(at(web, "3.0.0"))
	r.Await(name, "waiting for its volume", func(o component.Observed) bool {
		return strings.HasPrefix(o.Message, "PersistentVolumeClaim data")
	})
	r.Want(at(web, "4.0.0"))
	r.awaitFailure(name, helm.ReasonUpgradeFailed, "it is not recreated as it may hold data")
	if held := r.Object("v1", "PersistentVolumeClaim", "data"); held == nil || held.GetDeletionTimestamp() != nil {
		t.Error("the volume claim was deleted")
	}
}
