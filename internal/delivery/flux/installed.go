package flux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// installed is what Helm has stored for one HelmRelease and for the Helm releases around it. Helm deletes by these
// records, whoever owns an object now, so only they show what an uninstall or upgrade would do.
type installed struct {
	release *releaseObject
	own     history
	// others are the other Helm releases, whatever made them, except those that Flux is uninstalling.
	others map[types.NamespacedName]history
	// siblings are the other HelmReleases of the same chart.
	siblings []*releaseObject
}

// exposure is an object that must stay, and that Helm could delete.
type exposure struct {
	object     objectID
	unmarkedBy *revision
}

// readInstalled reads Helm's records live. all is every HelmRelease of the namespace.
func (b *Backend) readInstalled(ctx context.Context, release *releaseObject, all []*releaseObject) (installed, error) {
	if remote(release) {
		return installed{}, errors.New("the HelmRelease has a kubeConfig, so Helm's records are in another cluster")
	}
	found := installed{release: release, siblings: siblingsOf(release, all)}
	namespaces := sets.New(release.Namespace, storageOf(release).Namespace)
	var leaving []types.NamespacedName
	for _, other := range all {
		switch {
		case other.Name == release.Name || remote(other):
		case uninstalling(other):
			leaving = append(leaving, storageOf(other))
		case slices.Contains(found.siblings, other) || describe(other).Spec.Namespace != "":
			namespaces.Insert(storageOf(other).Namespace)
		}
	}

	histories, err := b.readHistories(ctx, "", sets.List(namespaces)...)
	if err != nil {
		return installed{}, err
	}
	found.own, found.others = histories[storageOf(release)], histories
	for _, storage := range append(leaving, storageOf(release)) {
		delete(found.others, storage)
	}
	return found, found.unreadable()
}

// siblingsOf returns the other HelmReleases of the same chart, by name, except those that Flux is uninstalling.
func siblingsOf(release *releaseObject, all []*releaseObject) (siblings []*releaseObject) {
	for _, other := range all {
		if other.Name != release.Name && chartOf(other).Chart == chartOf(release).Chart && !remote(other) &&
			!uninstalling(other) {
			siblings = append(siblings, other)
		}
	}
	slices.SortFunc(siblings, func(a, b *releaseObject) int { return cmp.Compare(a.Name, b.Name) })
	return siblings
}

// readHistory reads the records of one Helm release live.
func (b *Backend) readHistory(ctx context.Context, storage types.NamespacedName) (history, error) {
	histories, err := b.readHistories(ctx, storage.Name, storage.Namespace)
	return histories[storage], err
}

// readHistories reads the records of the Helm releases of that name, or of all if it is "".
func (b *Backend) readHistories(
	ctx context.Context, name string, namespaces ...string,
) (map[types.NamespacedName]history, error) {
	var revisions []*revision
	for _, namespace := range namespaces {
		listed, err := watch.List(ctx, b.config.Client, revisionQuery(namespace, name), decodeRevision)
		if apierrors.IsForbidden(err) {
			err = fmt.Errorf("grant the operator list on secrets there: %w", err)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read Helm's Secrets in namespace %s: %w", namespace, err)
		}
		revisions = append(revisions, listed...)
	}
	return groupByRelease(revisions), nil
}

// ofOthers returns the revisions of all other Helm releases, in no order.
func (i installed) ofOthers() history {
	return slices.Concat(slices.Collect(maps.Values(i.others))...)
}

// unreadable returns an error if a revision of the chart cannot be read. One of an unrelated chart blocks nothing.
func (i installed) unreadable() error {
	revisions := slices.Clone(i.own)
	for _, sibling := range i.siblings {
		revisions = append(revisions, i.others[storageOf(sibling)]...)
	}
	for _, each := range revisions {
		if each.unreadable != nil {
			return each.unreadable
		}
	}
	return nil
}

// runs reports whether the spec is the one that Helm last deployed. Going back to it deletes nothing, and is the way
// out for a HelmRelease that names a chart version which does not exist.
func (i installed) runs(spec component.Spec) bool {
	chart := chartOf(i.release)
	return len(i.own) == 1 && i.own[0].deployed && i.own.hasVersion(spec.Version) && i.own[0].values == spec.Values &&
		chart.Chart == spec.Chart && chart.SourceRef.Name == spec.Catalog && chart.Version != spec.Version &&
		spec.ValuesFrom == ""
}

// mustStay returns the objects of the revisions that hold data, or that another Helm release renders too.
func (i installed) mustStay(revisions ...*revision) []objectID {
	others := i.ofOthers()
	return slices.DeleteFunc(history(revisions).objects(), func(object objectID) bool {
		return !manifest.Kept(object.GroupKind) && !others.renders(object)
	})
}

// exposedToUninstall returns what must stay and an uninstall would delete. Helm deletes every object that is not marked
// in the last revision's manifest.
func (i installed) exposedToUninstall() []exposure {
	if len(i.own) == 0 {
		return nil
	}
	var exposed []exposure
	for _, object := range i.mustStay(i.own.last()) {
		if !i.own.last().kept[object] {
			exposed = append(exposed, exposure{object, i.own.last()})
		}
	}
	return exposed
}

// exposedToUpgrade returns what must stay and an upgrade would delete, if its manifest lacked the object. Here Helm
// looks for the mark on the live object, so it counts which Helm release wrote that last.
func (i installed) exposedToUpgrade() []exposure {
	writes := append(i.ofOthers(), i.own...)
	slices.SortFunc(writes, func(a, b *revision) int { return b.started.Compare(a.started) })
	var exposed []exposure
	for _, object := range i.mustStay(i.own...) {
		last := slices.IndexFunc(writes, func(r *revision) bool {
			kept, rendered := r.kept[object]
			return rendered && (!kept || r.applied)
		})
		if last >= 0 && !writes[last].kept[object] {
			exposed = append(exposed, exposure{object, writes[last]})
		}
	}
	return exposed
}

// checkSettled returns an error while Flux is about to store a revision that may change what an uninstall deletes.
func (i installed) checkSettled() error {
	stored := len(i.own) > 0 && i.own.last().pending // Helm stores a revision before it applies it.
	if runningHelm(i.release) && !stored && (len(i.siblings) > 0 || !marks(i.release, nil)) {
		return errors.New("Flux is installing or upgrading it") //nolint:staticcheck // Flux is a name.
	}
	for _, sibling := range i.siblings {
		// One that Helm has refused stores nothing until its spec changes, or the object goes.
		if _, refused := refusedObject(sibling); len(i.own) > 0 && i.aboutToRender(sibling) && !refused {
			return fmt.Errorf("HelmRelease %s runs the same chart, and Flux has not rendered it yet", sibling.Name)
		}
	}
	return nil
}

// aboutToRender reports whether Flux is at work on a sibling, and has not yet stored its version.
func (i installed) aboutToRender(sibling *releaseObject) bool {
	return progressing(sibling) && !sibling.Body.Spec.Suspend &&
		!i.others[storageOf(sibling)].hasVersion(chartOf(sibling).Version)
}

// overwritten returns the highest version of the chart if this lower one has written over its objects, or else nil.
func (i installed) overwritten() *releaseObject {
	if len(i.own) == 0 {
		return nil
	}
	var highest *releaseObject
	latest := i.own.last()
	for _, sibling := range i.siblings {
		if theirs := i.others[storageOf(sibling)]; len(theirs) > 0 && higher(theirs.last().version, latest.version) {
			highest, latest = sibling, theirs.last()
		}
	}
	if highest == nil || latest.started.After(i.own.last().started) ||
		!slices.ContainsFunc(i.mustStay(i.own.last()), history{latest}.renders) {
		return nil
	}
	return highest
}

func higher(a, b string) bool {
	first, firstErr := semver.NewVersion(a)
	second, secondErr := semver.NewVersion(b)
	return firstErr == nil && secondErr == nil && first.GreaterThan(second)
}
