// Package drivers moves one cluster by one hop. A driver finds and reads the object that decides the cluster's release,
// and knows what to change in it. Whether to write is for move.Task.Judge to say.
package drivers

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"sync"
	"time"

	json "github.com/go-json-experiment/json/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// stillUpgrading matches the refusal of Cluster API's webhook while the last upgrade is still running. The second
// wording is that of 1.6 to 1.9.5.
var stillUpgrading = regexp.MustCompile("version cannot be changed|minor version update cannot happen at this time")

// Drivers does the tasks of all drivers. It is safe for concurrent use.
type Drivers struct {
	client   *watch.Client
	settings inventory.Settings

	mu sync.Mutex
	// served remembers where each source is served, which saves two requests for each task.
	served map[inventory.Source]schema.GroupVersionResource
}

// New builds the drivers. It does not contact the API server.
func New(client *watch.Client, settings inventory.Settings) *Drivers {
	return &Drivers{client: client, settings: settings, served: map[inventory.Source]schema.GroupVersionResource{}}
}

// target is an object that decides a cluster's release, and the patch that would move it.
type target struct {
	move.Target
	object *object
	patch  patch
	// obstacle is why the patch cannot be made, if so. It only matters once the change is to be written.
	obstacle error
}

// patch is a JSON merge patch, with the fields that any driver writes.
type patch struct {
	Metadata struct {
		ResourceVersion string            `json:"resourceVersion,omitempty"`
		Labels          map[string]string `json:"labels,omitempty"`
		Annotations     map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Version  string        `json:"version,omitempty"`
		Topology topologyPatch `json:"topology,omitzero"`
	} `json:"spec,omitzero"`
	Data map[string]string `json:"data,omitempty"`
}

// Do reads the task's target, and writes the change once if Task.Judge says so. An error is one that may pass, and
// leaves it open whether the change was written.
func (d *Drivers) Do(ctx context.Context, task move.Task) (move.Outcome, error) {
	read := d.readCluster
	if task.Driver == move.GiantSwarm {
		read = d.readClusterApp
	}
	found, err := read(ctx, task.Change)
	if errors.Is(err, errClusterGone) {
		return task.Outcome(move.TryAgain, "", err.Error()), nil
	}
	if err != nil {
		return move.Outcome{}, err
	}
	write, outcome := task.Judge(found.Target)
	switch {
	case !write:
		return outcome, nil
	case found.obstacle != nil:
		return task.Outcome(move.Failed, v1alpha1.ReasonChangeRefused, found.obstacle.Error()), nil
	}
	return outcomeOf(task, d.write(ctx, found, task.Marker, false))
}

// DryRun has the API server and its webhooks check the change of a Cluster with a ClusterClass, and stores nothing.
func (d *Drivers) DryRun(ctx context.Context, change move.Change) error {
	found, err := d.readCluster(ctx, change)
	if err != nil {
		return err
	}
	found.object.ResourceVersion = "" // Its status may change at any time.
	return d.write(ctx, found, "preflight", true)
}

// write sends the change and the marker in one request, which fails if the object has changed since it was read.
func (d *Drivers) write(ctx context.Context, to target, marker string, dryRun bool) error {
	to.patch.Metadata.ResourceVersion = to.object.ResourceVersion
	to.patch.Metadata.Annotations = map[string]string{v1alpha1.AnnotationMovedBy: marker}
	body, _ := json.Marshal(to.patch) // It has only strings, and JSON that setTopology has encoded.
	request := d.client.Kube.Request(http.MethodPatch, to.object.resource, to.object.Namespace).Name(to.object.Name).
		SetHeader("Content-Type", string(types.MergePatchType)).Param("fieldManager", v1alpha1.Manager)
	if dryRun {
		request.Param("dryRun", "All")
	}
	_, err := kube.Do(ctx, request.Body(body))
	return err
}

// outcomeOf tells from the API server's answer to the write how the task ended.
func outcomeOf(task move.Task, err error) (move.Outcome, error) {
	refused := IsRefusal(err)
	switch {
	case err == nil:
		return task.Outcome(move.Written, "", ""), nil
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		return task.Outcome(move.TryAgain, "", err.Error()), nil
	case refused && stillUpgrading.MatchString(err.Error()):
		return task.Outcome(move.Busy, "", err.Error()), nil
	case refused:
		return task.Outcome(move.Failed, v1alpha1.ReasonChangeRefused, err.Error()), nil
	}
	return move.Outcome{}, err
}

// IsRefusal reports whether the API server has judged a write, and will not take it. A webhook that denies a request
// without a code of its own gives a Bad Request.
func IsRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err)
}

// object is what every driver reads of an object.
type object struct {
	metav1.ObjectMeta `json:"metadata"`
	Kind              string `json:"kind"`

	resource schema.GroupVersionResource
}

func (o *object) String() string {
	return fleet.Ref{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}.String()
}

// targetAt returns the object as a target whose field at that path names the release.
func (o *object) targetAt(release string, path ...string) target {
	manager, _ := o.lastWrite(path...)
	return target{object: o, Target: move.Target{
		Object: o.String(), Version: version.Identify(release).Version,
		Marker: o.Annotations[v1alpha1.AnnotationMovedBy], Manager: manager, Owner: apply.ManagerOf(o),
	}}
}

// lastWrite returns the field manager of the field at that path, and when that manager last changed the object.
func (o *object) lastWrite(path ...string) (manager string, at time.Time) {
	for _, entry := range o.ManagedFields {
		if entry.Time != nil && !entry.Time.Time.Before(at) && manages(entry, path) {
			manager, at = entry.Manager, entry.Time.Time
		}
	}
	return manager, at
}

// manages decodes only the sets of fields on that path, since the others are most of a Cluster.
func manages(entry metav1.ManagedFieldsEntry, path []string) bool {
	if entry.FieldsV1 == nil {
		return false
	}
	set := entry.FieldsV1.GetRawBytes()
	for _, name := range path {
		var fields map[string]json.RawMessage
		if json.Unmarshal(set, &fields) != nil {
			return false
		}
		set = fields["f:"+name]
	}
	return set != nil
}
