package helm

import (
	"cmp"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/objects"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Reasons that this back end gives for a component's state.
const (
	ReasonChartPullFailed = "ChartPullFailed"
	ReasonInstallFailed   = "InstallFailed"
	ReasonUpgradeFailed   = "UpgradeFailed"
	ReasonUninstalling    = "Uninstalling"
	ReasonUninstallFailed = "UninstallFailed"
)

// failedAction is the reason for a deployment that Helm refused.
func (f *facts) failedAction() string {
	wasDeployed := func(revision *history.Revision) bool {
		return revision.Status == common.StatusDeployed || revision.Status == common.StatusSuperseded
	}
	if f.history.Last() != nil && slices.ContainsFunc(f.history, wasDeployed) {
		return ReasonUpgradeFailed
	}
	return ReasonInstallFailed
}

// instance is for facts that exist.
func (f *facts) observed(lookup objects.Lookup) component.Observed {
	observed := f.identity()
	var cause stateReason
	observed.State, cause = f.state(observed, lookup)
	observed.Reason, observed.Message = cause.Reason, cause.Message
	return observed
}

func (f *facts) state(observed component.Observed, lookup objects.Lookup) (v1alpha1.ComponentState, stateReason) {
	last, digest := f.history.Last(), observed.Spec.Digest()
	failed := f.failure
	if f.record != nil {
		failed = cmp.Or(failed, f.record.failure)
	}
	switch problem := (stateReason{Reason: failed.Reason, Message: failed.Message}); {
	case !observed.Ours():
		return v1alpha1.ComponentUnknown, stateReason{Message: "it is not ours"}
	case f.uninstalling() && failed.Reason == ReasonUninstallFailed:
		return v1alpha1.ComponentFailed, problem
	case f.uninstalling():
		return v1alpha1.ComponentProgressing, stateReason{Reason: ReasonUninstalling, Message: "uninstalling Helm release " + f.helmRelease}
	case f.runs(observed.Spec):
		state, message := objects.Readiness(last.Objects, lookup)
		return state, stateReason{Message: message}
	case problem.Reason != "" && failed.Goal == digest: // Also during a retry, so that status does not flap.
		return v1alpha1.ComponentFailed, problem
	case last == nil || last.Status == common.StatusPendingInstall && last.Applied() != "":
		return v1alpha1.ComponentProgressing, stateReason{Message: "installing Helm release " + f.helmRelease}
	case last.Status == common.StatusFailed && last.Applied() == digest:
		return v1alpha1.ComponentFailed, stateReason{Reason: f.failedAction(), Message: last.Description}
	case last.Applied() == "" && (last.Busy() || observed.Paused):
		return v1alpha1.ComponentProgressing, stateReason{Message: "Helm release " + f.helmRelease + " is " + last.Status.String() + ", by somebody else"}
	}
	return v1alpha1.ComponentProgressing, stateReason{Message: "upgrading Helm release " + f.helmRelease}
}

// stateReason explains a state other than Ready.
type stateReason struct{ Reason, Message string }
