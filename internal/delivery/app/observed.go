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

// instance is carried by the App, or else the Config, or else the values, so that whatever is left is collected.
func (p parts) observed() (component.Observed, bool) {
	var observed component.Observed
	switch {
	case p.configIsInTheWay() || p.app == nil && p.config != nil:
		observed = tracked.Describe(p.name, p.config)
		observed.Spec = p.source(p.config.Body.Spec.App)
		observed.State, observed.Message = v1alpha1.ComponentPending, "waiting for config-controller to answer Config "+p.name
		if _, answered := p.config.Body.answer(); answered {
			observed.Message = "the App is not created yet"
		}
	case p.app != nil:
		observed = p.observedApp()
	case p.values != nil:
		observed = tracked.Describe(p.name, p.values)
		observed.Spec = p.source(chart{})
		observed.State, observed.Message = v1alpha1.ComponentPending, "the App is not created yet"
	default:
		return component.Observed{}, false
	}
	observed.HelmRelease = p.name
	// The parts change together, so to pause one is to pause them all.
	observed.Paused = observed.Paused || paused(p.config) || paused(p.values)
	return observed, true
}

func (p parts) observedApp() component.Observed {
	observed := tracked.Describe(p.name, p.app)
	observed.Spec = p.source(p.app.Body.Spec.chart)
	if !usesOurValues(p.app) {
		observed.Spec.Values = ""
	}
	if p.config != nil && p.config.Annotations[v1alpha1.AnnotationApplied] != "" {
		// A new source reaches the Config first.
		observed.Applied = p.config.Annotations[v1alpha1.AnnotationApplied]
	}
	observed.State, observed.Message = p.app.Body.state()
	return observed
}

// configIsInTheWay reports whether the Config is one that we may not take, beside an App that we may.
func (p parts) configIsInTheWay() bool {
	if p.app == nil || p.config == nil || p.config.DeletionTimestamp != nil || foreign(p.app) {
		return false
	}
	otherChart := p.config.Body.Spec.App.Name != p.app.Body.Spec.Name
	return foreign(p.config) || apply.ManagerOf(p.config) == "" && otherChart
}

func (p parts) source(of chart) component.Spec {
	source := of.source()
	if p.values != nil {
		source.Values = component.ValuesDigest([]byte(p.values.Body.Data[valuesKey]))
	}
	return source
}

func foreign[T any](object *apply.Object[T]) bool {
	manager := apply.ManagerOf(object)
	return manager != "" && manager != v1alpha1.Manager
}

func paused[T any](object *apply.Object[T]) bool {
	return object != nil && v1alpha1.Paused(object.Annotations)
}

// state takes any status that it does not know for a failure: app-operator has no closed list of those.
func (a appBody) state() (v1alpha1.ComponentState, string) {
	release := a.Status.Release
	switch strings.ToLower(release.Status) {
	case "":
		return v1alpha1.ComponentProgressing, "waiting for app-operator"
	case "deployed":
		// An App has no observed generation, so only the version tells that the status is current.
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
