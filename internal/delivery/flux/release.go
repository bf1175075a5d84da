package flux

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

var releaseQuery = watch.Query{
	Group: "helm.toolkit.fluxcd.io", Version: "v2", Kind: "HelmRelease", Resource: "helmreleases",
}

const sourceKind = "HelmRepository"

type releaseObject = apply.Object[releaseBody]

type releaseBody struct {
	Metadata struct {
		SuspendedByUs suspendedByUs `json:"managedFields"`
	} `json:"metadata"`
	Spec struct {
		releaseSpec      `json:",inline"`
		ChartRef         sourceRef `json:"chartRef"`
		TargetNamespace  string    `json:"targetNamespace"`
		StorageNamespace string    `json:"storageNamespace"`
		KubeConfig       *struct{} `json:"kubeConfig"`
		Suspend          bool      `json:"suspend"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64              `json:"observedGeneration"`
		Conditions         []metav1.Condition `json:"conditions"`
		StorageNamespace   string             `json:"storageNamespace"`
		LastHandledForceAt string             `json:"lastHandledForceAt"`
		History            []struct {
			Name string `json:"name"`
		} `json:"history"`
	} `json:"status"`
}

// releaseSpec has the fields that we write. Users may set all others.
type releaseSpec struct {
	Chart struct {
		Spec chartSpec `json:"spec"`
	} `json:"chart"`
	ReleaseName string          `json:"releaseName,omitempty"`
	Interval    string          `json:"interval"`
	Values      json.RawMessage `json:"values,omitempty"`
	// PostRenderers may hold a user's beside ours.
	PostRenderers []json.RawMessage `json:"postRenderers,omitempty"`
	Install       action            `json:"install,omitzero"`
	Upgrade       action            `json:"upgrade,omitzero"`
}

// action is the settings of a Helm install or upgrade.
type action struct {
	Strategy strategy `json:"strategy,omitzero"`
	// Remediation is only read.
	Remediation *struct{} `json:"remediation,omitempty"`
}

type strategy struct {
	Name          string `json:"name"`
	RetryInterval string `json:"retryInterval,omitempty"`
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

// suspendedByUs is decoded from an object's managed fields, and is true if we last set spec.suspend.
type suspendedByUs bool

// UnmarshalJSON implements json.Unmarshaler.
func (s *suspendedByUs) UnmarshalJSON(raw []byte) error {
	var entries []struct {
		Manager  string
		FieldsV1 struct {
			Spec struct {
				Suspend *struct{} `json:"f:suspend"`
			} `json:"f:spec"`
		}
	}
	err := json.Unmarshal(raw, &entries)
	var managers []string
	for _, entry := range entries {
		if entry.FieldsV1.Spec.Suspend != nil {
			managers = append(managers, entry.Manager)
		}
	}
	*s = suspendedByUs(slices.Equal(managers, []string{v1alpha1.Manager}))
	return err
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

	observed.Paused = observed.Paused || spec.Suspend && !bool(release.Body.Metadata.SuspendedByUs)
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

// storageOf returns where Helm stores the HelmRelease's revisions. Status comes first: it names what Flux would
// uninstall, and Flux shortens long names.
func storageOf(release *releaseObject) types.NamespacedName {
	spec, status := release.Body.Spec, release.Body.Status
	storage := types.NamespacedName{
		Namespace: cmp.Or(status.StorageNamespace, spec.StorageNamespace, release.Namespace), Name: helmReleaseOf(release),
	}
	if len(status.History) > 0 {
		storage.Name = status.History[0].Name
	}
	return storage
}

// remote reports whether the HelmRelease installs its chart in another cluster.
func remote(release *releaseObject) bool {
	return release.Body.Spec.KubeConfig != nil
}

func chartOf(release *releaseObject) chartSpec {
	return release.Body.Spec.Chart.Spec
}

// chartPending matches helm-controller's messages while it waits for a new chart. The reason cannot be used, because a
// chart that does not exist gets the same one.
var chartPending = regexp.MustCompile(`has not been reconciled|does not have an artifact|artifact not found\. Retrying|` +
	`could not get Source object: HelmChart.* not found`)

// passingReasons are those for which Ready is False although nothing has failed.
var passingReasons = []string{"DependencyNotReady", "HealthCheckCanceled"}

// state goes by the generation of the Ready condition, since status.observedGeneration also advances while the
// HelmRelease is suspended, and stays behind while Flux retries. Being ready takes both: if the spec changes while Flux
// is at work, it writes the old outcome with the new generation into the condition.
func state(release *releaseObject) (v1alpha1.ComponentState, string) {
	ready := meta.FindStatusCondition(release.Body.Status.Conditions, "Ready")
	current := ready != nil && ready.ObservedGeneration == release.Generation
	switch {
	case release.Body.Spec.Suspend:
		return v1alpha1.ComponentProgressing, "the HelmRelease is suspended"
	case current && ready.Status == metav1.ConditionTrue && release.Body.Status.ObservedGeneration == release.Generation:
		return v1alpha1.ComponentReady, ""
	case !current || ready.Status == metav1.ConditionTrue:
		return v1alpha1.ComponentProgressing, "waiting for Flux"
	case ready.Status != metav1.ConditionFalse || slices.Contains(passingReasons, ready.Reason) ||
		chartPending.MatchString(ready.Message):
		return v1alpha1.ComponentProgressing, ready.Message
	}
	return v1alpha1.ComponentFailed, ready.Reason + ": " + ready.Message
}

// progressing reports whether Flux has work left on the HelmRelease, a forced upgrade included.
func progressing(release *releaseObject) bool {
	current, _ := state(release)
	forced := release.Annotations[annotationForceAt]
	return current == v1alpha1.ComponentProgressing ||
		forced != "" && forced != release.Body.Status.LastHandledForceAt && current == v1alpha1.ComponentReady
}

// helmFailed reports whether the last install or upgrade failed. Flux retries other failures by itself.
func helmFailed(release *releaseObject) bool {
	ready := meta.FindStatusCondition(release.Body.Status.Conditions, "Ready")
	return ready != nil && (ready.Reason == "InstallFailed" || ready.Reason == "UpgradeFailed")
}

// runningHelm reports whether Flux is in the middle of a Helm action.
func runningHelm(release *releaseObject) bool {
	return meta.IsStatusConditionPresentAndEqual(release.Body.Status.Conditions, "Ready", metav1.ConditionUnknown)
}
