package drivers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
)

var errClusterGone = errors.New("the cluster no longer exists")

// cluster is of any kind, so its spec may have any shape.
type cluster struct {
	object
	Spec json.RawMessage `json:"spec"`
}

// readCluster reads the target of the drivers label and topology, which is the cluster's own object.
func (d *Drivers) readCluster(ctx context.Context, change move.Change) (target, error) {
	source, known := d.settings.SourceOf(change.Cluster)
	if !known {
		return target{}, fmt.Errorf("%s is of no known kind of cluster", change.Cluster)
	}
	cluster, err := d.findCluster(ctx, source, change.Cluster)
	if err != nil {
		return target{}, fmt.Errorf("reading %s: %w", change.Cluster, err)
	}
	found := cluster.targetAt(cluster.Labels[source.Label], "metadata", "labels", source.Label)
	found.ClusterVersion = cluster.ResourceVersion
	found.patch.Metadata.Labels = map[string]string{source.Label: change.Label}
	if change.Driver == move.Topology {
		var spec clusterstatus.Spec
		_ = json.Unmarshal(cluster.Spec, &spec) // A Cluster's has this shape.
		found.setTopology(spec, change)
	}
	return found, nil
}

// findCluster lists the cluster by its name. The operator may list every kind of cluster, and get none.
func (d *Drivers) findCluster(ctx context.Context, source inventory.Source, ref fleet.Ref) (*cluster, error) {
	resource, err := d.locate(ctx, source)
	if err != nil {
		return nil, err
	}
	type objectList struct {
		Items []*cluster `json:"items"`
	}
	list, err := kube.Read[objectList](ctx, d.client.Kube.Request(http.MethodGet, resource, ref.Namespace).
		Param("fieldSelector", fields.OneTermEqualSelector("metadata.name", ref.Name).String()))
	if apierrors.IsNotFound(err) { // The CRD has stopped serving that version.
		d.mu.Lock()
		delete(d.served, source)
		d.mu.Unlock()
	}
	if err != nil {
		return nil, err
	}
	if len(list.Items) == 0 {
		return nil, errClusterGone
	}
	list.Items[0].resource = resource
	return list.Items[0], nil
}

func (d *Drivers) locate(ctx context.Context, source inventory.Source) (schema.GroupVersionResource, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if resource, known := d.served[source]; known {
		return resource, nil
	}
	resource, err := d.client.Locate(ctx, source.Query())
	if err == nil {
		d.served[source] = resource
	}
	return resource, err
}

// topologyPatch is the part of a merge patch for a Cluster's spec.topology. JSON null removes a field.
type topologyPatch struct {
	Version  string `json:"version,omitempty"`
	ClassRef struct {
		Name      string          `json:"name"`
		Namespace json.RawMessage `json:"namespace"`
	} `json:"classRef,omitzero"`
	// Class and ClassNamespace name the class before v1beta2.
	Class          string          `json:"class,omitempty"`
	ClassNamespace json.RawMessage `json:"classNamespace,omitempty"`
	// Variables replaces the whole list.
	Variables json.RawMessage `json:"variables,omitempty"`
}

// setTopology adds the version, class and variables of a change to the patch for a Cluster with that spec.
func (t *target) setTopology(spec clusterstatus.Spec, change move.Change) {
	present, patch := spec.Topology, &t.patch.Spec.Topology
	if change.Kubernetes != "" {
		t.Kubernetes, patch.Version = present.Version, "v"+change.Kubernetes
	}
	if wanted := change.Topology.Class; wanted.Name != "" && wanted != spec.Class(t.object.Namespace) {
		namespace := json.RawMessage("null")
		if wanted.Namespace != t.object.Namespace {
			namespace, _ = json.Marshal(wanted.Namespace) // A string always encodes.
		}
		if t.LacksTopology = true; present.ClassRef.Name != "" {
			patch.ClassRef.Name, patch.ClassRef.Namespace = wanted.Name, namespace
		} else {
			patch.Class, patch.ClassNamespace = wanted.Name, namespace
		}
	}
	before := clusterstatus.SettingsOf(spec, nil).Variables()
	if after := change.Topology.Apply(before); !reflect.DeepEqual(before, after) {
		t.LacksTopology, patch.Variables = true, json.RawMessage("null") // v1beta2 refuses an empty list.
		if len(after) > 0 {
			patch.Variables, _ = json.Marshal(after) // They were read from JSON.
		}
	}
}
