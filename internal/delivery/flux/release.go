package flux

import (
	"cmp"
	"encoding/json"
	"regexp"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

var releaseQuery = watch.Query{
	Group: "helm.toolkit.fluxcd.io", Version: "v2", Kind: "HelmRelease", Resource: "helmreleases",
}

type releaseObject = apply.Object[releaseBody]

type releaseBody struct {
	Spec struct {
		releaseSpec     `json:",inline"`
		ChartRef        sourceRef `json:"chartRef"`
		TargetNamespace string    `json:"targetNamespace"`
		Suspend         bool      `json:"suspend"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64              `json:"observedGeneration"`
		Conditions         []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// releaseSpec has the fields that we own. Users may set all others.
type releaseSpec struct {
	Chart struct {
		Spec chartSpec `json:"spec"`
	} `json:"chart"`
	ReleaseName string          `json:"releaseName,omitempty"`
	Interval    string          `json:"interval"`
	Values      json.RawMessage `json:"values,omitempty"`
}

type chartSpec struct {
	Chart     string    `json:"chart"`
	Version   string    `json:"version"`
	SourceRef sourceRef `json:"sourceRef"`
}

type sourceRef struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

func describe(release *releaseObject) component.Observed {
	spec, chart := release.Body.Spec, release.Body.Spec.Chart.Spec
	observed := tracked.Describe(release.Name, release)
	observed.Spec = component.Spec{Catalog: chart.SourceRef.Name, Chart: chart.Chart, Version: chart.Version}
	if spec.ChartRef.Name != "" {
		observed.Spec.Chart = spec.ChartRef.Kind + " " + spec.ChartRef.Name
	}
	// An adopted HelmRelease keeps the values that it came with, until a release sets some.
	if ownValues := observed.Adopted && observed.Applied == observed.Spec.Digest(); !ownValues {
		observed.Spec.Values = component.ValuesDigest(spec.Values)
	}

	observed.HelmRelease = helmReleaseOf(release)
	observed.State, observed.Message = state(release)
	return observed
}

func helmReleaseOf(release *releaseObject) string {
	spec := release.Body.Spec
	if spec.ReleaseName == "" && spec.TargetNamespace != "" {
		return spec.TargetNamespace + "-" + release.Name
	}
	return cmp.Or(spec.ReleaseName, release.Name)
}

// chartPending matches helm-controller's messages while it waits for a new chart. The reason cannot be used, because a
// chart that does not exist gets the same one.
var chartPending = regexp.MustCompile(`has not been reconciled|does not have an artifact`)

func state(release *releaseObject) (v1alpha1.ComponentState, string) {
	status := release.Body.Status
	current := status.ObservedGeneration == release.Generation
	ready := meta.FindStatusCondition(status.Conditions, "Ready")
	switch {
	case ready != nil && ready.Status == metav1.ConditionTrue && current:
		return v1alpha1.ComponentReady, ""
	case release.Body.Spec.Suspend:
		return v1alpha1.ComponentProgressing, "the HelmRelease is suspended"
	// While Flux retries, only the condition has the present generation.
	case ready == nil || ready.Status == metav1.ConditionTrue || !current && ready.ObservedGeneration != release.Generation:
		return v1alpha1.ComponentProgressing, "waiting for Flux"
	case ready.Status != metav1.ConditionFalse || ready.Reason == "DependencyNotReady" ||
		chartPending.MatchString(ready.Message):
		return v1alpha1.ComponentProgressing, ready.Message
	}
	return v1alpha1.ComponentFailed, ready.Reason + ": " + ready.Message
}
