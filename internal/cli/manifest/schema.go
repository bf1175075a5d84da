package manifest

import (
	"cmp"
	"maps"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/internal/kube/crds"
)

type schemaProps = apiextensionsv1.JSONSchemaProps

// anything is the schema of the contents of a free-form field.
var anything = &schema{Structural: &structural.Structural{}}

// schema holds the API server's validators for one level of an OpenAPI schema. Validating level by level ties
// each error to a YAML node, and is faster than validating a whole object, which builds validators for every field.
type schema struct {
	*structural.Structural
	properties                  map[string]*schema
	items, additionalProperties *schema
	validator                   *validate.SchemaValidator
	defaults                    *structural.Structural
	rules                       func() celRules
	// valid caches the values that have passed, by the contents of their nodes.
	valid sync.Map
}

var (
	releaseSchema = sync.OnceValue(func() *schema { return schemaOf(crds.Release()) })
	rolloutSchema = sync.OnceValue(func() *schema { return schemaOf(crds.ReleaseRollout()) })
)

func schemaOf(definition []byte) *schema {
	var crd apiextensionsv1.CustomResourceDefinition
	runtime.Must(yaml.Unmarshal(definition, &crd))
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	root.Properties["metadata"], root.Properties["status"] = metadataSchema(), schemaProps{}
	return compile(*root)
}

// metadataSchema describes what a CRD leaves to the API server. What the server sets is ignored, as on a create.
func metadataSchema() schemaProps {
	text := &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: &schemaProps{Type: "string"}}
	texts := schemaProps{Type: "object", AdditionalProperties: text}
	return schemaProps{Type: "object", Required: []string{"name"}, Properties: map[string]schemaProps{
		"name": {Type: "string", MinLength: new(int64(1))}, "labels": texts, "annotations": texts,
		"namespace": {}, "generateName": {}, "selfLink": {}, "uid": {}, "resourceVersion": {}, "generation": {},
		"creationTimestamp": {}, "deletionTimestamp": {}, "deletionGracePeriodSeconds": {},
		"ownerReferences": {}, "finalizers": {}, "managedFields": {},
	}}
}

// compile builds the validators for a schema. It panics on an invalid one, since all are embedded in the binary.
func compile(props schemaProps) *schema {
	s := &schema{properties: map[string]*schema{}}
	for name, property := range props.Properties {
		s.properties[name] = compile(property)
	}
	if props.Items != nil {
		s.items = compile(*props.Items.Schema)
	}
	if props.AdditionalProperties != nil {
		s.additionalProperties = compile(*props.AdditionalProperties.Schema)
	}
	var level apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&props, &level, nil)
	runtime.Must(err)
	s.Structural, err = structural.NewStructural(&level)
	runtime.Must(err)
	level.Properties, level.Items, level.AdditionalProperties = nil, nil, nil
	_, openAPI, err := validation.NewSchemaValidator(&level) // Its own result rebuilds itself on every call.
	runtime.Must(err)
	s.validator = validate.NewSchemaValidator(openAPI, nil, "", strfmt.Default)
	s.defaults = trim(*s.Structural, func(name string) bool { return props.Properties[name].Default != nil })
	s.rules = sync.OnceValue(func() celRules { return compileRules(s.Structural) })
	return s
}

// trim returns a schema with only some properties of the object, or of the list's items. Defaulting and CEL copy
// every property's schema on each access, which would otherwise double lint's time.
func trim(s structural.Structural, keep func(name string) bool) *structural.Structural {
	if s.Items != nil {
		s.Items = trim(*s.Items, keep)
	}
	s.Properties = maps.Clone(s.Properties)
	maps.DeleteFunc(s.Properties, func(name string, _ structural.Structural) bool { return !keep(name) })
	return &s
}

// property returns the schema of a key's value, or nil if the key is unknown.
func (s *schema) property(key string) *schema {
	if s.XPreserveUnknownFields || s.Type != "object" {
		return cmp.Or(s.properties[key], anything)
	}
	return cmp.Or(s.properties[key], s.additionalProperties)
}

// ignored reports whether the schema is empty. Such a field may hold anything, and is left out of the result.
func (s *schema) ignored() bool { return s.Type == "" && !s.XIntOrString && !s.XPreserveUnknownFields }
