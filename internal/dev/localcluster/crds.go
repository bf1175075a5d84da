package localcluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/giantswarm/microerror"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/util/retry"
)

type crd = apiextensionsv1.CustomResourceDefinition

// InstallCRDs creates or replaces the CRDs in those YAML streams, and waits until discovery lists them.
func (c *Cluster) InstallCRDs(ctx context.Context, streams ...[]byte) error {
	definitions, err := decodeCRDs(streams)
	if err != nil {
		return microerror.Mask(err)
	}
	client, err := crdclient.NewForConfig(c.Config())
	if err != nil {
		return microerror.Mask(err)
	}
	for _, definition := range definitions {
		if err := createOrReplace(ctx, client.CustomResourceDefinitions(), definition); err != nil {
			return fmt.Errorf("installing CRD %s: %w", definition.Name, err)
		}
	}
	for _, definition := range definitions {
		if err := c.waitUntilServed(ctx, definition.Name, servedVersions(definition)); err != nil {
			return microerror.Mask(err)
		}
	}
	return nil
}

// InstallCRDFiles is InstallCRDs for files.
func (c *Cluster) InstallCRDFiles(ctx context.Context, paths ...string) error {
	streams := make([][]byte, len(paths))
	for i, path := range paths {
		var err error
		if streams[i], err = os.ReadFile(path); err != nil {
			return microerror.Mask(err)
		}
	}
	return c.InstallCRDs(ctx, streams...)
}

// RemoveCRD deletes a CRD, such as "apps.application.giantswarm.io", with its objects, and waits until it is gone.
func (c *Cluster) RemoveCRD(ctx context.Context, name string) error {
	client, err := crdclient.NewForConfig(c.Config())
	if err != nil {
		return microerror.Mask(err)
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, startTimeout, true, func(ctx context.Context) (bool, error) {
		err := client.CustomResourceDefinitions().Delete(ctx, name, metav1.DeleteOptions{})
		if apierrors.IsNotFound(err) {
			return true, nil
		}
		return false, err
	})
	if err != nil {
		return fmt.Errorf("removing CRD %s: %w", name, err)
	}
	return c.waitUntilServed(ctx, name, nil)
}

func decodeCRDs(streams [][]byte) ([]*crd, error) {
	var definitions []*crd
	for _, stream := range streams {
		decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(stream))
		for {
			definition := &crd{}
			if err := decoder.Decode(definition); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("reading a CRD: %w", err)
			}
			if definition.Kind == "" {
				continue
			}
			if definition.Kind != "CustomResourceDefinition" {
				return nil, fmt.Errorf("%s %q is not a CRD", definition.Kind, definition.Name)
			}
			// No conversion webhook runs here.
			definition.Spec.Conversion = nil
			definitions = append(definitions, definition)
		}
	}
	return definitions, nil
}

func createOrReplace(ctx context.Context, client crdclient.CustomResourceDefinitionInterface, definition *crd) error {
	_, err := client.Create(ctx, definition, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		current, err := client.Get(ctx, definition.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		current.Spec = definition.Spec
		_, err = client.Update(ctx, current, metav1.UpdateOptions{})
		return err
	})
}

func servedVersions(definition *crd) []string {
	var versions []string
	for _, version := range definition.Spec.Versions {
		if version.Served {
			versions = append(versions, version.Name)
		}
	}
	return slices.Sorted(slices.Values(versions))
}

// waitUntilServed waits until discovery lists the CRD's resource in exactly those sorted versions.
func (c *Cluster) waitUntilServed(ctx context.Context, name string, want []string) error {
	client, err := discovery.NewDiscoveryClientForConfig(c.Config())
	if err != nil {
		return microerror.Mask(err)
	}
	resource := schema.ParseGroupResource(name)
	err = wait.PollUntilContextTimeout(ctx, pollInterval, startTimeout, true, func(context.Context) (bool, error) {
		_, lists, err := client.ServerGroupsAndResources()
		return err == nil && slices.Equal(discoveredVersions(lists, resource), want), nil
	})
	if err != nil {
		return fmt.Errorf("waiting until %s is served in versions %v: %w", name, want, err)
	}
	return nil
}

func discoveredVersions(lists []*metav1.APIResourceList, resource schema.GroupResource) []string {
	var versions []string
	for _, list := range lists {
		groupVersion, err := schema.ParseGroupVersion(list.GroupVersion)
		listed := slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == resource.Resource })
		if err == nil && groupVersion.Group == resource.Group && listed {
			versions = append(versions, groupVersion.Version)
		}
	}
	return slices.Sorted(slices.Values(versions))
}
