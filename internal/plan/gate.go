package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// GateStatus is the state of one gate of a release.
type GateStatus struct {
	Job   string
	Gate  v1alpha1.Gate
	Phase v1alpha1.Phase
	// Batch is the name of the gate's ReleaseBatch, while that exists.
	Batch string
	// Reason is GatePending or GateFailed, and "" for a gate that has passed.
	Reason, Message string
}

// Gates returns a release's gates, in the order of its spec.
func (v View) Gates(name string) []GateStatus {
	r := v.releases[name]
	if r == nil {
		return nil
	}
	var statuses []GateStatus
	for _, defined := range v.knownGates(r) {
		statuses = append(statuses, v.gateStatus(r, defined))
	}
	return statuses
}

// knownGates returns the release's gates. If an old CRD hides the jobs, it takes them from the gates annotation, so
// that applying that CRD does not open every gate.
func (v View) knownGates(r *release) []gateEntry {
	if len(r.gates.defined) > 0 || v.jobsHidden(r) == "" {
		return r.gates.defined
	}
	return slices.DeleteFunc(slices.Clone(r.gates.entries), func(entry gateEntry) bool { return !entry.current() })
}

func (v View) gateStatus(r *release, defined gateEntry) GateStatus {
	entry, b := v.follow(r, defined)
	status := GateStatus{Job: entry.Job, Gate: entry.Gate, Phase: v1alpha1.PhaseWaiting}
	subject := fmt.Sprintf("the %s job %s", entry.Gate, entry.Job)
	if b != nil {
		status.Phase, status.Batch = b.Phase(), b.Name
		subject += " (ReleaseBatch " + b.Name + ")"
	}
	pending := func(detail string) GateStatus {
		status.Reason, status.Message = v1alpha1.ReasonGatePending, message.WithDetail("waiting for "+subject, detail)
		return status
	}
	failed := func(detail string) GateStatus {
		status.Phase, status.Reason = v1alpha1.PhaseFailed, v1alpha1.ReasonGateFailed
		status.Message = fmt.Sprintf(
			"%s failed: %s; to run it again, change the job or annotate the release %s with a new value",
			subject, detail, v1alpha1.AnnotationRetryGates)
		return status
	}
	switch {
	case entry.Outcome == v1alpha1.PhaseSucceeded:
		status.Phase = entry.Outcome
		return status
	case entry.Outcome != "":
		return failed(entry.Message)
	case v.gatesUnavailable(r) != "":
		return pending(v.gatesUnavailable(r))
	case b != nil:
		return pending(b.Progress())
	case entry.Batch != "":
		return failed("its ReleaseBatch is gone and its outcome is not known")
	}
	return pending(v.gateFailures[r.Name])
}

// jobsHidden returns why the release's jobs cannot be seen, or "". A write under an old CRD prunes them for good. That
// differs from a user removing them in that the generation stays the same.
func (f *facts) jobsHidden(r *release) string {
	switch {
	case f.oldSchema:
		return "an older Release CRD is installed, which hides jobs; apply the output of `release-operator crds`"
	case len(r.Spec.Jobs) == 0 && r.Generation == r.gates.generation &&
		slices.ContainsFunc(r.gates.entries, gateEntry.current):
		return "an older Release CRD has pruned the release's jobs; apply the Release again"
	}
	return ""
}

// gatesUnavailable returns why no gate can be run, or "".
func (f *facts) gatesUnavailable(r *release) string {
	switch hidden := f.jobsHidden(r); {
	case hidden != "":
		return hidden
	case f.batchesMissing:
		return "the ReleaseBatch CRD is not installed; apply the output of `release-operator crds`"
	case f.doubts[SourceBatches] != "":
		return "cannot read " + SourceBatches + ": " + f.doubts[SourceBatches]
	}
	return ""
}

// gateProblem says why the release has not passed a gate: GatePending or GateFailed.
func (v View) gateProblem(r *release, gate v1alpha1.Gate) message.Problem {
	var pending message.Problem
	for _, defined := range v.knownGates(r) {
		if defined.Gate != gate {
			continue
		}
		status := v.gateStatus(r, defined)
		if status.Reason == v1alpha1.ReasonGateFailed {
			return message.New(status.Reason, status.Message)
		}
		pending = cmp.Or(pending, message.New(status.Reason, status.Message))
	}
	return pending
}

// gateDue reports whether it is time to run the release's gates of that type.
func (v View) gateDue(r *release, gate v1alpha1.Gate) bool {
	if !v.runsComponents(r) || v.doubts[SourceReleases] != "" {
		return false
	}
	if gate == v1alpha1.GatePreDeploy {
		return true
	}
	if v.gateProblem(r, v1alpha1.GatePreDeploy).Exists() {
		return false
	}
	components := v.ComponentStatuses(r.Name)
	return countReady(components) == len(components)
}

// GateFailure returns the cause that was last passed to SetGateFailure.
func (f *facts) GateFailure(release string) string { return f.gateFailures[release] }

// SetGateFailure records why a batch for one of a release's gates could not be made, or with "" that none failed.
func (f *Fleet) SetGateFailure(release, cause string) Touched {
	setOrDelete(f.gateFailures, release, cause)
	return nil // The caller is about to write the release's status.
}
