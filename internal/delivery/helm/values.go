package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/giantswarm/microerror"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/manifest"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/yamlsize"
)

const kindSecret = "Secret"

// mergedValues is the outcome of reading a component's valuesFrom. It never leaves memory, because even a digest would
// let a short password be guessed.
type mergedValues struct {
	// from identifies the spec and the versions of the objects that were read. It is "" if those are not known.
	from   string
	json   []byte
	digest string
	// invalid says what is wrong with an object, if its message is set. Only a missing one has a reason of its own.
	invalid component.Error
}

// valuesObjects returns the objects that a spec takes values from. As shared objects, only their metadata is watched.
func valuesObjects(namespace string, spec component.Spec) (named []manifest.Object) {
	for _, reference := range spec.ValuesReferences() {
		id := manifest.ID{GroupKind: schema.GroupKind{Kind: reference.Kind}, Namespace: namespace, Name: reference.Name}
		named = append(named, manifest.Object{ID: id, Version: "v1", Shared: true})
	}
	return named
}

// valuesOf returns the component's values. It makes no request unless one of their objects has changed since known.
func (b *Backend) valuesOf(ctx context.Context, desired component.Desired, known mergedValues) (mergedValues, error) {
	if desired.Spec.ValuesFrom == "" {
		return mergedValues{json: desired.Values}, nil
	}
	from := b.valuesVersions(desired.Spec)
	if from != "" && from == known.from {
		return known, nil
	}
	var documents []ValuesDocument
	for _, reference := range desired.Spec.ValuesReferences() {
		data, err := b.config.ReadData(ctx, reference.Kind, reference.Name)
		if err != nil && !apierrors.IsNotFound(err) {
			return mergedValues{}, fmt.Errorf("reading values from %s %s: %w", reference.Kind, reference.Name, err)
		}
		documents = append(documents, ValuesDocument{ValuesReference: reference, Exists: err == nil, Data: data})
	}
	merged, err := mergeValues(b.ownNamespace, documents, desired.Values)
	merged.from = from
	return merged, err
}

func (b *Backend) valuesVersions(spec component.Spec) string {
	versions := []string{spec.Digest()}
	for _, object := range valuesObjects(b.ownNamespace, spec) {
		switch live, err := b.inputs.Lookup(object); {
		case err != nil:
			return ""
		case live != nil:
			versions = append(versions, object.String(), string(live.UID), live.ResourceVersion)
		}
	}
	return strings.Join(versions, " ")
}

// ValuesDocument is an entry of valuesFrom, with the object that it names.
type ValuesDocument struct {
	v1alpha1.ValuesReference
	Exists bool
	Data   map[string][]byte
}

// MergeValues merges the documents into JSON. Its error quotes none of them.
func MergeValues(namespace string, documents []ValuesDocument) ([]byte, error) {
	merged, err := mergeValues(namespace, documents, nil)
	if merged.invalid.Message != "" {
		return nil, merged.invalid
	}
	return merged.json, err
}

// mergeValues merges the documents and then the inline values, as the helm command merges files.
func mergeValues(namespace string, documents []ValuesDocument, inline []byte) (mergedValues, error) {
	merged, _ := loader.LoadValues(bytes.NewReader(nil)) // Nothing is always valid.
	for _, document := range documents {
		object := document.Kind + " " + namespace + "/" + document.Name
		text, found := document.Data[document.Key]
		if err := yamlsize.CheckValues(text, document.Key, object); err != nil {
			return invalidValues("", err.Error()), nil //nolint:nilerr // The component reports it.
		}
		values, err := loader.LoadValues(bytes.NewReader(text))
		switch {
		case !document.Exists && !document.Optional:
			return invalidValues(v1alpha1.ReasonValuesNotFound, object+" does not exist"), nil
		case !found && !document.Optional:
			return invalidValues(v1alpha1.ReasonValuesNotFound, object+" has no key "+document.Key), nil
		case err != nil: // The parser's error may quote the text.
			return invalidValues("", "the key "+document.Key+" of "+object+" does not hold a YAML map"), nil
		}
		merged = loader.MergeMaps(merged, values)
	}
	values, err := loader.LoadValues(bytes.NewReader(inline))
	if err != nil {
		return invalidValues("", "values must be a map"), nil
	}
	encoded, err := json.Marshal(loader.MergeMaps(merged, values))
	return mergedValues{json: encoded, digest: component.ValuesDigest(encoded)}, microerror.Mask(err)
}

func invalidValues(reason, text string) mergedValues {
	return mergedValues{invalid: component.Error{Reason: reason, Message: text}}
}
