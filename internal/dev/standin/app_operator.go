package standin

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// Endings of a chart version, such as 1.0.0-fails, that choose what AppOperator reports.
const (
	SuffixFails = "-fails"
	SuffixHangs = "-hangs"
)

// FailureText is the reason that AppOperator gives for a failed App.
const FailureText = "the stand-in for app-operator was told to fail this chart"

type app struct {
	Spec struct {
		Version string `json:"version"`
	} `json:"spec"`
	Status appStatus `json:"status"`
}

type appStatus struct {
	AppVersion string     `json:"appVersion"`
	Version    string     `json:"version"`
	Release    appRelease `json:"release"`
}

type appRelease struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
}

// AppOperator stands in for app-operator: it reports each App as deployed. It
// writes once for each chart version, so a status that someone sets later stays.
func AppOperator(ctx context.Context, config *rest.Config) error {
	apps := schema.GroupVersionResource{Group: "application.giantswarm.io", Version: "v1alpha1", Resource: "apps"}
	return reportStatus(ctx, config, apps, nextAppStatus)
}

func nextAppStatus(a app) *appStatus {
	version := a.Spec.Version
	if a.Status.Version == version {
		return nil
	}
	release := appRelease{Status: "deployed"}
	switch {
	case strings.HasSuffix(version, SuffixFails):
		release = appRelease{Status: "failed", Reason: FailureText}
	case strings.HasSuffix(version, SuffixHangs):
		release = appRelease{Status: "pending-install"}
	}
	return &appStatus{AppVersion: version, Version: version, Release: release}
}
