package helm

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	// annotationUninstalling requests an uninstall. It holds the ConfigMap's UID, so a restored copy has no effect.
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
	// uninstall is true if an uninstall was requested. Deleting the ConfigMap does not request one.
	uninstall bool
	failure   failure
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
	}
	read.uninstall = stored.Annotations[annotationUninstalling] == string(stored.UID)
	_ = json.Unmarshal([]byte(stored.Annotations[annotationFailure]), &read.failure) // Invalid JSON counts as none.
	return read
}

// write applies the state ConfigMap. It returns nil if that cannot be written now.
func (c *configMapStore) write(
	ctx context.Context, desired component.Desired, live *configMapObject,
) (*configMapObject, error) {
	labels := map[string]string{LabelHelmRelease: component.HelmReleaseName(desired.Name)}
	s := desired.Spec
	data := map[string]string{keyCatalog: s.Catalog, keyChart: s.Chart, keyVersion: s.Version, keyValues: s.Values}
	return c.Apply(ctx, desired, tracked.Content{Labels: labels, Data: data}, live)
}

// requestUninstall sets annotationUninstalling. It returns a Conflict error if the ConfigMap has changed.
func (c *configMapStore) requestUninstall(ctx context.Context, object component.Object) error {
	pointer := "/metadata/annotations/" + strings.ReplaceAll(annotationUninstalling, "/", "~1")
	seen := &metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name, ResourceVersion: object.ResourceVersion}
	_, err := c.applier.Overwrite(ctx, seen, pointer, []byte(strconv.Quote(string(object.UID))))
	return err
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
