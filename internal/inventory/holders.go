package inventory

import (
	"encoding/json"
	"unique"

	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
)

// holder is the little that is kept of a cluster or a pod, as there may be ten thousand of them.
type holder[T any] struct {
	ref             plan.Ref
	resourceVersion string
	facts           *T
}

func (h *holder[T]) GetNamespace() string       { return h.ref.Namespace }
func (h *holder[T]) GetName() string            { return h.ref.Name }
func (h *holder[T]) GetResourceVersion() string { return h.resourceVersion }

// holderJSON is the part of an object that can make it a holder.
type holderJSON struct {
	Metadata struct {
		Namespace       string            `json:"namespace"`
		Name            string            `json:"name"`
		ResourceVersion string            `json:"resourceVersion"`
		Labels          map[string]string `json:"labels"`
		Annotations     map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		// InfrastructureRef is raw, because it may have any type in a kind that the user configured.
		InfrastructureRef json.RawMessage `json:"infrastructureRef"`
	} `json:"spec"`
}

func (h holderJSON) infrastructureKind() string {
	var reference struct {
		Kind string `json:"kind"`
	}
	if json.Unmarshal(h.Spec.InfrastructureRef, &reference) != nil {
		return ""
	}
	return reference.Kind
}

func holderDecoder[T any](source, kind string, facts func(plan.Ref, holderJSON) *T) watch.Decoder[*holder[T]] {
	return func(raw []byte) (*holder[T], error) {
		var read holderJSON
		if err := json.Unmarshal(raw, &read); err != nil {
			return nil, microerror.Mask(err)
		}
		ref := plan.Ref{Source: source, Kind: kind, Namespace: read.Metadata.Namespace, Name: read.Metadata.Name}
		return &holder[T]{ref, read.Metadata.ResourceVersion, facts(ref, read)}, nil
	}
}

func clusterFeed(source Source) feed[*holder[plan.Cluster]] {
	return feed[*holder[plan.Cluster]]{
		name:  source.name(),
		query: source.query(),
		decode: holderDecoder(source.name(), source.Kind, func(ref plan.Ref, read holderJSON) *plan.Cluster {
			return plan.NewCluster(plan.ClusterObject{
				Ref: ref, Labels: interned(read.Metadata.Labels), Annotations: read.Metadata.Annotations,
				ReleaseLabel: source.Label, InfrastructureKind: read.infrastructureKind(),
			})
		}),
		put:  func(fleet *plan.Fleet, h *holder[plan.Cluster]) plan.Touched { return fleet.PutCluster(h.facts) },
		drop: func(fleet *plan.Fleet, h *holder[plan.Cluster]) plan.Touched { return fleet.DropCluster(h.ref) },
	}
}

// interned copies the labels with interned keys, which saves memory as every cluster has the same keys.
func interned(labels map[string]string) map[string]string {
	shared := make(map[string]string, len(labels))
	for key, value := range labels {
		shared[unique.Make(key).Value()] = value
	}
	return shared
}

func podFeed() feed[*holder[plan.Pod]] {
	query := watch.Query{Version: "v1", Kind: "Pod", Resource: "pods", BuiltIn: true, MetadataOnly: true}
	query.Selector = plan.SelectorDrainingPods
	return feed[*holder[plan.Pod]]{
		name:  query.String(),
		query: query,
		decode: holderDecoder(query.String(), query.Kind, func(ref plan.Ref, read holderJSON) *plan.Pod {
			return plan.NewPod(ref, read.Metadata.Labels, read.Metadata.Annotations)
		}),
		put:  func(fleet *plan.Fleet, h *holder[plan.Pod]) plan.Touched { return fleet.PutPod(h.facts) },
		drop: func(fleet *plan.Fleet, h *holder[plan.Pod]) plan.Touched { return fleet.DropPod(h.ref) },
	}
}
