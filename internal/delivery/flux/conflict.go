package flux

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/history"
	"github.com/release-operator/release-operator/internal/delivery/manifest"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/hash"
)

// advanceCheck returns the next state of a HelmRelease's check. It also returns why that cannot pass, if it cannot.
func (b *Backend) advanceCheck(ctx context.Context, release *releaseObject) (check, error) {
	current, all := checkOf(release), b.releases.All()
	refused, isRefused := refusedObject(release)
	isRefused = isRefused && current.guarded
	now, _, _ := state(release)
	switch {
	case current.taking:
		current.taking, current.toTake = now != v1alpha1.ComponentReady, nil
		return current, nil
	case !isRefused && (!current.open() || len(release.Body.Status.History) == 0):
		return current, nil
	}
	if err := checkNoUninstall(chartOf(release).Chart, all); err != nil {
		return current, err
	}
	found, err := b.readInstalled(ctx, release, all)
	switch {
	case err != nil:
		return current, fmt.Errorf("cannot tell what it shares with other Helm releases: %w", err)
	case isRefused:
		return b.handleRefusal(ctx, found, refused)
	case len(current.toTake) > 0:
		// Helm has refused nothing else if it got as far as storing a revision. A later change of the spec that needs no
		// upgrade has no outcome of its own, and only shows in Ready.
		ended := outcome(release) != nil || now == v1alpha1.ComponentReady
		if ended && !progressing(release) && found.Own.HasVersion(chartOf(release).Version) {
			current.taking, current.toTake = true, nil
		}
		return current, nil
	}
	if settled, err := found.compare(); !settled {
		return current, err
	}
	asked, err := b.rewriteCRDs(ctx, found)
	current.comparing = asked || err != nil
	return current, err
}

// outcome returns how Helm's action on the present spec has ended, or nil. Unlike Ready, the Released condition stays
// while Flux tries again.
func outcome(release *releaseObject) *metav1.Condition {
	released := meta.FindStatusCondition(release.Body.Status.Conditions, "Released")
	if released == nil || released.ObservedGeneration != release.Generation {
		return nil
	}
	return released
}

// refusedObject returns the object over which Helm has refused the present spec.
func refusedObject(release *releaseObject) (manifest.ID, bool) {
	if released := outcome(release); released != nil && released.Status == metav1.ConditionFalse {
		return manifest.Refused(released.Message)
	}
	return manifest.ID{}, false
}

// handleRefusal leaves the object out, so that Helm goes on to the next, or returns the conflict.
func (b *Backend) handleRefusal(ctx context.Context, found installed, refused manifest.ID) (check, error) {
	release, current := found.release, checkOf(found.release)
	if refused.Kind == manifest.CRD.Kind {
		return b.leaveOutCRDs(ctx, found, refused)
	}
	isRefused := func(object manifest.ID) bool {
		return object.Kind == refused.Kind && object.Name == refused.Name &&
			(object.Namespace == "" || object.Namespace == refused.Namespace)
	}
	shared, token := refused.Kind == manifest.Namespace.Kind, refused.String()
	for _, sibling := range found.siblings {
		token += string(sibling.UID)
		objects := found.Others[storageOf(sibling)].Objects()
		if i := slices.IndexFunc(objects, isRefused); i >= 0 && shared {
			return current.take(refused), nil
		} else if i >= 0 {
			return current, objectConflict(release, objects[i], sibling)
		}
	}
	owner, err := b.presentOwner(ctx, found, refused)
	switch token = hash.Digest(token); {
	case err != nil:
		return current, err
	case owner != "" && shared:
		return current.leave(refused), nil
	case owner != "":
		return current, component.Error{Reason: v1alpha1.ReasonObjectConflict, Message: refused.String() + " " + owner}
	case token == release.Body.Status.LastHandledReconcileAt:
		return current.take(refused), nil
	case token == release.Annotations[annotationRequestedAt]:
		return current, nil
	}
	// The object may have gone with its owner since Helm looked, so Flux first tries again.
	return current, b.releases.Annotate(ctx, tracked.Identify(release), map[string]*string{annotationRequestedAt: &token})
}

// leaveOutCRDs leaves out the refused CRD, and at the same time the others that its Helm release owns.
func (b *Backend) leaveOutCRDs(ctx context.Context, found installed, refused manifest.ID) (check, error) {
	next, spec := checkOf(found.release), found.release.Body.Spec.releaseSpec
	spec.ReleaseName = helmReleaseOf(found.release)
	theirs, named := ownerOfRefused(found.release)
	crds, err := b.listCRDs(ctx, "")
	for _, crd := range crds {
		together := named && manifest.Owner{Namespace: theirs.Namespace, Release: theirs.Name}.Owns(crd)
		switch id := idOfCRD(crd); {
		case crd.Name != refused.Name && (!together || found.Own.Renders(id)):
		case b.mayWrite(spec, crd):
			next = next.take(id)
		default:
			next = next.leave(id)
		}
	}
	return next, err
}

// compare looks for a conflict in the stored manifests, since Helm refuses nothing if two versions are installed at
// once. It reports whether there is none, and none can come.
func (i installed) compare() (settled bool, _ error) {
	if len(i.Own) == 0 {
		return false, nil
	}
	settled = !progressing(i.release)
	for _, sibling := range i.siblings {
		if checkOf(sibling).comparing && createdBefore(i.release, sibling) {
			continue // Its own check finds the conflict.
		}
		settled = settled && !i.aboutToRender(sibling)
		theirs := i.Others[storageOf(sibling)]
		for _, object := range (history.History{i.Own.Last()}).Objects() {
			if !manifest.Shared(object.GroupKind) && theirs.Renders(object) {
				return false, objectConflict(i.release, object, sibling)
			}
		}
	}
	return settled, nil
}

func createdBefore(a, b *releaseObject) bool {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name)) < 0
}

func objectConflict(release *releaseObject, object manifest.ID, other *releaseObject) error {
	return component.Error{Reason: v1alpha1.ReasonObjectConflict, Message: fmt.Sprintf(
		"%s %s also belongs to %s, so the two cannot run side by side; %s",
		object.Kind, object.Name, other.Name, manifest.ConflictAdvice(object, describe(release).Spec.Options))}
}

// otherOwner matches each part of a refused object's owner that differs from the Helm release that is being installed.
var otherOwner = regexp.MustCompile(
	`key "meta\.helm\.sh/release-(name|namespace)" must equal "[^"]*": current value is "([^"]+)"`)

// ownerOfRefused returns the Helm release that the refused object names as its owner, if that is another.
func ownerOfRefused(release *releaseObject) (owner types.NamespacedName, named bool) {
	owner = targetOf(release)
	for _, match := range otherOwner.FindAllStringSubmatch(outcome(release).Message, -1) {
		if match[1] == "name" {
			owner.Name = match[2]
		} else {
			owner.Namespace = match[2]
		}
	}
	return owner, owner != targetOf(release)
}

// presentOwner completes a sentence about the refused object with whose it is. It returns "" for one that an uninstall
// has left behind, such as a volume claim, which is free to take.
func (b *Backend) presentOwner(ctx context.Context, found installed, refused manifest.ID) (string, error) {
	owner, named := ownerOfRefused(found.release)
	// A post-renderer would drop both objects of one name, and Helm would then delete ours.
	hasNamesake := slices.ContainsFunc(found.Own.Objects(), func(object manifest.ID) bool {
		return object.Kind == refused.Kind && object.Name == refused.Name
	})
	if !named || hasNamesake {
		return fmt.Sprintf("exists, and does not belong to Helm release %s; delete it, or give it that release's labels "+
			"and annotations", targetOf(found.release)), nil
	}
	revisions, err := b.config.ReadHistory(ctx, owner.Namespace, owner.Name)
	if err != nil && !apierrors.IsForbidden(err) {
		return "", err
	}
	if err == nil && len(revisions) == 0 {
		// Flux may store its records in another namespace.
		everywhere, err := b.listEverywhere(ctx)
		installs := func(other *releaseObject) bool { return !remote(other) && targetOf(other) == owner }
		if !slices.ContainsFunc(everywhere, installs) {
			return "", err
		}
	}
	advice := manifest.ConflictAdvice(refused, describeSpec(found.release).Spec.Options)
	return fmt.Sprintf("belongs to Helm release %s; %s", owner, advice), nil
}
