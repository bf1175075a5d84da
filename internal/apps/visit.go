package apps

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/workload"
	planapps "github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/installed"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/yamlsize"
)

// readTimeout bounds all reads of one visit to a cluster.
const readTimeout = 20 * time.Second

// maxValuesEntries is far more than any chart has.
const maxValuesEntries = 50_000

// Visit is one look into a cluster, and the changes that depend on it.
type Visit struct {
	Cluster
	// Changes are those that need the visit.
	Changes []planapps.Change
	// Check are the HelmReleases whose workloads to look at, and Reread those whose adopted values to read again.
	Check, Reread []*installed.App
	// Known is what was found before. An app keeps its Images from there if a read of its adopted values fails.
	Known v1alpha1.Inspection
}

// seen is what a visit has read from the cluster.
type seen struct {
	// existing is by app.
	existing  map[string]existing
	readyNode bool
	failing   map[types.NamespacedName]string
	// risks say, by app, why it must not be uninstalled.
	risks map[string]string
}

// Visit reads from the cluster, makes the changes that this allows, and returns what it has found. An error is one of the
// management cluster. That of a change is also in the inspection, unless it is a Conflict.
func (w *Writer) Visit(ctx context.Context, visit Visit) (found v1alpha1.Inspection, failed error) {
	read, problem := w.look(ctx, visit)
	if problem.Exists() {
		return v1alpha1.Inspection{Reason: problem.Reason, Message: message.Truncate(problem.Message, message.MaxLength)}, nil
	}
	apps := map[string]v1alpha1.AppInspection{}
	for _, object := range visit.Reread {
		images, err := w.adoptedImages(ctx, object)
		if err != nil {
			images = planapps.Found(visit.Known, object.Own.App).Images
		}
		apps[object.Own.App], failed = v1alpha1.AppInspection{Images: images}, errors.Join(failed, err)
	}
	for _, object := range visit.Check {
		if why := read.failing[object.Own.Spec.Release()]; why != "" {
			apps[object.Own.App] = v1alpha1.AppInspection{Reason: v1alpha1.ReasonWorkloadFailed, Message: why, Images: apps[object.Own.App].Images}
		}
	}
	for _, change := range visit.Changes {
		app, err := w.change(ctx, visit.Cluster, change, read)
		if err != nil && !apierrors.IsConflict(err) {
			app.Reason, app.Message = v1alpha1.ReasonDeliveryFailed, message.Truncate(err.Error(), message.MaxLength)
		}
		if app.Images == nil { // Not every change reads the adopted values.
			app.Images = apps[change.App].Images
		}
		apps[change.App], failed = app, cmp.Or(failed, err)
	}
	for _, name := range slices.Sorted(maps.Keys(apps)) {
		app := apps[name]
		if app.Name = name; app.Reason != "" || app.Images != nil {
			found.Apps = append(found.Apps, app)
		}
	}
	return found, failed
}

// look makes all reads from the cluster, and closes the connection.
func (w *Writer) look(ctx context.Context, visit Visit) (read seen, _ message.Problem) {
	remote, problem := w.connect(ctx, visit.Cluster)
	if problem.Exists() {
		return read, problem
	}
	defer remote.transport.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	err := read.forChanges(ctx, remote, visit.Changes)
	if err == nil && (len(visit.Check) > 0 || len(visit.Changes) == 0) {
		read.failing, err = workload.ReadFailing(ctx, remote.Client, labelFluxNamespace+"="+visit.Namespace)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok { // Its local port would make each failure look like a new one.
		err = &net.OpError{Op: failure.Op, Net: failure.Net, Addr: failure.Addr, Err: failure.Err}
	}
	if err != nil {
		return read, message.New(v1alpha1.ReasonClusterUnreachable, "cannot read from its API server: "+err.Error())
	}
	return read, message.Problem{}
}

func (s *seen) forChanges(ctx context.Context, remote *connection, changes []planapps.Change) (err error) {
	if len(changes) == 0 {
		return nil
	}
	if remote.helmCharts, err = remote.readHelmCharts(ctx); err != nil {
		return err
	}
	var names []string
	var needsNode bool
	s.risks, s.existing = map[string]string{}, map[string]existing{}
	for _, change := range changes {
		if change.Action != planapps.Uninstall {
			names, needsNode = append(names, change.Spec.ReleaseName), needsNode || change.NeedsNode
		} else if s.risks[change.App], err = remote.whyNotUninstall(ctx, change.Object.Own.Spec.Target); err != nil {
			return err
		}
	}
	if names == nil {
		return nil
	}
	revisions, err := remote.readRevisions(ctx, names)
	for _, change := range changes {
		if err == nil && change.Action != planapps.Uninstall {
			s.existing[change.App], err = remote.examine(ctx, revisions, change.Spec.Target)
		}
	}
	if err == nil && needsNode {
		s.readyNode, err = remote.hasReadyNode(ctx)
	}
	return err
}

func (w *Writer) change(ctx context.Context, cluster Cluster, change planapps.Change, read seen) (v1alpha1.AppInspection, error) {
	write := writing{Change: change, cluster: cluster.NamespacedName}
	switch risk := read.risks[change.App]; {
	case change.Action == planapps.Install:
		return w.install(ctx, cluster, write, read)
	case change.Action == planapps.Resume:
		return v1alpha1.AppInspection{}, w.resume(ctx, change.Object, read.existing[change.App])
	case change.Action == planapps.Upgrade:
		images, err := w.adoptedImages(ctx, change.Object)
		if err != nil {
			return v1alpha1.AppInspection{}, err
		}
		return w.upgrade(ctx, cluster, write, read.existing[change.App], images)
	case risk != "":
		return v1alpha1.AppInspection{
			Reason:  v1alpha1.ReasonDataAtRisk,
			Message: "it is not uninstalled: " + risk + "; to remove it yourself, first suspend and delete " + change.Object.String(),
		}, nil
	}
	return v1alpha1.AppInspection{}, w.uninstall(ctx, change.Object)
}

func (w *Writer) install(ctx context.Context, cluster Cluster, write writing, read seen) (app v1alpha1.AppInspection, err error) {
	found := read.existing[write.App]
	if found.Namespace == "" && write.NeedsNode && !read.readyNode {
		return v1alpha1.AppInspection{Reason: v1alpha1.ReasonAppWaiting, Message: "it waits for a ready node"}, nil
	}
	var adopted []byte
	if found.OursWithAdoptedValues {
		if adopted, app.Images, err = w.readAdopted(ctx, cluster.Namespace, write.objectName()); client.IgnoreNotFound(err) != nil {
			return app, err
		}
	}
	plan := write.Installation(write.objectName(), found.HelmRelease, err == nil)
	if plan.Exists() {
		app.Reason, app.Message = plan.Reason, plan.Message
		if found.Ours {
			app.Installed = installed.Plain(found.Version)
		}
		return app, nil
	}
	if plan.SaveValues {
		if err := w.saveAdopted(ctx, cluster, write.App, found.values); err != nil {
			return app, err
		}
		app.Images = planapps.ImageKeys(found.values)
	}
	if write.Spec, write.adopting = plan.Spec, plan.Adopting; !plan.Adopting {
		write.adopting = found.Ours && write.RequireOwnValues(found.values, adopted)
		return w.upgrade(ctx, cluster, write, found, app.Images)
	}
	write.skipsHooks = found.hooksDeleteData
	return app, w.write(ctx, cluster, write)
}

// upgrade writes the HelmRelease, unless what the cluster has of the app forbids that. images are those of its adopted values.
func (w *Writer) upgrade(ctx context.Context, cluster Cluster, write writing, found existing, images []string) (v1alpha1.AppInspection, error) {
	problem := write.WhyNotUpgrade(found.HelmRelease, images)
	app := v1alpha1.AppInspection{Reason: problem.Reason, Message: problem.Message, Images: images}
	if problem.Exists() {
		return app, nil
	}
	write.skipsWait = write.Bootstrap && !found.Deployed // Flux tries a failed install again as an upgrade.
	write.ownsCRDs, write.skipsHooks = found.ownsCRDs, found.hooksDeleteData && !write.Advances(found.HelmRelease)
	return app, w.write(ctx, cluster, write)
}

// adoptedImages returns the ImageKeys of a HelmRelease's adopted values, if it has any.
func (w *Writer) adoptedImages(ctx context.Context, object *installed.App) ([]string, error) {
	if !slices.Contains(object.Own.Spec.ValuesFrom, installed.AdoptedValues(object.Name)) {
		return nil, nil
	}
	_, images, err := w.readAdopted(ctx, object.Namespace, object.Name)
	return images, client.IgnoreNotFound(err)
}

// readAdopted returns the adopted values of a HelmRelease as JSON, and their ImageKeys. Values that are missing, too large
// or invalid may set any image, since Flux applies them as soon as it can.
func (w *Writer) readAdopted(ctx context.Context, namespace, object string) (values []byte, images []string, _ error) {
	source := installed.AdoptedValues(object)
	secret, err := w.readSecret(ctx, namespace, source.Name)
	if client.IgnoreNotFound(err) != nil {
		return nil, nil, err
	}
	if text, ok := secret.Data[source.Key]; ok && yamlsize.FitsAsValues(text, maxValuesEntries) {
		if values, err := yaml.YAMLToJSON(text); err == nil {
			return values, planapps.ImageKeys(values), nil
		}
	}
	return nil, []string{planapps.AnyImage}, err
}
