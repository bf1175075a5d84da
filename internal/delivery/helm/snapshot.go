package helm

import (
	"regexp"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// dashedVersion finds the version in the name of a Helm release.
var dashedVersion = regexp.MustCompile(`^(.+-\d+)-(\d+)-(\d+(?:-[a-z][a-z0-9]*)?)$`)

// snapshot holds everything that is known about one Helm release name. Its methods are pure.
type snapshot struct {
	helmRelease string
	// component is the component's object name, once a state ConfigMap or a call to the back end has supplied it.
	component string
	configMap *stateConfigMap
	// deletedConfigMap is the state ConfigMap as it was before somebody deleted it.
	deletedConfigMap *stateConfigMap
	history          history.History
	foreignOwners    []*foreignOwner

	// uninstalling is true while this replica makes an attempt to uninstall.
	uninstalling bool
	// failure is from this replica's last job. The state ConfigMap may not have it yet.
	failure failure
	// wasDeployed is true from when we see our own deployed revision until we uninstall it.
	wasDeployed bool
}

// name returns the component's name. A hashed Helm release name cannot be reversed; the first Ensure corrects it.
func (s *snapshot) name() string {
	candidates := []string{s.component}
	if last := s.history.Last(); last != nil {
		candidates = append(candidates, last.Labels[history.LabelComponent])
	}
	candidates = append(candidates, dashedVersion.ReplaceAllString(s.helmRelease, "$1.$2.$3"))
	for _, owner := range s.foreignOwners {
		candidates = append(candidates, owner.Name)
	}
	for _, name := range candidates {
		if name != "" && component.HelmReleaseName(name) == s.helmRelease {
			return name
		}
	}
	return "" // No component can have this Helm release.
}

func (s *snapshot) exists() bool {
	return (s.configMap != nil || s.history.Last() != nil || len(s.foreignOwners) > 0) && s.name() != ""
}

// identity returns the observed component without its readiness. Call it only if exists is true.
func (s *snapshot) identity() component.Observed {
	var observed component.Observed
	last := s.history.Last()
	switch {
	case len(s.foreignOwners) > 0:
		observed = component.Observed{Object: s.foreignOwners[0].object(), Manager: s.foreignOwners[0].kind.manager}
	case last != nil && !s.manages(last):
		observed = component.Observed{Object: secretOf(last), Manager: s.managerOf(last), Spec: last.Spec}
		observed.Paused = s.configMap != nil && s.configMap.Paused
	case s.configMap != nil:
		observed = s.configMap.Observed
	default:
		observed = s.withoutConfigMap(last)
	}
	observed.Name, observed.HelmRelease = s.name(), s.helmRelease
	observed.Terminating = observed.Terminating || observed.Ours() && s.uninstalling
	return observed
}

// manages reports whether the Helm release is ours, or is being adopted.
func (s *snapshot) manages(last *history.Revision) bool {
	manager := s.managerOf(last)
	adopting := manager == "" && s.configMap != nil && s.configMap.Adopted && s.configMap.Spec.Chart == last.Spec.Chart
	return manager == v1alpha1.Manager || adopting
}

// managerOf returns the revision's manager, or "". A release from our flux back end has none once its HelmRelease is
// gone. Any other Flux release stays Flux's, since its HelmRelease may be in another cluster.
func (s *snapshot) managerOf(last *history.Revision) string {
	if last.Flux != [2]string{} && last.Flux != [2]string{last.Namespace, s.name()} {
		return managerFlux
	}
	if manager := apply.ManagerOf(last); manager != "Helm" {
		return manager
	}
	return ""
}

// withoutConfigMap describes a release whose state ConfigMap is missing. The result has no UID and no grace period, so
// it cannot be removed until the ConfigMap is recreated.
func (s *snapshot) withoutConfigMap(last *history.Revision) component.Observed {
	known := component.Observed{Spec: last.Spec}
	known.ReadAnnotations(last.Annotations)
	if s.deletedConfigMap != nil {
		known = s.deletedConfigMap.Observed
	}
	return component.Observed{
		Object:  component.Object{APIVersion: "v1", Kind: "ConfigMap", Namespace: last.Namespace, Name: s.name()},
		Manager: v1alpha1.Manager, Spec: known.Spec, Applied: known.Applied, DependsOn: known.DependsOn,
		GCState: component.GCState{UsedBy: known.GCState.UsedBy, AwaitingApproval: known.GCState.AwaitingApproval},
		Adopted: known.Adopted,
	}
}

func secretOf(revision *history.Revision) component.Object {
	return component.Object{
		APIVersion: "v1", Kind: "Secret", Namespace: revision.Namespace, Name: revision.Name,
		UID: revision.UID, ResourceVersion: revision.ResourceVersion, Created: revision.CreationTimestamp.Time,
	}
}

// deployed returns the last revision if we made it and Helm has finished it, and otherwise nil.
func (s *snapshot) deployed() *history.Revision {
	if last := s.history.Last(); last != nil && last.Status == common.StatusDeployed && last.Applied() != "" {
		return last
	}
	return nil
}

func (s *snapshot) runs(spec component.Spec) bool {
	return s.deployed() != nil && s.deployed().Applied() == spec.Digest()
}

// changedByHand reports whether somebody ran helm upgrade, rollback or uninstall on a release of ours.
func (s *snapshot) changedByHand() bool {
	last := s.history.Last()
	if last == nil {
		return s.wasDeployed
	}
	return last.Status == common.StatusDeployed && last.Applied() == "" && last.Labels[history.LabelComponent] != ""
}
