package flux

import (
	"fmt"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
)

type valuesReference struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	ValuesKey string `json:"valuesKey"`
	Optional  bool   `json:"optional,omitempty"`
}

func valuesFrom(options component.Options) (references []valuesReference) {
	for _, each := range options.ValuesReferences() {
		references = append(references, valuesReference{each.Kind, each.Name, each.Key, each.Optional})
	}
	return references
}

func setsValues(spec component.Spec) bool {
	return spec.Values != "" || spec.ValuesFrom != ""
}

// keepsOwnValues reports whether an adopted component still has the values that it came with. It keeps them until a
// release sets some.
func keepsOwnValues(observed component.Observed) bool {
	observed.Spec.Values = ""
	return observed.Adopted && !setsValues(observed.Spec) && observed.Applied == observed.Spec.Digest()
}

// valuesProblem matches helm-controller's message about a reference. Only its last group can quote the content.
var valuesProblem = regexp.MustCompile(
	`(?s)^could not resolve (?:optional )?(\w+) chart values reference '([^']+)' with key '([^']+)': (.*)`)

var objectNotFound = regexp.MustCompile(`^(\w+ "[^"]+"|resource) not found$`)

// valuelessReasons are those of the Ready condition whose message Flux writes without regard to the values.
var valuelessReasons = []string{
	"Progressing", "SourceNotReady", "ArtifactFailed", "DependencyNotReady", "HealthCheckCanceled",
}

// explain returns the reason and message to report for a Ready condition. Helm and the API server quote values in many
// forms, and we do not read them, so with valuesFrom any message that could hold one is left out.
func explain(release *releaseObject, ready *metav1.Condition) (reason, message string) {
	var observed component.Observed
	observed.ReadAnnotations(release.Annotations)
	if observed.Spec.ValuesFrom == "" || slices.Contains(valuelessReasons, ready.Reason) {
		return "", ready.Message
	}
	withheld := fmt.Sprintf("Flux's message may quote valuesFrom; read it with: kubectl -n %s describe helmrelease %s",
		release.Namespace, release.Name)
	problem := valuesProblem.FindStringSubmatch(ready.Message)
	if ready.Reason != "ValuesError" || problem == nil {
		return "", withheld
	}
	source, key, cause := problem[1]+" "+problem[2], problem[3], problem[4]
	switch {
	case objectNotFound.MatchString(cause):
		return v1alpha1.ReasonValuesNotFound, source + " does not exist"
	case cause == "key not found":
		return v1alpha1.ReasonValuesNotFound, source + " has no key " + key
	}
	return "", "key " + key + " of " + source + " does not hold valid values; " + withheld
}
