package manifest

import (
	"maps"
	"regexp"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/release-operator/release-operator/internal/kube/crds"
)

// schema is the part of OpenAPI that the Release CRD uses. The API server's own
// validator knows no lines, and no YAML: it cannot say that 1.30 wants quotes.
type schema struct {
	Type                 string                     `yaml:"type"`
	Format               string                     `yaml:"format"`
	Properties           map[string]*schema         `yaml:"properties"`
	AdditionalProperties *schema                    `yaml:"additionalProperties"`
	Required             []string                   `yaml:"required"`
	Items                *schema                    `yaml:"items"`
	Default              yaml.Node                  `yaml:"default"`
	Enum                 []string                   `yaml:"enum"`
	Pattern              *regexp.Regexp             `yaml:"pattern"`
	MinLength            int                        `yaml:"minLength"`
	MaxLength            int                        `yaml:"maxLength"`
	MinItems             int                        `yaml:"minItems"`
	MaxItems             int                        `yaml:"maxItems"`
	MaxProperties        int                        `yaml:"maxProperties"`
	Minimum              *int64                     `yaml:"minimum"`
	Maximum              *int64                     `yaml:"maximum"`
	ListMapKeys          []string                   `yaml:"x-kubernetes-list-map-keys"`
	AnyFields            bool                       `yaml:"x-kubernetes-preserve-unknown-fields"`
	IntOrString          bool                       `yaml:"x-kubernetes-int-or-string"`
	Rules                []struct{ Message string } `yaml:"x-kubernetes-validations"`

	// ignored fields may hold anything, and are left out.
	ignored bool
}

var releaseSchema = sync.OnceValue(func() *schema {
	var crd struct {
		Spec struct {
			Versions []struct {
				Schema struct {
					Root *schema `yaml:"openAPIV3Schema"`
				}
			}
		}
	}
	if err := yaml.Unmarshal(crds.Release(), &crd); err != nil {
		panic("the embedded Release CRD is broken: " + err.Error())
	}
	root := crd.Spec.Versions[0].Schema.Root
	maps.Copy(root.Properties, map[string]*schema{"metadata": metadataSchema(), "status": {ignored: true}})
	return root
})

// metadataSchema spells out what a CRD leaves to the API server. What the server sets is ignored, as on a create.
func metadataSchema() *schema {
	texts := &schema{Type: "object", AdditionalProperties: &schema{Type: "string"}}
	metadata := &schema{Type: "object", Required: []string{"name"}, Properties: map[string]*schema{
		"name": {Type: "string", MinLength: 1}, "labels": texts, "annotations": texts,
	}}
	for _, key := range []string{
		"namespace", "generateName", "selfLink", "uid", "resourceVersion", "generation", "creationTimestamp",
		"deletionTimestamp", "deletionGracePeriodSeconds", "ownerReferences", "finalizers", "managedFields",
	} {
		metadata.Properties[key] = &schema{ignored: true}
	}
	return metadata
}
