package helm

import (
	"cmp"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/objects"
	"github.com/release-operator/release-operator/internal/plan"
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
func (f *facts) instance(lookup objects.Lookup) plan.Instance {
	instance := f.identity()
	var cause plan.Problem
	instance.State, cause = f.state(instance, lookup)
	instance.Reason, instance.Message = cause.Reason, cause.Message
	return instance
}

func (f *facts) state(instance plan.Instance, lookup objects.Lookup) (v1alpha1.ComponentState, plan.Problem) {
	last, digest := f.history.Last(), instance.Source.Digest()
	failed := f.failure
	if f.record != nil {
		failed = cmp.Or(failed, f.record.failure)
	}
	switch problem := (plan.Problem{Reason: failed.Reason, Message: failed.Message}); {
	case !instance.Ours():
		return v1alpha1.ComponentUnknown, plan.Problem{Message: "it is not ours"}
	case f.uninstalling() && failed.Reason == ReasonUninstallFailed:
		return v1alpha1.ComponentFailed, problem
	case f.uninstalling():
		return v1alpha1.ComponentProgressing, plan.Problem{Reason: ReasonUninstalling, Message: "uninstalling Helm release " + f.helmRelease}
	case f.runs(instance.Source):
		state, message := objects.Readiness(last.Objects, lookup)
		return state, plan.Problem{Message: message}
	case problem.Exists() && failed.Goal == digest: // Also during a retry, so that status does not flap.
		return v1alpha1.ComponentFailed, problem
	case last == nil || last.Status == common.StatusPendingInstall && last.Applied() != "":
		return v1alpha1.ComponentProgressing, plan.Problem{Message: "installing Helm release " + f.helmRelease}
	case last.Status == common.StatusFailed && last.Applied() == digest:
		return v1alpha1.ComponentFailed, plan.Problem{Reason: f.failedAction(), Message: last.Description}
	case last.Applied() == "" && (last.Busy() || instance.Paused):
		return v1alpha1.ComponentProgressing, plan.Problem{Message: "Helm release " + f.helmRelease + " is " + last.Status.String() + ", by somebody else"}
	}
	return v1alpha1.ComponentProgressing, plan.Problem{Message: "upgrading Helm release " + f.helmRelease}
}
