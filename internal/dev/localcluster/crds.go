package localcluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/giantswarm/microerror"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type crd = apiextensionsv1.CustomResourceDefinition

// annotationDigest identifies the definition from which a CRD was created.
const annotationDigest = "localcluster/digest"

// InstallCRDs creates or replaces the CRDs in those YAML streams, and waits until discovery lists them.
func (c *Cluster) InstallCRDs(ctx context.Context, streams ...[]byte) error {
	definitions, err := decodeCRDs(streams)
	if err != nil {
		return microerror.Mask(err)
	}
	return c.install(ctx, definitions)
}

func (c *Cluster) install(ctx context.Context, definitions []*crd) error {
	for _, definition := range definitions {
		if err := createOrReplace(ctx, c.Client, definition.DeepCopy()); err != nil {
			return fmt.Errorf("installing CRD %s: %w", definition.Name, err)
		}
	}
	for _, definition := range definitions {
		served := sets.New[string]()
		for _, version := range definition.Spec.Versions {
			if version.Served {
				served.Insert(version.Name)
			}
		}
		if err := c.waitUntilServed(ctx, definition.Name, served); err != nil {
			return microerror.Mask(err)
		}
	}
	return nil
}

func createOrReplace(ctx context.Context, admin client.Client, definition *crd) error {
	spec := *definition.Spec.DeepCopy()
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		_, err := controllerutil.CreateOrUpdate(ctx, admin, definition, func() error {
			definition.Spec = spec
			return nil
		})
		return err
	})
}

// RemoveCRD deletes a CRD, such as "apps.application.giantswarm.io", with its objects, and waits until it is gone.
func (c *Cluster) RemoveCRD(ctx context.Context, name string) error {
	err := Await(ctx, pollInterval, startTimeout, func(ctx context.Context) (string, error) {
		err := c.Client.Delete(ctx, &crd{ObjectMeta: metav1.ObjectMeta{Name: name}})
		if apierrors.IsNotFound(err) {
			return "", nil
		}
		return "CRD " + name + " is not gone", err
	})
	if err != nil {
		return microerror.Mask(err)
	}
	return c.waitUntilServed(ctx, name, nil)
}

func decodeCRDs(streams [][]byte) ([]*crd, error) {
	var definitions []*crd
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(bytes.Join(streams, []byte("\n---\n"))))
	for {
		definition := &crd{}
		switch err := decoder.Decode(definition); {
		case errors.Is(err, io.EOF):
			return definitions, nil
		case err != nil:
			return nil, fmt.Errorf("reading a CRD: %w", err)
		case definition.Kind == "CustomResourceDefinition":
			// No conversion webhook runs here.
			definition.Spec.Conversion = nil
			encoded, _ := json.Marshal(definition) // It has just been decoded from JSON.
			metav1.SetMetaDataAnnotation(&definition.ObjectMeta, annotationDigest, fmt.Sprintf("%x", sha256.Sum256(encoded)))
			definitions = append(definitions, definition)
		case definition.Kind != "":
			return nil, fmt.Errorf("%s %q is not a CRD", definition.Kind, definition.Name)
		}
	}
}

// waitUntilServed waits until discovery lists the CRD's resource in exactly those versions.
func (c *Cluster) waitUntilServed(ctx context.Context, name string, want sets.Set[string]) error {
	server, err := discovery.NewDiscoveryClientForConfig(c.Config())
	if err != nil {
		return microerror.Mask(err)
	}
	return Await(ctx, pollInterval, startTimeout, func(context.Context) (string, error) {
		_, lists, discoveryErr := server.ServerGroupsAndResources()
		resources, err := discovery.GroupVersionResources(lists)
		served := sets.New[string]()
		for resource := range resources {
			if resource.GroupResource().String() == name {
				served.Insert(resource.Version)
			}
		}
		if discoveryErr != nil || !served.Equal(want) {
			return fmt.Sprintf("%s is not served in exactly the versions %v", name, sets.List(want)), err
		}
		return "", err
	})
}
