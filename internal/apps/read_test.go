package apps_test

import (
	"testing"

	"github.com/release-operator/release-operator/internal/apps"
)

func TestAHelmReleaseHasTheNameThatFluxHasPicked(t *testing.T) {
	app, err := apps.DecodeHelmRelease([]byte(`{
		"metadata": {"namespace": "org", "name": "prod-cni"},
		"spec": {"kubeConfig": {"secretRef": {"name": "prod-kubeconfig"}}},
		"status": {"history": [
			{"name": "prod-cni", "namespace": "org", "chartName": "cilium", "chartVersion": "1.1.0", "status": "deployed"}
		]}
	}`))
	if err != nil || app.ReleaseName != "prod-cni" || app.TargetNamespace != "org" {
		t.Errorf("got %+v, %v", app, err)
	}
}
