package workload

import (
	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/giantswarm/microerror"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// summary is all that is kept of a workload.
type summary struct {
	workload        component.Workload
	resourceVersion string
	// helmRelease is the component.HelmKey of the workload's Helm release, or "" if it has none.
	helmRelease string
}

func (s *summary) GetNamespace() string       { return s.workload.Namespace }
func (s *summary) GetName() string            { return s.workload.Name }
func (s *summary) GetResourceVersion() string { return s.resourceVersion }

func (s *summary) identity() identity {
	return identity{s.workload.Kind, s.workload.Namespace, s.workload.Name}
}

func (s *summary) release() string {
	if s == nil {
		return ""
	}
	return s.helmRelease
}

func summarize(raw []byte, kind, namespace string) (*summary, error) {
	var head struct {
		Metadata struct {
			Namespace       string `json:"namespace"`
			Name            string `json:"name"`
			ResourceVersion string `json:"resourceVersion"`
			Annotations     struct {
				Release          string `json:"meta.helm.sh/release-name"`
				ReleaseNamespace string `json:"meta.helm.sh/release-namespace"`
			} `json:"annotations"`
		} `json:"metadata"`
	}
	if err := json.Unmarshal(raw, &head); err != nil {
		return nil, microerror.Mask(err)
	}
	meta := head.Metadata
	s := &summary{resourceVersion: meta.ResourceVersion}
	s.workload = component.Workload{Kind: kind, Namespace: meta.Namespace, Name: meta.Name}
	if meta.Annotations.Release == "" || meta.Annotations.ReleaseNamespace == "" {
		return s, nil
	}

	var object unstructured.Unstructured
	if err := json.Unmarshal(raw, &object.Object); err != nil {
		return nil, microerror.Mask(err)
	}
	// The items of a list do not name their kind.
	object.SetAPIVersion("apps/v1")
	object.SetKind(kind)
	s.helmRelease = component.HelmKey(namespace, meta.Annotations.ReleaseNamespace, meta.Annotations.Release)
	s.workload.State, s.workload.Message = state(&object)
	return s, nil
}

// state maps kstatus's result. It omits pod counts, or each step of a rollout would rewrite Release statuses.
func state(object *unstructured.Unstructured) (v1alpha1.ComponentState, string) {
	result, err := status.Compute(object)
	if err != nil {
		return v1alpha1.ComponentUnknown, err.Error()
	}
	switch result.Status {
	case status.CurrentStatus:
		return v1alpha1.ComponentReady, ""
	case status.FailedStatus:
		return v1alpha1.ComponentFailed, result.Message
	case status.TerminatingStatus:
		return v1alpha1.ComponentProgressing, "it is being deleted"
	default:
		return v1alpha1.ComponentProgressing, "not all of its pods are up to date and ready"
	}
}
