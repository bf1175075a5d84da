package standin

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

type appConfig struct {
	Metadata objectName `json:"metadata"`
	Spec     struct {
		App configuredApp `json:"app"`
	} `json:"spec"`
	Status configStatus `json:"status"`
}

type configuredApp struct {
	Catalog string `json:"catalog"`
	Name    string `json:"name"`
	Version string `json:"version"`
}

type configStatus struct {
	App    configuredApp    `json:"app"`
	Config configReferences `json:"config"`
}

type configReferences struct {
	ConfigMapRef objectName `json:"configMapRef"`
	SecretRef    objectName `json:"secretRef"`
}

type objectName struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// ConfigController stands in for config-controller: it answers each Config with
// references to a ConfigMap and a Secret named <config>-stand-in, and creates neither.
func ConfigController(ctx context.Context, config *rest.Config) error {
	configs := schema.GroupVersionResource{Group: "core.giantswarm.io", Version: "v1alpha1", Resource: "configs"}
	return reportStatus(ctx, config, configs, nextConfigStatus)
}

func nextConfigStatus(c appConfig) *configStatus {
	if c.Status.App == c.Spec.App {
		return nil
	}
	generated := objectName{Name: c.Metadata.Name + "-stand-in", Namespace: c.Metadata.Namespace}
	return &configStatus{App: c.Spec.App, Config: configReferences{ConfigMapRef: generated, SecretRef: generated}}
}
