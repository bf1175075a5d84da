package apps

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/delivery/history"
	"github.com/release-operator/release-operator/internal/delivery/manifest"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/watch"
	planapps "github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/installed"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// labelFluxNamespace is on each object that Flux installs.
const labelFluxNamespace = "helm.toolkit.fluxcd.io/namespace"

var ownMark = regexp.MustCompile(`(?m)^ +` + regexp.QuoteMeta(annotationValues) + `: "?(\w+)`)

// revision is the little that is kept of a revision that Helm has stored in a cluster.
type revision struct {
	*history.Revision
	writer, mark string
	// crds are those of its chart's crds folder, by name.
	crds map[string][][]byte
}

func decodeRevision(raw []byte) (*revision, error) {
	var secret corev1.Secret
	if err := json.Unmarshal(raw, &secret); err != nil {
		return nil, fmt.Errorf("a Secret of Helm's is not valid: %w", errInvalid)
	}
	stored := history.Read(&secret)
	r := &revision{crds: history.History{stored}.BundledCRDs()}
	if match := ownMark.FindStringSubmatch(stored.Manifest); match != nil {
		r.mark = strings.Clone(match[1])
	}
	for _, entry := range secret.ManagedFields {
		if entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:release"`)) {
			r.writer = entry.Manager
		}
	}
	r.Revision = &history.Revision{
		ObjectMeta: metav1.ObjectMeta{Namespace: secret.Namespace, Name: secret.Name}, Release: stored.Release,
		Number: stored.Number, Status: stored.Status, Chart: stored.Chart, Version: stored.Version, Values: stored.Values,
	}
	return r, nil
}

// readRevisions reads the Helm releases of those names in any namespace, the newest revision first.
func (c *connection) readRevisions(ctx context.Context, names []string) ([]*revision, error) {
	query := history.Query("")
	query.Selector += ",status notin (superseded,uninstalled),name in (" + strings.Join(names, ",") + ")"
	revisions, err := watch.List(ctx, c.Client, query, decodeRevision)
	slices.SortFunc(revisions, func(a, b *revision) int { return cmp.Compare(b.Number, a.Number) })
	return revisions, err
}

// otherName returns the name of a Helm release that somebody has made of the target's chart in its namespace, or "".
func (c *connection) otherName(ctx context.Context, target installed.Target) (string, error) {
	deployed, known := c.deployed[target.Namespace]
	if !known {
		query := history.Query(target.Namespace)
		query.Selector += ",status=deployed"
		var err error
		if deployed, err = watch.List(ctx, c.Client, query, decodeRevision); err != nil {
			return "", err
		}
		c.deployed[target.Namespace] = deployed
	}
	for _, r := range deployed {
		if r.Chart == target.Chart.Name && r.mark == "" {
			return r.Release.Name, nil
		}
	}
	return "", nil
}

// readHelmCharts returns the names of the HelmCharts of k3s and RKE2, by the Helm releases that they manage. Their Jobs run
// the helm command, so a Helm release itself does not show that.
func (c *connection) readHelmCharts(ctx context.Context) (map[types.NamespacedName]string, error) {
	type helmChart struct {
		Metadata metadata
		Spec     struct{ TargetNamespace string }
	}
	resource := schema.GroupVersionResource{Group: "helm.cattle.io", Version: "v1", Resource: "helmcharts"}
	list, err := kube.Read[struct{ Items []helmChart }](ctx, c.Kube.Request(http.MethodGet, resource, metav1.NamespaceAll))
	charts := map[types.NamespacedName]string{}
	for _, chart := range list.Items {
		if _, unmanaged := chart.Metadata.Annotations[planapps.AnnotationUnmanaged]; !unmanaged {
			release := types.NamespacedName{Namespace: cmp.Or(chart.Spec.TargetNamespace, chart.Metadata.Namespace), Name: chart.Metadata.Name}
			charts[release] = "HelmChart.helm.cattle.io " + chart.Metadata.Namespace + "/" + chart.Metadata.Name
		}
	}
	return charts, client.IgnoreNotFound(err)
}

// find describes the Helm release that an app would become, or else one of its name and chart in another namespace. It also
// returns the revision that runs, or nil.
func find(revisions []*revision, target installed.Target) (found planapps.HelmRelease, running *revision) {
	matching := func(matches func(*revision) bool) []*revision {
		return slices.DeleteFunc(slices.Clone(revisions), func(r *revision) bool { return r.Release.Name != target.ReleaseName || !matches(r) })
	}
	own := matching(func(r *revision) bool { return r.Namespace == target.Namespace })
	if len(own) == 0 {
		if own = matching(func(r *revision) bool { return r.Chart == target.Chart.Name }); len(own) == 0 {
			return found, nil
		}
	}
	last := own[0]
	deployed := slices.IndexFunc(own, func(r *revision) bool { return r.Status == "deployed" })
	running = own[max(deployed, 0)]
	return planapps.HelmRelease{
		Namespace: last.Namespace, Chart: running.Chart, Version: running.Version, Deployed: deployed >= 0,
		Busy: last.Busy(), Failed: last.Failed(), Latest: last.Version, Writer: last.writer, HasValues: running.HasValues(),
		Ours: last.mark != "", OursWithAdoptedValues: last.mark == valuesAdopted,
	}, running
}

// existing is what a cluster has of an app that is to be installed or upgraded.
type existing struct {
	planapps.HelmRelease
	// values are those that it runs with.
	values []byte
	// ownsCRDs is true if its chart's crds folder may replace the CRDs that exist.
	ownsCRDs, hooksDeleteData bool
}

// examine finds the Helm release of a target, and what an upgrade to that would put at risk.
func (c *connection) examine(ctx context.Context, revisions []*revision, target installed.Target) (existing, error) {
	release, running := find(revisions, target)
	found := existing{HelmRelease: release}
	found.HelmChart = c.helmCharts[target.Release()]
	if release.Namespace == "" {
		name, err := c.otherName(ctx, target)
		found.OtherName = name
		return found, err
	}
	if release.Namespace != target.Namespace {
		return found, nil
	}
	all, err := history.List(ctx, c.Client, target.ReleaseName, target.Namespace)
	if err != nil {
		return found, err
	}
	own := all[running.Release]
	if unmarked := (history.Installed{Own: own}).UnprotectedFromUpgrade(); len(unmarked) > 0 {
		found.Unmarked = "Helm deletes " + unmarked[0].Object.String() + " if the new chart lacks it, unless you annotate it helm.sh/resource-policy=keep"
	}
	if cause := own.CheckUnmarkable(history.Upgrade); cause != nil {
		found.Unmarkable = cause.Error()
	}
	found.values, found.hooksDeleteData = running.Values, own.CheckHooksSpareData(history.Upgrade) != nil
	found.ownsCRDs, err = c.ownsCRDs(ctx, revisions, target)
	return found, err
}

// ownsCRDs reports whether the chart is known to have a crds folder, and none of its CRDs may be newer than the target's. A
// rollback leaves those of the revision that failed, so that counts too.
func (c *connection) ownsCRDs(ctx context.Context, revisions []*revision, target installed.Target) (bool, error) {
	bundled := map[string][][]byte{}
	for _, r := range revisions {
		if r.Release == target.Release() && !version.IsHigher(installed.Plain(r.Version), target.Chart.Version) {
			for name, crds := range r.crds {
				bundled[name] = append(bundled[name], crds...)
			}
		}
	}
	for name, rendered := range bundled {
		crd, err := c.Definition(ctx, name)
		if err = client.IgnoreNotFound(err); err != nil || manifest.MayBeNewer(crd, rendered...) {
			return false, err
		}
	}
	return len(bundled) > 0, nil
}

// hasReadyNode looks at the first nodes only, which are all that a new cluster has.
func (c *connection) hasReadyNode(ctx context.Context) (bool, error) {
	nodes, err := kube.Read[corev1.NodeList](ctx, c.Kube.Request(http.MethodGet, corev1.SchemeGroupVersion.WithResource("nodes"), "").Param("limit", "50"))
	return slices.ContainsFunc(nodes.Items, func(node corev1.Node) bool {
		return slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
			return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
		})
	}), err
}

// whyNotUninstall returns what an uninstall would delete that must stay, or "".
func (c *connection) whyNotUninstall(ctx context.Context, target installed.Target) (string, error) {
	key := target.Release()
	if chart := c.helmCharts[key]; chart != "" {
		return chart + " manages it too", nil
	}
	all, err := history.List(ctx, c.Client, "", metav1.NamespaceAll)
	found := history.Installed{Own: all[key], Others: all}
	delete(all, key)
	if unprotected := found.UnprotectedFromUninstall(); len(unprotected) > 0 {
		return "it would delete " + unprotected[0].Object.String() + ", which holds data or is another Helm release's too", err
	}
	if cause := found.Own.CheckUnmarkable(history.Uninstall); cause != nil {
		return cause.Error(), err
	}
	return "", err
}
