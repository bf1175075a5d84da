package plan

import "github.com/release-operator/release-operator/api/v1alpha1"

// gateProblem says why the release has not passed a gate: GatePending or GateFailed.
func (v View) gateProblem(r *release, gate v1alpha1.Gate) Problem {
	for _, job := range r.Spec.Jobs {
		if job.Gate == gate {
			return Problem{v1alpha1.ReasonGatePending, "waiting for the " + string(gate) + " job " + job.Name}
		}
	}
	return Problem{}
}
