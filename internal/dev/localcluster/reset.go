package localcluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Deleting more objects than this takes longer than starting a new cluster.
const mostObjectsToDelete = 400

// resetTimeout ends the client's retries on a kind that cannot be listed, such as one whose conversion webhook is down.
const resetTimeout = 30 * time.Second

var (
	crdKind       = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}
	namespaceKind = corev1.SchemeGroupVersion.WithKind("Namespace")
)

// Reset makes a used cluster like one that has just started with those options, in a fraction of the time. Only edits
// of the API server's own objects, and of a CRD's metadata, stay. After an error, the cluster is only good for Stop.
func (c *Cluster) Reset(ctx context.Context, options Options) (err error) {
	before := c.apiServerArgs()
	if c.options = options; !slices.Equal(before, c.apiServerArgs()) {
		return errors.New("these options need an API server with other flags")
	}
	ctx, cancel := context.WithTimeout(ctx, resetTimeout)
	defer cancel()
	if c.controllerManager != nil {
		c.controllerManager.Kill()
	}
	for _, step := range []func(context.Context) error{c.deleteObjects, c.replaceCRDs, c.startControllerManager} {
		if err := step(ctx); err != nil {
			return microerror.Mask(err)
		}
	}
	c.Client, err = c.admin.Client() // The old one remembers the kinds that were served.
	return microerror.Mask(err)
}

// deleteObjects deletes everything but the CRDs and the API server's own objects.
func (c *Cluster) deleteObjects(ctx context.Context) error {
	kinds, err := c.deletableKinds()
	if err != nil {
		return microerror.Mask(err)
	}
	var objects []metav1.PartialObjectMetadata
	for _, kind := range kinds {
		listed, err := c.listMetadata(ctx, kind)
		if err != nil {
			return microerror.Mask(err)
		}
		objects = append(objects, slices.DeleteFunc(listed, belongsToAPIServer)...)
	}
	if len(objects) > mostObjectsToDelete {
		return fmt.Errorf("the cluster has %d objects", len(objects))
	}
	for _, object := range objects {
		if err := c.forceDelete(ctx, &object); client.IgnoreNotFound(err) != nil {
			return microerror.Mask(err)
		}
	}
	return nil
}

// deletableKinds leaves out CRDs, and the second API for events. Namespaces come last, since nothing can be patched in
// one that is gone.
func (c *Cluster) deletableKinds() (kinds []schema.GroupVersionKind, err error) {
	server, err := discovery.NewDiscoveryClientForConfig(c.Config())
	if err != nil {
		return nil, microerror.Mask(err)
	}
	groups, err := server.ServerPreferredResources()
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, groups) {
		for _, resource := range group.APIResources {
			kind := schema.FromAPIVersionAndKind(group.GroupVersion, resource.Kind)
			if kind != crdKind && kind != namespaceKind && kind.Group != eventsv1.GroupName {
				kinds = append(kinds, kind)
			}
		}
	}
	return append(kinds, namespaceKind), microerror.Mask(err)
}

func (c *Cluster) listMetadata(ctx context.Context, kind schema.GroupVersionKind) ([]metav1.PartialObjectMetadata, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind)
	err := c.Client.List(ctx, list)
	return list.Items, microerror.Mask(err)
}

func belongsToAPIServer(object metav1.PartialObjectMetadata) bool {
	return slices.ContainsFunc(object.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == "kube-apiserver"
	})
}

// forceDelete deletes an object at once, whatever finalizers it has.
func (c *Cluster) forceDelete(ctx context.Context, object *metav1.PartialObjectMetadata) error {
	kind := object.GroupVersionKind()
	if len(object.Finalizers) > 0 {
		patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))
		if err := c.Client.Patch(ctx, object, patch); err != nil {
			return microerror.Mask(err)
		}
	}
	err := c.Client.Delete(ctx, object, client.GracePeriodSeconds(0), client.PropagationPolicy(metav1.DeletePropagationBackground))
	if err != nil || kind != namespaceKind {
		return microerror.Mask(err)
	}
	// A namespace has one more finalizer, in its spec.
	namespace := &corev1.Namespace{}
	if err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), namespace); err != nil {
		return microerror.Mask(err)
	}
	namespace.Spec.Finalizers = nil
	return microerror.Mask(c.Client.SubResource("finalize").Update(ctx, namespace))
}

// replaceCRDs leaves the cluster with the CRDs of its options. It keeps those that are unchanged, since a large one
// takes long to install.
func (c *Cluster) replaceCRDs(ctx context.Context) error {
	missing, err := decodeCRDs(c.options.CRDs)
	if err != nil {
		return microerror.Mask(err)
	}
	installed, err := c.listMetadata(ctx, crdKind)
	if err != nil {
		return microerror.Mask(err)
	}
	for _, live := range installed {
		untouched := live.Generation == 1 && live.DeletionTimestamp == nil
		i := slices.IndexFunc(missing, func(wanted *crd) bool {
			return untouched && live.Annotations[annotationDigest] == wanted.Annotations[annotationDigest]
		})
		if i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else if err := c.RemoveCRD(ctx, live.Name); err != nil {
			return microerror.Mask(err)
		}
	}
	return c.install(ctx, missing)
}
