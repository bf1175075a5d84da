package drivers

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/version"
)

const valuesKey = "values"

var (
	apps       = schema.GroupVersionResource{Group: "application.giantswarm.io", Version: "v1alpha1", Resource: "apps"}
	configMaps = corev1.SchemeGroupVersion.WithResource("configmaps")

	// refusals are the statuses of an App whose chart or values Helm would not take. Trying again does not help.
	refusals = []string{"already-exists", "invalid-manifest", "validation-failed", "values-schema-violation"}
)

// clusterApp is the App that renders a cluster. It has the cluster's name and namespace.
type clusterApp struct {
	object
	Spec struct {
		Name       string `json:"name"`
		Version    string `json:"version"`
		UserConfig struct {
			ConfigMap struct {
				Namespace string `json:"namespace"`
				Name      string `json:"name"`
			} `json:"configMap"`
		} `json:"userConfig"`
	} `json:"spec"`
	Status struct {
		Version string `json:"version"`
		Release struct {
			Status string `json:"status"`
		} `json:"release"`
	} `json:"status"`
}

// userConfig is the ConfigMap with a cluster App's user values.
type userConfig struct {
	object
	Data map[string]string `json:"data"`
}

// readClusterApp reads the target of the driver giantswarm, which is the cluster's App or its user values.
func (d *Drivers) readClusterApp(ctx context.Context, change move.Change) (target, error) {
	request := d.client.Kube.Request(http.MethodGet, apps, change.Cluster.Namespace)
	app, err := kube.Read[*clusterApp](ctx, request.Name(change.Cluster.Name))
	if apierrors.IsNotFound(err) {
		// Something else installs the chart. The cluster's own object names that tool as its owner.
		return d.readCluster(ctx, change)
	}
	if err != nil {
		return target{}, err
	}
	app.resource = apps
	config, err := d.readUserConfig(ctx, app)
	if err != nil {
		return target{}, err
	}
	found := app.targetOf(config, change.Version)
	found.Owner = cmp.Or(found.Owner, apply.ManagerOf(app))
	if found.Version != "" {
		return found, nil
	}
	// The release is set somewhere else, so only the label shows whether somebody has moved the cluster.
	cluster, err := d.readCluster(ctx, change)
	found.Version = cluster.Version
	return found, err
}

// readUserConfig returns nil if the App has no user values.
func (d *Drivers) readUserConfig(ctx context.Context, app *clusterApp) (*userConfig, error) {
	ref := app.Spec.UserConfig.ConfigMap
	if ref.Name == "" {
		return nil, nil
	}
	request := d.client.Kube.Request(http.MethodGet, configMaps, cmp.Or(ref.Namespace, app.Namespace))
	config, err := kube.Read[*userConfig](ctx, request.Name(ref.Name))
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	config.resource = configMaps
	return config, nil
}

// hasReleaseChart reports whether the App's chart is release-<provider>, whose version is the release's. The older
// cluster-<provider> has versions of its own, and takes the release from its values.
func (a *clusterApp) hasReleaseChart() bool { return strings.HasPrefix(a.Spec.Name, "release-") }

// targetOf finds where the App's release is set. The target has no Version if it is in neither place. config may be nil.
func (a *clusterApp) targetOf(config *userConfig, to string) target {
	var inValues target
	if config != nil {
		inValues = config.target(to)
	}
	switch {
	case a.hasReleaseChart() && inValues.Version == "":
		found := a.targetAt(a.Spec.Version, "spec", "version")
		found.patch.Spec.Version = respell(a.Spec.Version, to)
		_, written := a.lastWrite("spec", "version")
		found.Failure = a.failure(written, true)
		return found
	case config == nil:
		found := a.targetAt("", "spec", "userConfig")
		found.obstacle = fmt.Errorf("%s has no ConfigMap of user values, so there is no %s to change", a, releasePath)
		return found
	case a.hasReleaseChart():
		// Changing either one would leave the chart and its values on different releases.
		inValues.obstacle = fmt.Errorf("%s in %s overrides the version of %s; remove it", releasePath, config, a)
	}
	_, written := config.lastWrite("data", valuesKey)
	inValues.Failure = a.failure(written, false)
	return inValues
}

func (c *userConfig) target(to string) target {
	values := c.Data[valuesKey]
	release, err := releaseIn(values)
	found := c.targetAt(release, "data", valuesKey)
	if err == nil {
		values, err = withRelease(values, respell(release, to))
	}
	if err != nil {
		found.obstacle = fmt.Errorf("%s: %w", c, err)
	}
	found.patch.Data = map[string]string{valuesKey: values}
	return found
}

// failure returns how the App has failed, if its status is about the release that was written at that time. namesRelease
// is true if the App's version is the release's; otherwise two releases may share it. The App's reason is left out, as
// it may quote a Secret.
func (a *clusterApp) failure(written time.Time, namesRelease bool) string {
	_, reported := a.lastWrite("status", "release")
	status, newer := strings.ToLower(a.Status.Release.Status), !written.IsZero() && reported.After(written)
	sameChart := strings.TrimPrefix(a.Status.Version, "v") == strings.TrimPrefix(a.Spec.Version, "v")
	if status == "failed" && sameChart && (newer || namesRelease) || slices.Contains(refusals, status) && newer {
		return fmt.Sprintf("%s reports %s; its status.release.reason says why", a, status)
	}
	return ""
}

// respell returns the version with whatever comes before the version in old, such as a v.
func respell(old, to string) string {
	return strings.TrimSuffix(old, version.Identify(old).Version) + to
}
