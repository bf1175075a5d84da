package app

import (
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// parts are the objects of one component. Each may be nil.
type parts struct {
	name   string
	app    *appObject
	config *configObject
	values *valuesObject
}

// observed builds the component from the App, else the Config, else the values, so that any leftover is collected.
func (p parts) observed() (component.Observed, bool) {
	var observed component.Observed
	switch {
	case p.configConflicts() || p.app == nil && p.config != nil:
		observed = tracked.Describe(p.name, p.config)
		observed.Spec = p.spec(p.config.Body.Spec.App)
		observed.State = v1alpha1.ComponentPending
		observed.Message = "waiting for config-controller to answer Config " + p.name
		if _, upToDate := p.config.Body.generated(); upToDate {
			observed.Message = "the App is not created yet"
		}
	case p.app != nil:
		observed = p.observedApp()
	case p.values != nil:
		observed = tracked.Describe(p.name, p.values)
		observed.Spec = p.spec(chart{})
		observed.State, observed.Message = v1alpha1.ComponentPending, "the App is not created yet"
	default:
		return component.Observed{}, false
	}
	observed.HelmRelease = p.name
	// The parts change together, so pausing one pauses them all.
	observed.Paused = observed.Paused || paused(p.config) || paused(p.values)
	return observed, true
}

func (p parts) observedApp() component.Observed {
	observed := tracked.Describe(p.name, p.app)
	observed.Spec = p.spec(p.app.Body.Spec.chart)
	if !usesOurValues(p.app) {
		observed.Spec.Values = ""
	}
	if p.config != nil && p.config.Annotations[v1alpha1.AnnotationApplied] != "" {
		// A new spec reaches the Config first.
		observed.Applied = p.config.Annotations[v1alpha1.AnnotationApplied]
	}
	observed.State, observed.Message = p.app.Body.state()
	return observed
}

// configConflicts reports whether we may manage the App but not its Config.
func (p parts) configConflicts() bool {
	if p.app == nil || p.config == nil || p.config.DeletionTimestamp != nil || foreign(p.app) {
		return false
	}
	otherChart := p.config.Body.Spec.App.Name != p.app.Body.Spec.Name
	return foreign(p.config) || apply.ManagerOf(p.config) == "" && otherChart
}

func (p parts) spec(of chart) component.Spec {
	spec := of.spec()
	if p.values != nil {
		spec.Values = component.ValuesDigest([]byte(p.values.Body.Data[valuesKey]))
	}
	return spec
}

func foreign[T any](object *apply.Object[T]) bool {
	manager := apply.ManagerOf(object)
	return manager != "" && manager != v1alpha1.Manager
}

func paused[T any](object *apply.Object[T]) bool {
	return object != nil && v1alpha1.Paused(object.Annotations)
}

// state maps the App's status. An unknown one counts as a failure, since app-operator has no fixed list of those.
func (a appBody) state() (v1alpha1.ComponentState, string) {
	release := a.Status.Release
	switch strings.ToLower(release.Status) {
	case "":
		return v1alpha1.ComponentProgressing, "waiting for app-operator"
	case "deployed":
		// An App has no observed generation, so only the version shows that the status is current.
		if strings.TrimPrefix(a.Status.Version, "v") != strings.TrimPrefix(a.Spec.Version, "v") {
			return v1alpha1.ComponentProgressing, "waiting for app-operator to deploy chart version " + a.Spec.Version
		}
		return v1alpha1.ComponentReady, ""
	case "pending-install", "pending-upgrade", "pending-rollback", "uninstalling":
		return v1alpha1.ComponentProgressing, release.Status
	}
	if release.Reason == "" {
		return v1alpha1.ComponentFailed, release.Status
	}
	return v1alpha1.ComponentFailed, release.Status + ": " + release.Reason
}
