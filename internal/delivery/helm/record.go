package helm

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

const (
	// LabelHelmRelease tells a record from other ConfigMaps, and names its Helm release.
	LabelHelmRelease = "release-operator.giantswarm.io/helm-release"
	// annotationUninstalling orders an uninstall. It holds the record's UID, so that a restored copy orders nothing.
	annotationUninstalling = "release-operator.giantswarm.io/uninstalling"
	// annotationFailure lets other replicas, the page and the commands know why the last job failed.
	annotationFailure = "release-operator.giantswarm.io/failure"
)

// The keys of a record's data.
const keyCatalog, keyChart, keyVersion, keyValues = "catalog", "chart", "version", "valuesDigest"

var recordQuery = watch.Query{Version: "v1", Kind: "ConfigMap", Resource: "configmaps", BuiltIn: true, Selector: LabelHelmRelease}

type recordBody struct {
	Data map[string]string `json:"data"`
}

type recordObject = apply.Object[recordBody]

// record is what a component's ConfigMap says. Its instance has no state.
type record struct {
	component.Observed
	// uninstall is true if that was ordered. A record that is merely being deleted orders nothing.
	uninstall bool
	failure   failure
}

// failure is how a job ended. The zero failure is none.
type failure struct {
	Goal    string `json:"goal,omitempty"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// records keeps the ConfigMaps.
type records struct {
	*tracked.Kind[recordBody]
	group   *tracked.Group
	applier apply.Applier[recordBody]
}

func newRecords(config tracked.Config) *records {
	resource := schema.GroupVersionResource{Version: recordQuery.Version, Resource: recordQuery.Resource}
	r := &records{applier: apply.Applier[recordBody]{Client: config.Client.Kube, Resource: resource}}
	r.group = tracked.NewGroup(config, func(name string) (component.Observed, bool) {
		return component.Observed{Name: name}, r.Get(name) != nil // recordObserver reads the rest.
	})
	r.Kind = tracked.Add[recordBody](r.group, recordQuery, "")
	return r
}

func readRecord(stored *recordObject) *record {
	read, data := &record{Observed: tracked.Describe(stored.Name, stored)}, stored.Body.Data
	read.Spec = component.Spec{Catalog: data[keyCatalog], Chart: data[keyChart], Version: data[keyVersion], Values: data[keyValues]}
	read.uninstall = stored.Annotations[annotationUninstalling] == string(stored.UID)
	_ = json.Unmarshal([]byte(stored.Annotations[annotationFailure]), &read.failure) // What cannot be read is no failure.
	return read
}

// put gives nil if the record cannot be written now.
func (r *records) put(ctx context.Context, desired component.Desired, live *recordObject) (*recordObject, error) {
	source := desired.Spec
	return r.Apply(ctx, desired, tracked.Content{
		Labels: map[string]string{LabelHelmRelease: component.HelmReleaseName(desired.Name)},
		Data:   map[string]string{keyCatalog: source.Catalog, keyChart: source.Chart, keyVersion: source.Version, keyValues: source.Values},
	}, live)
}

// orderUninstall fails with a Conflict if the record has changed.
func (r *records) orderUninstall(ctx context.Context, record component.Object) error {
	pointer := "/metadata/annotations/" + strings.ReplaceAll(annotationUninstalling, "/", "~1")
	seen := &metav1.ObjectMeta{Namespace: record.Namespace, Name: record.Name, ResourceVersion: record.ResourceVersion}
	_, err := r.applier.Overwrite(ctx, seen, pointer, []byte(strconv.Quote(string(record.UID))))
	return err
}

// noteFailure makes no request if the record already says so.
func (r *records) noteFailure(ctx context.Context, name string, noted failure) error {
	stored := r.Get(name)
	if stored == nil || readRecord(stored).failure == noted {
		return nil
	}
	var value *string
	if noted != (failure{}) {
		encoded, _ := json.Marshal(noted) // Strings can always be written.
		value = new(string(encoded))
	}
	if _, err := r.applier.Annotate(ctx, stored, map[string]*string{annotationFailure: value}); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}
