package manifest

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxObjectBytes is etcd's default limit for a request.
const maxObjectBytes = 1536 << 10

// decodeObject stores a document's valid fields in target, and returns all that the API server would refuse it for.
func decodeObject(file string, node *yaml.Node, kind string, s *schema, target metav1.Object) []Problem {
	checker := checker{file: file}
	size, err := leastSize(node), error(nil)
	if size <= maxObjectBytes { // Converting a larger one would take many times its size in memory.
		size, err = checker.decode(node, s, target)
	}
	switch {
	case size > maxObjectBytes:
		checker.addProblem(node, "", "is larger than the %d KiB that a cluster can store", maxObjectBytes>>10)
	case len(checker.problems) > 0:
	case err != nil:
		checker.addProblem(node, "", "is not a %s: %v", kind, err)
	case target.GetName() == "":
		checker.addProblem(node, "metadata.name", "is required")
	}
	if target.GetName() == "" {
		return checker.problems
	}
	root := field.NewPath("metadata")
	for _, err := range validation.ValidateObjectMetaAccessor(target, false, validation.NameIsDNSSubdomain, root) {
		at := Position{file, cmp.Or(lineOf(node, strings.Split(err.Field, ".")), node.Line)}
		checker.problems = append(checker.problems, Problem{Position: at, Message: err.Error(), schema: true})
	}
	return checker.problems
}
