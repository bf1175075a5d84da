package app

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/history"
	"github.com/release-operator/release-operator/internal/delivery/manifest"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// annotationContents holds an App's contents as JSON.
const annotationContents = "release-operator.giantswarm.io/contents"

const inspectionRetry = 30 * time.Second

// contents is what decisions need from an App's Helm release. It is stored on the App, because whoever runs a command
// may not be allowed to read Helm's Secrets.
type contents struct {
	// Revision is the status.revision for which it was read. Number is Helm's for that, if the Chart showed it.
	Revision  string `json:"revision"`
	Number    int    `json:"number,omitempty"`
	HasValues bool   `json:"hasValues,omitempty"`
	// HooksDelete are the actions in which Helm deletes a Namespace, volume or claim of the chart, because it is a hook.
	HooksDelete []history.Action `json:"hooksDelete,omitempty"`
	// OldCRD says why a CRD of the chart's crds folder is not up to date, if we have failed to write it.
	OldCRD string `json:"oldCRD,omitempty"`
	// Unmarked is true while we have failed to mark something that must stay.
	Unmarked     bool                    `json:"unmarked,omitempty"`
	Workloads    []component.Workload    `json:"workloads,omitempty"`
	ClassObjects []component.ClassObject `json:"classObjects,omitempty"`
}

func contentsOf(app *appObject) (stored contents) {
	_ = json.Unmarshal([]byte(app.Annotations[annotationContents]), &stored) // Anything else is read anew.
	return stored
}

func hooksDeleteData(app *appObject, action history.Action) bool {
	return app != nil && slices.Contains(contentsOf(app).HooksDelete, action)
}

// revision changes with each Helm action. It is "" if the status shows none.
func (s status) revision() string {
	if s.Release.LastDeployed == "" {
		return ""
	}
	return s.Version + " " + s.name() + " " + s.Release.LastDeployed
}

// needsInspection reports whether the App's Helm release has changed since it was read, or is still to be marked.
func (p parts) needsInspection() bool {
	now, stored := p.withChartStatus().app.Body.Status, contentsOf(p.app)
	return now.revision() != "" && p.app.Body.Spec.KubeConfig.InCluster &&
		(stored.Unmarked || stored.OldCRD != "" || now.revision() != stored.Revision || cmp.Or(now.Release.Revision, stored.Number) != stored.Number)
}

// recordContents reads the App's Helm release after each Helm action, and reports whether it has changed the App.
// It also marks what must stay, since the platform upgrades a chart without us when a source of its values changes.
// A refusal is no error here, as the component runs as well as before. It is retried, and a removal or an upgrade waits.
func (b *Backend) recordContents(ctx context.Context, live parts) (changed bool, err error) {
	if !live.needsInspection() {
		return false, nil
	}
	own, err := b.readInstalled(ctx, live)
	if err == nil || len(own) > 0 {
		now := live.withChartStatus().app.Body.Status
		next := contents{Revision: now.revision(), Number: now.Release.Revision, HasValues: len(own) > 0 && own.Last().HasValues()}
		next.Workloads, next.ClassObjects = manifest.Classify(own.Rendered())
		next.HooksDelete = slices.DeleteFunc([]history.Action{history.Install, history.Upgrade}, func(action history.Action) bool {
			return own.CheckHooksSpareData(action) == nil
		})
		if err := own.MarkLive(ctx, b.client.Kube); err != nil && !own.Last().Busy() { // The end of the action brings us back.
			next.Unmarked = true
			b.config.Warn(tracked.Identify(live.app), v1alpha1.ReasonDataAtRisk,
				"a change to its values might lose data: "+err.Error())
		}
		if err := b.updateCRDs(ctx, live, own); apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			next.OldCRD = err.Error()
		} else if err != nil {
			return false, err
		}
		encoded, _ := json.Marshal(next) // Strings and numbers always encode.
		if string(encoded) == live.app.Annotations[annotationContents] {
			return false, nil
		}
		err = b.apps.Annotate(ctx, tracked.Identify(live.app), map[string]*string{annotationContents: new(string(encoded))})
	}
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
		return false, nil
	}
	return err == nil, err
}

// retryInspections queues the components whose inspection was refused. Nothing tells us when a permission is granted.
func (b *Backend) retryInspections(context.Context) {
	for _, app := range b.apps.All() {
		if live := b.parts(app.Name); live.app != nil && apply.ManagerOf(app) == v1alpha1.Manager && live.needsInspection() {
			b.Report(app.Name)
		}
	}
}
