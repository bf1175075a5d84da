// Package apps reads the HelmReleases and Apps that show what clusters run, and writes those of the apps that the operator
// deploys. Flux does the work. Package plan/apps makes the decisions.
package apps

import (
	"cmp"
	"slices"
	"strings"
	"unique"

	"github.com/giantswarm/microerror"
	json "github.com/go-json-experiment/json/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/flux/fluxstatus"
	"github.com/release-operator/release-operator/internal/kube/watch"
	planapps "github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/installed"
)

// The kinds that show a cluster's apps.
var (
	HelmReleases = watch.Query{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease", Resource: "helmreleases"}
	Apps         = watch.Query{Group: "application.giantswarm.io", Kind: "App", Resource: "apps"}
)

// What the operator keeps on its HelmReleases.
const (
	annotationChart     = "release-operator.giantswarm.io/chart"
	annotationAdopting  = "release-operator.giantswarm.io/adopting"
	annotationAttempt   = "release-operator.giantswarm.io/attempt"
	annotationSuspended = "release-operator.giantswarm.io/suspended"
	// Flux forgets its failures once for each new value that these two share.
	annotationRequestedAt = "reconcile.fluxcd.io/requestedAt"
	annotationResetAt     = "reconcile.fluxcd.io/resetAt"

	kubeconfigSuffix = "-kubeconfig"
)

// helmReasons are those of a HelmRelease whose Helm action has failed.
var helmReasons = []string{"InstallFailed", "UpgradeFailed", "TestFailed", "RollbackSucceeded", "RollbackFailed", "UninstallSucceeded", "UninstallFailed"}

// metadata leaves out the managed fields, since there may be tens of thousands of objects.
type metadata struct {
	Namespace, Name, ResourceVersion string
	Generation                       int64
	DeletionTimestamp                *metav1.Time
	Labels, Annotations              map[string]string
}

// app returns what the metadata says. A kubeconfig's name shows the cluster better than a label does.
func (m metadata) app(kind, kubeconfig string) *installed.App {
	cluster, named := strings.CutSuffix(kubeconfig, kubeconfigSuffix)
	if !named {
		cluster = cmp.Or(m.Labels["cluster.x-k8s.io/cluster-name"], m.Labels["giantswarm.io/cluster"])
	}
	return &installed.App{Kind: kind, Namespace: shared(m.Namespace), Name: m.Name, ResourceVersion: m.ResourceVersion, Cluster: shared(cluster)}
}

// shared interns a text that many objects have.
func shared(text string) string { return unique.Make(text).Value() }

type named struct {
	Name string `json:"name"`
}

type valuesReference struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	ValuesKey string `json:"valuesKey"`
	Optional  bool   `json:"optional,omitempty"`
}

// helmRelease is the part of a HelmRelease that is read.
type helmRelease struct {
	Metadata metadata
	Spec     struct {
		Suspend                      bool
		ReleaseName, TargetNamespace string
		KubeConfig                   struct{ SecretRef named }
		ChartRef                     named
		Chart                        struct {
			Spec struct {
				Chart     string
				SourceRef named
			}
		}
		ValuesFrom []valuesReference
	}
	Status struct {
		ObservedGeneration int64
		LastHandledResetAt string
		Conditions         []metav1.Condition
		History            []struct{ Name, Namespace, ChartName, ChartVersion, Status string }
	}
}

// DecodeHelmRelease decodes any HelmRelease.
func DecodeHelmRelease(raw []byte) (*installed.App, error) {
	var r helmRelease
	if err := json.Unmarshal(raw, &r); err != nil {
		return nil, microerror.Mask(err)
	}
	app := r.Metadata.app(HelmReleases.Kind, r.Spec.KubeConfig.SecretRef.Name)
	if app.Cluster == "" {
		return app, nil
	}
	app.Chart, app.ReleaseName = shared(r.Spec.Chart.Spec.Chart), shared(r.Spec.ReleaseName)
	app.Catalog, app.TargetNamespace = shared(r.Spec.Chart.Spec.SourceRef.Name), shared(r.Spec.TargetNamespace)
	for _, revision := range slices.Backward(r.Status.History) {
		// Flux picks a name and a namespace if the spec has none.
		app.ReleaseName = shared(cmp.Or(r.Spec.ReleaseName, revision.Name))
		app.TargetNamespace = shared(cmp.Or(r.Spec.TargetNamespace, revision.Namespace))
		if app.Chart = shared(revision.ChartName); revision.Status == "deployed" || revision.Status == "superseded" {
			app.Version = shared(installed.Plain(revision.ChartVersion))
		}
	}
	ready := meta.FindStatusCondition(r.Status.Conditions, "Ready")
	app.State, app.Message = r.state(ready)
	if name := r.Metadata.Labels[v1alpha1.LabelApp]; name != "" && app.Name == installed.ObjectName(app.Cluster, name) {
		app.Own = r.own(ready, app)
		if app.Own.Adopting {
			app.Version = cmp.Or(app.Version, app.Own.Spec.Chart.Version)
		}
	}
	return app, nil
}

// state goes by the generation of the Ready condition and by that of the status, as the flux back end does. A suspended
// HelmRelease keeps what it last said.
func (r *helmRelease) state(ready *metav1.Condition) (_ installed.State, message string) {
	current := ready != nil && (r.Spec.Suspend || ready.ObservedGeneration == r.Metadata.Generation)
	reset := r.Metadata.Annotations[annotationResetAt]
	retried := reset != "" && reset != r.Status.LastHandledResetAt && ready != nil && slices.Contains(helmReasons, ready.Reason)
	switch {
	case ready == nil:
		return installed.Progressing, "waiting for Flux; if that lasts, check that a helm-controller runs for its shard"
	case current && ready.Status == metav1.ConditionTrue && (r.Spec.Suspend || r.Status.ObservedGeneration == r.Metadata.Generation):
		return installed.Ready, ""
	case !current || retried || fluxstatus.OnlyWaits(ready) && ready.Reason != "SourceNotReady":
		return installed.Progressing, "waiting for Flux"
	case fluxstatus.OnlyWaits(ready):
		return installed.Progressing, "waiting for Flux's source-controller to fetch its chart"
	case slices.Contains(helmReasons, ready.Reason):
		return installed.HelmFailed, r.helmFailure(ready)
	case ready.Reason == "RESTClientError" && !strings.HasSuffix(ready.Message, "not found"): // The parser quotes credentials.
		return installed.Failing, "Flux cannot use its kubeconfig; " + delivery.Withheld
	case ready.Reason == "ValuesError" && !strings.HasSuffix(ready.Message, "not found"):
		return installed.Failing, "one of its Secrets or ConfigMaps does not hold valid values; " + delivery.Withheld
	}
	return installed.Failing, ready.Reason + ": " + ready.Message
}

// helmFailure says why Helm has failed. After a rollback, only the condition Released does.
func (r *helmRelease) helmFailure(ready *metav1.Condition) string {
	text := ready.Message
	if released := meta.FindStatusCondition(r.Status.Conditions, "Released"); released != nil && released.Status == metav1.ConditionFalse {
		text = released.Message
	}
	if slices.ContainsFunc(r.Spec.ValuesFrom, func(source valuesReference) bool { return source.Kind == "Secret" }) {
		text = delivery.Withhold(text) + "; see: kubectl -n " + r.Metadata.Namespace + " describe helmrelease " + r.Metadata.Name
	}
	if ready.Reason == "RollbackSucceeded" {
		return "its upgrade was rolled back: " + text
	}
	return text
}

func (r *helmRelease) own(ready *metav1.Condition, app *installed.App) *installed.Own {
	annotations := r.Metadata.Annotations
	own := &installed.Own{
		App: shared(r.Metadata.Labels[v1alpha1.LabelApp]), Adopting: annotations[annotationAdopting] == "true",
		Attempted: len(r.Status.History) > 0, Deployed: app.Version != "", Attempt: shared(annotations[annotationAttempt]),
		Suspended: r.Spec.Suspend, WeSuspended: annotations[annotationSuspended] == "true",
		Approved: annotations[v1alpha1.AnnotationCollect] == v1alpha1.CollectApproved, Terminating: r.Metadata.DeletionTimestamp != nil,
		LacksValues: app.State == installed.Failing && ready.Reason == "ValuesError" && strings.Contains(ready.Message, "/"+app.Name+"-"),
	}
	if app.State == installed.HelmFailed {
		own.FailedAt = ready.LastTransitionTime.Time
	}
	own.Spec.Namespace, own.Spec.ReleaseName, own.Spec.Shard = shared(r.Spec.TargetNamespace), shared(r.Spec.ReleaseName), shared(r.Metadata.Labels[planapps.LabelShard])
	if parts := strings.Fields(shared(annotations[annotationChart])); len(parts) == 3 {
		own.Spec.Chart = installed.Chart{Catalog: parts[0], Name: parts[1], Version: parts[2]}
	}
	if r.Spec.ChartRef.Name != own.Spec.Chart.ObjectName() {
		own.Spec.Chart.Catalog = "" // Somebody has changed it, so it differs from any that is desired.
	}
	for _, source := range r.Spec.ValuesFrom {
		own.Spec.ValuesFrom = append(own.Spec.ValuesFrom,
			v1alpha1.ClusterValuesReference{Kind: shared(source.Kind), Name: source.Name, Key: shared(source.ValuesKey), Optional: source.Optional})
	}
	return own
}

// DecodeApp decodes any App of Giant Swarm's app platform. Its reason is left out, as that may quote a Secret.
func DecodeApp(raw []byte) (*installed.App, error) {
	var a struct {
		Metadata metadata
		Spec     struct {
			Name, Catalog, Namespace string
			KubeConfig               struct{ Secret named }
		}
		Status struct {
			Version string
			Release struct{ Status string }
		}
	}
	if err := json.Unmarshal(raw, &a); err != nil {
		return nil, microerror.Mask(err)
	}
	app := a.Metadata.app(Apps.Kind, a.Spec.KubeConfig.Secret.Name)
	app.Chart, app.Version = shared(a.Spec.Name), shared(installed.Plain(a.Status.Version))
	app.Catalog, app.TargetNamespace = shared(a.Spec.Catalog), shared(a.Spec.Namespace)
	switch status := strings.ToLower(a.Status.Release.Status); {
	case status == "deployed":
		app.State = installed.Ready
	case status == "" || strings.HasPrefix(status, "pending") || strings.HasPrefix(status, "wait"):
		app.Message = "waiting for the app platform"
	default:
		app.State, app.Message = installed.Failing, app.String()+" reports "+status+"; its status.release.reason says why"
	}
	return app, nil
}
