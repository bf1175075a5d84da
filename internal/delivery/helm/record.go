package helm

import (
	"context"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/mirror"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/syncer"
)

const (
	// LabelHelmRelease tells a record from other ConfigMaps, and names its Helm release.
	LabelHelmRelease = "release-operator.giantswarm.io/helm-release"
	// annotationUninstalling orders an uninstall. It holds the record's UID, so that a restored copy orders nothing.
	annotationUninstalling = "release-operator.giantswarm.io/uninstalling"
)

// The keys of a record's data.
const keyCatalog, keyChart, keyVersion, keyValues = "catalog", "chart", "version", "valuesDigest"

var recordQuery = mirror.Query{Version: "v1", Kind: "ConfigMap", Resource: "configmaps", BuiltIn: true, Selector: LabelHelmRelease}

type recordBody struct {
	Data map[string]string `json:"data"`
}

type recordObject = syncer.Object[recordBody]

// records keeps the ConfigMaps, and reports each as an instance that knows nothing of Helm.
type records struct {
	*tracked.Kind[recordBody]
	group  *tracked.Group
	syncer syncer.Syncer[recordBody]
}

func newRecords(config tracked.Config) *records {
	resource := schema.GroupVersionResource{Version: recordQuery.Version, Resource: recordQuery.Resource}
	r := &records{syncer: syncer.Syncer[recordBody]{Client: config.Writes, Resource: resource}}
	r.group = tracked.NewGroup(config, func(name string) (plan.Instance, bool) {
		if record := r.Get(name); record != nil {
			return describeRecord(record), true
		}
		return plan.Instance{}, false
	})
	r.Kind = tracked.Add[recordBody](r.group, recordQuery, "")
	return r
}

// describeRecord gives the reason Uninstalling where that was ordered. A record that is merely being deleted orders nothing.
func describeRecord(record *recordObject) plan.Instance {
	instance, data := tracked.Describe(record.Name, record), record.Body.Data
	instance.Source = plan.Source{Catalog: data[keyCatalog], Chart: data[keyChart], Version: data[keyVersion], Values: data[keyValues]}
	if record.Annotations[annotationUninstalling] == string(record.UID) {
		instance.Terminating, instance.Reason = true, ReasonUninstalling
	}
	return instance
}

// put gives nil if the record cannot be written now.
func (r *records) put(ctx context.Context, blueprint plan.Blueprint, live *recordObject) (*recordObject, error) {
	source := blueprint.Source
	return r.Apply(ctx, blueprint, tracked.Content{
		Labels: map[string]string{LabelHelmRelease: plan.HelmReleaseName(blueprint.Name)},
		Data:   map[string]string{keyCatalog: source.Catalog, keyChart: source.Chart, keyVersion: source.Version, keyValues: source.Values},
	}, live)
}

// orderUninstall fails with a Conflict if the record has changed.
func (r *records) orderUninstall(ctx context.Context, record plan.Object) error {
	pointer := "/metadata/annotations/" + strings.ReplaceAll(annotationUninstalling, "/", "~1")
	seen := &metav1.ObjectMeta{Namespace: record.Namespace, Name: record.Name, ResourceVersion: record.ResourceVersion}
	_, err := r.syncer.Overwrite(ctx, seen, pointer, []byte(strconv.Quote(string(record.UID))))
	return err
}
