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

// facts are all that is known under the name of one Helm release. Its methods are pure.
type facts struct {
	helmRelease string
	// component is the object name, once a record or a blueprint has told it.
	component string
	record    *record
	// lostRecord is the record as it was before somebody deleted it.
	lostRecord    *record
	history       history.History
	foreignOwners []*foreignOwner

	// removing is true from Remove until the record is gone, however the watch lags.
	removing bool
	// failure is that of this replica's last job, which the record may not have yet.
	failure failure
	// ran is true once the Helm release was seen deployed by us, and until we uninstall it.
	ran bool
}

// name is the instance's. A hashed name cannot be guessed, and is put right by the first Ensure.
func (f *facts) name() string {
	candidates := []string{f.component}
	if last := f.history.Last(); last != nil {
		candidates = append(candidates, last.Labels[history.LabelComponent])
	}
	candidates = append(candidates, dashedVersion.ReplaceAllString(f.helmRelease, "$1.$2.$3"))
	for _, claimant := range f.foreignOwners {
		candidates = append(candidates, claimant.Name)
	}
	for _, name := range candidates {
		if name != "" && component.HelmReleaseName(name) == f.helmRelease {
			return name
		}
	}
	return "" // No component can have this Helm release.
}

func (f *facts) exists() bool {
	return (f.record != nil || f.history.Last() != nil || len(f.foreignOwners) > 0) && f.name() != ""
}

func (f *facts) uninstalling() bool {
	return f.removing || f.record != nil && f.record.uninstall
}

// identity is the instance without its state. It is for facts that exist.
func (f *facts) identity() component.Observed {
	var observed component.Observed
	last := f.history.Last()
	switch {
	case len(f.foreignOwners) > 0:
		observed = component.Observed{Object: f.foreignOwners[0].object(), Manager: f.foreignOwners[0].kind.manager}
	case last != nil && !f.speaksFor(last):
		observed = component.Observed{Object: secretOf(last), Manager: f.managerOf(last), Spec: last.Spec}
		observed.Paused = f.record != nil && f.record.Paused
	case f.record != nil:
		observed = f.record.Observed
	default:
		observed = f.withoutRecord(last)
	}
	observed.Name, observed.HelmRelease = f.name(), f.helmRelease
	observed.Terminating = observed.Terminating || observed.Ours() && f.uninstalling()
	return observed
}

// speaksFor reports whether the Helm release is ours, or is being adopted.
func (f *facts) speaksFor(last *history.Revision) bool {
	manager := f.managerOf(last)
	adopting := manager == "" && f.record != nil && f.record.Adopted && f.record.Spec.Chart == last.Spec.Chart
	return manager == v1alpha1.Manager || adopting
}

// managerOf lets go of what the flux back end made, once its HelmRelease is
// gone. Any other HelmRelease that we cannot see may be in another cluster.
func (f *facts) managerOf(last *history.Revision) string {
	if last.Flux != [2]string{} && last.Flux != [2]string{last.Namespace, f.name()} {
		return managerFlux
	}
	if manager := apply.ManagerOf(last); manager != "Helm" {
		return manager
	}
	return ""
}

// withoutRecord stands in for a lost record. It has no UID and no clock, so it cannot be removed as it is.
func (f *facts) withoutRecord(last *history.Revision) component.Observed {
	known := component.Observed{Spec: last.Spec}
	known.ReadAnnotations(last.Annotations)
	if f.lostRecord != nil {
		known = f.lostRecord.Observed
	}
	return component.Observed{
		Object:  component.Object{APIVersion: recordQuery.Version, Kind: recordQuery.Kind, Namespace: last.Namespace, Name: f.name()},
		Manager: v1alpha1.Manager, Spec: known.Spec, Applied: known.Applied, DependsOn: known.DependsOn,
		GCState: component.GCState{UsedBy: known.GCState.UsedBy, AwaitingApproval: known.GCState.AwaitingApproval}, Adopted: known.Adopted,
	}
}

func secretOf(revision *history.Revision) component.Object {
	return component.Object{
		APIVersion: "v1", Kind: "Secret", Namespace: revision.Namespace, Name: revision.Name,
		UID: revision.UID, ResourceVersion: revision.ResourceVersion, Created: revision.CreationTimestamp.Time,
	}
}

// deployed is the last revision if we made it and Helm has finished it, and otherwise nil.
func (f *facts) deployed() *history.Revision {
	if last := f.history.Last(); last != nil && last.Status == common.StatusDeployed && last.Applied() != "" {
		return last
	}
	return nil
}

func (f *facts) runs(source component.Spec) bool {
	return f.deployed() != nil && f.deployed().Applied() == source.Digest()
}

// changedByHand is true after a helm upgrade, rollback or uninstall of a release of ours.
func (f *facts) changedByHand() bool {
	last := f.history.Last()
	if last == nil {
		return f.ran
	}
	return last.Status == common.StatusDeployed && last.Applied() == "" && last.Labels[history.LabelComponent] != ""
}
