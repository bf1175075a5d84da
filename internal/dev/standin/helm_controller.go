package standin

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// HelmFailureText is the message that HelmController gives for a failed HelmRelease.
const HelmFailureText = "the stand-in for helm-controller was told to fail this chart"

type helmRelease struct {
	Metadata struct {
		Generation int64 `json:"generation"`
	} `json:"metadata"`
	Spec struct {
		Chart struct {
			Spec struct {
				Version string `json:"version"`
			} `json:"spec"`
		} `json:"chart"`
	} `json:"spec"`
	Status helmReleaseStatus `json:"status"`
}

type helmReleaseStatus struct {
	ObservedGeneration int64              `json:"observedGeneration"`
	Conditions         []metav1.Condition `json:"conditions"`
}

// HelmController stands in for Flux's helm-controller: it reports each
// HelmRelease as ready, once for each generation. It heeds the same endings as AppOperator.
func HelmController(ctx context.Context, config *rest.Config) error {
	releases := schema.GroupVersionResource{Group: "helm.toolkit.fluxcd.io", Version: "v2", Resource: "helmreleases"}
	return reportStatus(ctx, config, releases, nextHelmReleaseStatus)
}

func nextHelmReleaseStatus(r helmRelease) *helmReleaseStatus {
	generation := r.Metadata.Generation
	if r.Status.ObservedGeneration == generation {
		return nil
	}
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "InstallSucceeded", ObservedGeneration: generation, LastTransitionTime: metav1.Now()}
	switch version := r.Spec.Chart.Spec.Version; {
	case strings.HasSuffix(version, SuffixFails):
		ready.Status, ready.Reason, ready.Message = metav1.ConditionFalse, "InstallFailed", HelmFailureText
	case strings.HasSuffix(version, SuffixHangs):
		ready.Status, ready.Reason = metav1.ConditionUnknown, "Progressing"
	}
	return &helmReleaseStatus{ObservedGeneration: generation, Conditions: []metav1.Condition{ready}}
}
