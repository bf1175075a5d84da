package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	configFile = "config.yml"
	// shortWait replaces the ten minutes of the upgrade hold and of the grace, so that both can be watched.
	shortWait = "3s"

	configTemplate = `service:
  collect: {grace: %[1]s}
  usage: {upgradeHold: %[1]s}
  delivery: %[2]s
`
)

// configure leaves the operator's config file in its working folder, and in the
// ConfigMap that the chart would make, where the commands and the page look for it.
func (d *demo) configure(ctx context.Context, delivery string) error {
	config := fmt.Sprintf(configTemplate, shortWait, delivery)
	return errors.Join(
		os.WriteFile(filepath.Join(d.cluster.Dir(), configFile), []byte(config), 0o600),
		d.admin.Create(ctx, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: operatorNamespace, Name: "release-operator-configmap"},
			Data:       map[string]string{configFile: config},
		}))
}
