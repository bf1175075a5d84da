package plan

import (
	"fmt"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/hash"
	"github.com/release-operator/release-operator/internal/plan/message"
)

const gateRunName = "gate"

// gateAttempt is one time that one definition of a job is run as a gate.
type gateAttempt struct {
	// Definition is a digest of the release's name and the whole job.
	Definition string `json:"definition"`
	// Number starts at 1, and grows only when a user asks for a retry.
	Number int `json:"attempt"`
}

func (a gateAttempt) String() string { return fmt.Sprintf("%s/%d", a.Definition, a.Number) }

func (a gateAttempt) batchName(release, job string) string {
	suffix := "-" + hash.Digest(a.String())[:8]
	if name := release + "-" + job + suffix; len(name) <= validation.LabelValueMaxLength &&
		len(validation.IsDNS1123Subdomain(name)) == 0 {
		return name
	}
	return hash.Name(validation.LabelValueMaxLength-len(suffix), release, job) + suffix
}

// IsGate reports whether the batch is a gate's.
func IsGate(object *v1alpha1.ReleaseBatch) bool { return readGateAttempt(object).Number > 0 }

// readGateAttempt returns the attempt that a batch runs. It returns zero unless the batch is exactly as the operator
// creates one for a gate, so a user's copy does not count.
func readGateAttempt(object *v1alpha1.ReleaseBatch) gateAttempt {
	definition, number, _ := strings.Cut(object.Annotations[v1alpha1.AnnotationGateAttempt], "/")
	attempt := gateAttempt{Definition: definition}
	attempt.Number, _ = strconv.Atoi(number)
	runs := object.Spec.Runs
	if attempt.Number < 1 || len(runs) != 1 || len(runs[0].Args)+len(runs[0].Env) > 0 ||
		object.Name != attempt.batchName(object.Spec.Release, object.Spec.Job) {
		return gateAttempt{}
	}
	return attempt
}

// GateBatches returns the batches to create for a release's gates. A new batch runs nothing until the gates annotation
// names it. It has no owner reference, so it survives a Release that is recreated.
func (v View) GateBatches(name string) []*v1alpha1.ReleaseBatch {
	r := v.releases[name]
	if r == nil || v.gatesUnavailable(r) != "" {
		return nil
	}
	var batches []*v1alpha1.ReleaseBatch
	for _, defined := range r.gates.defined {
		entry, b := v.follow(r, defined)
		if b != nil || entry.Batch != "" || !v.gateDue(r, entry.Gate) {
			continue
		}
		batches = append(batches, &v1alpha1.ReleaseBatch{
			TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "ReleaseBatch"},
			ObjectMeta: metav1.ObjectMeta{
				Name: entry.batchName(name, entry.Job),
				Labels: map[string]string{
					v1alpha1.LabelManagedBy: v1alpha1.Manager, v1alpha1.LabelGate: string(entry.Gate),
					v1alpha1.LabelRelease: hash.LabelValue(name), v1alpha1.LabelJob: hash.LabelValue(entry.Job),
				},
				Annotations: map[string]string{v1alpha1.AnnotationGateAttempt: entry.String()},
			},
			Spec: v1alpha1.ReleaseBatchSpec{Release: name, Job: entry.Job, Runs: []v1alpha1.Run{{Name: gateRunName}}},
		})
	}
	return batches
}

// gateBlocker says why a gate's batch may not start its run.
func (v View) gateBlocker(r *release, b *storedBatch) message.Problem {
	switch entry := r.gates.stored(b.attempt.Definition); {
	case !r.gates.defines(b.attempt.Definition):
		return message.New(v1alpha1.ReasonJobNotFound, "the release no longer has this definition of the job")
	case v.standing(r) != Live:
		return message.New(v1alpha1.ReasonGatePending, "the release is "+string(v.standing(r)))
	case entry.Batch != b.ID || entry.Outcome != "":
		return message.New(v1alpha1.ReasonGatePending, "the release has not let the gate start")
	}
	return message.Problem{}
}
