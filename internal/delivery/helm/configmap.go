package helm

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

const (
	// LabelHelmRelease identifies a state ConfigMap, and names its Helm release.
	LabelHelmRelease = "release-operator.giantswarm.io/helm-release"
	// annotationUninstalling is how earlier versions ordered an uninstall. We never act on it, and remove it once the
	// component is needed, because such a version would resume the uninstall after a downgrade.
	annotationUninstalling = "release-operator.giantswarm.io/uninstalling"
	// annotationFailure lets other replicas, the page and the commands know why the last job failed.
	annotationFailure = "release-operator.giantswarm.io/failure"
)

// The keys of a state ConfigMap's data.
const keyCatalog, keyChart, keyVersion, keyValues = "catalog", "chart", "version", "valuesDigest"

var configMapQuery = watch.Query{
	Version: "v1", Kind: "ConfigMap", Resource: "configmaps", BuiltIn: true, Selector: LabelHelmRelease,
}

type configMapBody struct {
	Data map[string]string `json:"data"`
}

type configMapObject = apply.Object[configMapBody]

// stateConfigMap is the parsed state ConfigMap of a component. Its Observed has no readiness.
type stateConfigMap struct {
	component.Observed
	failure failure
}

// failure says why a job failed. The zero value means that it did not.
type failure struct {
	Goal    string `json:"goal,omitempty"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// configMapStore watches and writes the state ConfigMaps.
type configMapStore struct {
	*tracked.Kind[configMapBody]
	group   *tracked.Group
	applier apply.Applier[configMapBody]
}

func newConfigMapStore(config tracked.Config) *configMapStore {
	resource := schema.GroupVersionResource{Version: configMapQuery.Version, Resource: configMapQuery.Resource}
	c := &configMapStore{applier: apply.Applier[configMapBody]{Client: config.Client.Kube, Resource: resource}}
	c.group = tracked.NewGroup(config, func(name string) (component.Observed, bool) {
		return component.Observed{Name: name}, c.Get(name) != nil // configMapObserver reads the rest.
	})
	c.Kind = tracked.Add[configMapBody](c.group, configMapQuery, "")
	return c
}

func parseConfigMap(stored *configMapObject) *stateConfigMap {
	read, data := &stateConfigMap{Observed: tracked.Describe(stored.Name, stored)}, stored.Body.Data
	read.Spec = component.Spec{
		Catalog: data[keyCatalog], Chart: data[keyChart], Version: data[keyVersion], Values: data[keyValues],
		Options: read.Spec.Options,
	}
	_ = json.Unmarshal([]byte(stored.Annotations[annotationFailure]), &read.failure) // Invalid JSON counts as none.
	return read
}

// write applies the state ConfigMap. It returns nil if that cannot be written now.
func (c *configMapStore) write(
	ctx context.Context, desired component.Desired, live *configMapObject,
) (*configMapObject, error) {
	labels := map[string]string{LabelHelmRelease: desired.HelmRelease()}
	s := desired.Spec
	data := map[string]string{keyCatalog: s.Catalog, keyChart: s.Chart, keyVersion: s.Version, keyValues: s.Values}
	return c.Apply(ctx, desired, tracked.Content{Labels: labels, Data: data}, live)
}

// expectUnchanged reads the state ConfigMap from the API server, and returns a Conflict error unless it is that version.
func (c *configMapStore) expectUnchanged(ctx context.Context, seen component.Object) error {
	live, err := c.applier.Get(ctx, seen.Namespace, seen.Name)
	if err == nil && (live == nil || live.UID != seen.UID || live.ResourceVersion != seen.ResourceVersion) {
		return conflict(seen.Name, "it has changed")
	}
	return err
}

// clearUninstall removes an uninstall's failure and annotationUninstalling. It makes no request if there is neither.
func (c *configMapStore) clearUninstall(ctx context.Context, name string) error {
	stored := c.Get(name)
	if stored == nil {
		return nil
	}
	changes := map[string]*string{}
	if stored.Annotations[annotationUninstalling] != "" {
		changes[annotationUninstalling] = nil
	}
	if parseConfigMap(stored).failure.Reason == ReasonUninstallFailed {
		changes[annotationFailure] = nil
	}
	if len(changes) == 0 {
		return nil
	}
	_, err := c.applier.Annotate(ctx, stored, changes)
	return client.IgnoreNotFound(err)
}

// saveFailure stores or clears annotationFailure. It makes no request if nothing would change.
func (c *configMapStore) saveFailure(ctx context.Context, name string, failed failure) error {
	stored := c.Get(name)
	if stored == nil || parseConfigMap(stored).failure == failed {
		return nil
	}
	var value *string
	if failed != (failure{}) {
		encoded, _ := json.Marshal(failed) // Strings always marshal.
		value = new(string(encoded))
	}
	_, err := c.applier.Annotate(ctx, stored, map[string]*string{annotationFailure: value})
	return client.IgnoreNotFound(err)
}
