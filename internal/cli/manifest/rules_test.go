package manifest

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/release-operator/release-operator/internal/kube/crds"
)

// A keyword or a rule that is added to the CRD must not pass lint unchecked.
func TestEveryConstraintOfTheCRDIsChecked(t *testing.T) {
	known := []string{"description", "nullable", "x-kubernetes-list-type"}
	for field := range reflect.TypeFor[schema]().Fields() {
		known = append(known, field.Tag.Get("yaml"))
	}
	var messages []string
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		for _, f := range fields(node) {
			switch key := f.key.Value; {
			case !slices.Contains(known, key), key == "x-kubernetes-list-type" && f.value.Value == "set":
				t.Errorf("line %d of the CRD: %s is not checked", f.key.Line, key)
			case key == "items", key == "additionalProperties":
				visit(f.value)
			case key == "properties":
				for _, property := range fields(f.value) {
					visit(property.value)
				}
			}
		}
		for _, rule := range listed(node, "x-kubernetes-validations") {
			messages = append(messages, textOf(rule, "message"))
		}
	}
	documents, problem := parse("crd", crds.Release())
	if problem != nil {
		t.Fatal(problem)
	}
	version := listed(child(documents[0], "spec"), "versions")[0]
	visit(child(child(child(child(version, "schema"), "openAPIV3Schema"), "properties"), "spec"))

	slices.Sort(messages)
	if want := slices.Sorted(maps.Keys(celRules)); !slices.Equal(slices.Compact(messages), want) {
		t.Errorf("the CRD has the rules %q, and celRules has %q", messages, want)
	}
}
