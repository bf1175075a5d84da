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

// failureReason returns the reason to report if the next Helm action fails.
func (s *snapshot) failureReason() string {
	wasDeployed := func(revision *history.Revision) bool {
		return revision.Status == common.StatusDeployed || revision.Status == common.StatusSuperseded
	}
	if s.history.Last() != nil && slices.ContainsFunc(s.history, wasDeployed) {
		return ReasonUpgradeFailed
	}
	return ReasonInstallFailed
}

// observed returns the observed component with its readiness. Call it only if exists is true.
func (s *snapshot) observed(lookup objects.Lookup) component.Observed {
	observed := s.identity()
	observed.State, observed.Reason, observed.Message = s.state(observed, lookup)
	return observed
}

// state returns the component's state, with a reason and a message if it is not ready.
func (s *snapshot) state(observed component.Observed, lookup objects.Lookup) (v1alpha1.ComponentState, string, string) {
	last, digest := s.history.Last(), observed.Spec.Digest()
	failed := s.failure
	if s.configMap != nil {
		failed = cmp.Or(failed, s.configMap.failure)
	}
	switch {
	case !observed.Ours():
		return v1alpha1.ComponentUnknown, "", "it is not ours"
	case failed.Reason == ReasonUninstallFailed && s.runs(observed.Spec): // It failed before Helm's history changed.
		state, _ := objects.Readiness(last.Objects, lookup)
		return state, failed.Reason, failed.Message
	case failed.Reason == ReasonUninstallFailed:
		return v1alpha1.ComponentFailed, failed.Reason, failed.Message
	case s.uninstalling || last != nil && last.Status == common.StatusUninstalling && last.Applied() != "" &&
		failed.Goal != digest:
		return v1alpha1.ComponentProgressing, ReasonUninstalling, "uninstalling Helm release " + s.helmRelease
	case s.runs(observed.Spec):
		state, message := objects.Readiness(last.Objects, lookup)
		return state, "", message
	case failed.Reason != "" && failed.Goal == digest: // Also during a retry, so that status does not flap.
		return v1alpha1.ComponentFailed, failed.Reason, failed.Message
	case last == nil || last.Status == common.StatusPendingInstall && last.Applied() != "":
		return v1alpha1.ComponentProgressing, "", "installing Helm release " + s.helmRelease
	case last.Status == common.StatusFailed && last.Applied() == digest:
		return v1alpha1.ComponentFailed, s.failureReason(), last.Description
	case last.Applied() == "" && (last.Busy() || observed.Paused):
		message := "Helm release " + s.helmRelease + " is " + last.Status.String() + ", by somebody else"
		return v1alpha1.ComponentProgressing, "", message
	}
	return v1alpha1.ComponentProgressing, "", "upgrading Helm release " + s.helmRelease
}
