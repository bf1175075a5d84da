package flux

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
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

	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// maxUnpacked is far above any real revision, which must fit a Secret when packed.
const maxUnpacked = 64 << 20

// objectID names an object of a chart. It has no namespace, because a manifest does not say which kinds have one. At
// worst, an object is therefore kept for another of the same name.
type objectID struct {
	schema.GroupKind
	name string
}

func compareIDs(a, b objectID) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.name, b.name))
}

// revision is one stored revision of a Helm release. Its metadata is the Secret's.
type revision struct {
	metav1.ObjectMeta
	release types.NamespacedName
	number  int
	// unreadable says why the fields below are missing.
	unreadable error

	version string
	// values is their ValuesDigest.
	values   string
	started  time.Time
	deployed bool
	pending  bool
	// applied is true if Helm is known to have written all objects, even if they did not become ready.
	applied bool
	// kept has each object of the manifest, and whether it is marked to be kept there.
	kept map[objectID]bool
}

func revisionQuery(namespace string) watch.Query {
	return watch.Query{
		Version: "v1", Kind: "Secret", Resource: "secrets", BuiltIn: true, Namespace: namespace,
		Selector: "owner=helm,status notin (superseded,uninstalled)",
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

func (r *revision) unpack(encoded []byte) error {
	var stored struct {
		Info struct {
			LastDeployed time.Time `json:"last_deployed"`
			Description  string
		}
		Chart    struct{ Metadata struct{ Version string } }
		Config   json.RawMessage
		Manifest string
	}
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(encoded)))
	if err != nil {
		return microerror.Mask(err)
	}
	if err := json.NewDecoder(io.LimitReader(unzipped, maxUnpacked)).Decode(&stored); err != nil {
		return microerror.Mask(err)
	}
	r.version, r.started = stored.Chart.Metadata.Version, stored.Info.LastDeployed
	r.values = component.ValuesDigest(stored.Config)
	message := stored.Info.Description
	r.applied = r.deployed || failedAfterApply.MatchString(message) && !failedBeforeApply.MatchString(message)

	objects, err := manifest.Parse([]byte(stored.Manifest), "")
	for _, object := range objects {
		var head metav1.PartialObjectMetadata
		if err := json.Unmarshal(object.JSON, &head); err != nil {
			return microerror.Mask(err)
		}
		id := objectID{object.GroupKind, object.Name}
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

func (h history) renders(object objectID) bool {
	return slices.ContainsFunc(h, func(r *revision) bool {
		_, found := r.kept[object]
		return found
	})
}

func (h history) hasVersion(version string) bool {
	return slices.ContainsFunc(h, func(r *revision) bool { return r.version == version })
}
