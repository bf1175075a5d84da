package flux

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	helmhistory "github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// objectID names an object of a chart. A manifest does not say which kinds have a namespace, so only those that are
// known to have one get it here. At worst, an object is therefore kept for another of the same name.
type objectID struct {
	schema.GroupKind
	namespace, name string
}

// The API groups and the further kinds whose objects all have a namespace.
var (
	namespacedGroups = []string{"apps", "autoscaling", "batch", "monitoring.coreos.com", "policy"}
	namespacedKinds  = map[string][]string{
		"": {"ConfigMap", "LimitRange", "PersistentVolumeClaim", "Pod", "ResourceQuota", "Secret", "Service",
			"ServiceAccount"},
		"networking.k8s.io":         {"Ingress", "NetworkPolicy"},
		"rbac.authorization.k8s.io": {"Role", "RoleBinding"},
	}
)

func idOf(object manifest.ID) objectID {
	id := objectID{GroupKind: object.GroupKind, name: object.Name}
	if slices.Contains(namespacedGroups, id.Group) || slices.Contains(namespacedKinds[id.Group], id.Kind) {
		id.namespace = object.Namespace
	}
	return id
}

func compareIDs(a, b objectID) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.name, b.name),
		cmp.Compare(a.namespace, b.namespace))
}

// revision is one stored revision of a Helm release. Its metadata is the Secret's.
type revision struct {
	metav1.ObjectMeta
	release types.NamespacedName
	number  int
	// unreadable says why the fields below are missing.
	unreadable error

	chart, version string
	// config is the values, and values is their ValuesDigest.
	config   json.RawMessage
	values   string
	started  time.Time
	deployed bool
	pending  bool
	// applied is true if Helm is known to have written all objects, even if they did not become ready.
	applied bool
	// kept has each object of the manifest, and whether it is marked to be kept there.
	kept map[objectID]bool
}

func revisionQuery(namespace, name string) watch.Query {
	selector := "owner=helm,status notin (superseded,uninstalled)"
	if name != "" {
		selector += ",name=" + name
	}
	return watch.Query{
		Version: "v1", Kind: "Secret", Resource: "secrets", BuiltIn: true, Namespace: namespace, Selector: selector,
	}
}

func decodeRevision(raw []byte) (*revision, error) {
	secret, err := watch.JSON[corev1.Secret](raw)
	if err != nil {
		return nil, err
	}
	r := &revision{ObjectMeta: secret.ObjectMeta, kept: map[objectID]bool{}}
	r.release = types.NamespacedName{Namespace: secret.Namespace, Name: secret.Labels["name"]}
	r.number, _ = strconv.Atoi(secret.Labels["version"])
	r.deployed = secret.Labels["status"] == "deployed"
	r.pending = strings.HasPrefix(secret.Labels["status"], "pending-")
	if err := r.unpack(secret.Data["release"]); err != nil {
		r.unreadable = fmt.Errorf("cannot read Secret %s: %w", secret.Name, err)
	}
	return r, nil
}

// Helm records how far a failed action got only in its message.
var (
	failedBeforeApply = regexp.MustCompile(
		`pre-(install|upgrade)|(create|update|patch|apply) (resource|failed)|cannot patch`)
	failedAfterApply = regexp.MustCompile(
		`post-(install|upgrade)|not ready|stalled resources|timeout waiting for|timed out waiting|deadline exceeded`)
)

// storedRelease is the part of Helm's release that we read.
type storedRelease struct {
	Info struct {
		LastDeployed time.Time `json:"last_deployed"`
		Description  string
	}
	Chart struct {
		Metadata struct{ Name, Version string }
	}
	Config              json.RawMessage
	Manifest, Namespace string
}

func (r *revision) unpack(encoded []byte) error {
	stored, err := helmhistory.Unpack[storedRelease](encoded)
	if err != nil {
		return err
	}
	r.version, r.started = stored.Chart.Metadata.Version, stored.Info.LastDeployed
	r.chart, r.config, r.values = stored.Chart.Metadata.Name, stored.Config, component.ValuesDigest(stored.Config)
	message := stored.Info.Description
	r.applied = r.deployed || failedAfterApply.MatchString(message) && !failedBeforeApply.MatchString(message)
	if r.readManifest(stored.Manifest, cmp.Or(stored.Namespace, r.Namespace)) != nil {
		return errors.New("its manifest does not parse") // The cause could quote values.
	}
	return nil
}

func (r *revision) readManifest(text, namespace string) error {
	objects, err := manifest.Parse([]byte(text), namespace)
	for _, object := range objects {
		var head metav1.PartialObjectMetadata
		if err := json.Unmarshal(object.JSON, &head); err != nil {
			return microerror.Mask(err)
		}
		id := idOf(object.ID)
		earlier, seen := r.kept[id]
		r.kept[id] = head.Annotations["helm.sh/resource-policy"] == "keep" && (earlier || !seen)
	}
	return err
}

// history is the revisions of a Helm release whose objects may exist, the oldest first: the last one that was deployed,
// and the attempts since.
type history []*revision

func groupByRelease(revisions []*revision) map[types.NamespacedName]history {
	slices.SortFunc(revisions, func(a, b *revision) int { return cmp.Compare(a.number, b.number) })
	histories := map[types.NamespacedName]history{}
	for _, each := range revisions {
		if each.deployed {
			delete(histories, each.release)
		}
		histories[each.release] = append(histories[each.release], each)
	}
	return histories
}

func (h history) last() *revision {
	return h[len(h)-1]
}

// objects returns what the revisions render, sorted.
func (h history) objects() []objectID {
	objects := map[objectID]bool{}
	for _, each := range h {
		maps.Copy(objects, each.kept)
	}
	return slices.SortedFunc(maps.Keys(objects), compareIDs)
}

func (h history) renders(object objectID) bool {
	return slices.ContainsFunc(h, func(r *revision) bool {
		_, found := r.kept[object]
		return found
	})
}

// hasVersion reports whether a revision has that version of the chart. Flux finds v1.0.0 when it is asked for 1.0.0,
// and Helm stores what the chart says.
func (h history) hasVersion(version string) bool {
	return slices.ContainsFunc(h, func(r *revision) bool {
		return strings.TrimPrefix(r.version, "v") == strings.TrimPrefix(version, "v")
	})
}
