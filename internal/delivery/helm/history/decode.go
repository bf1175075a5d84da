package history

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/giantswarm/microerror"
	chartcommon "helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/release/common"
	release "helm.sh/helm/v4/pkg/release/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// maxUnpacked is far above any real release, which must fit a Secret when packed.
const maxUnpacked = 64 << 20

// Flux labels each object that it installs, and not the release.
var (
	fluxNamespace = regexp.MustCompile(`(?m)^ +helm\.toolkit\.fluxcd\.io/namespace: "?([a-z0-9-]+)`)
	fluxName      = regexp.MustCompile(`(?m)^ +helm\.toolkit\.fluxcd\.io/name: "?([a-z0-9.-]+)`)
)

// storedRelease is the part of Helm's release that we read. Templates and hooks are most of the rest.
type storedRelease struct {
	Info  release.Info
	Chart struct {
		Metadata struct{ Name, Version string }
		Files    []*chartcommon.File
	}
	Config   json.RawMessage
	Manifest string
}

// Decode decodes a Secret that Query selects. A release that cannot be unpacked gets the status unknown instead of an
// error, so that it does not hide the other releases.
func Decode(raw []byte) (*Revision, error) {
	secret, err := watch.JSON[corev1.Secret](raw)
	if err != nil {
		return nil, err
	}
	return Read(secret), nil
}

// Read returns the revision that a Secret stores.
func Read(secret *corev1.Secret) *Revision {
	revision := &Revision{
		ObjectMeta: secret.ObjectMeta,
		Owner: manifest.Owner{
			Namespace: secret.Namespace, Release: secret.Labels["name"],
			Home: cmp.Or(secret.Labels[LabelHome], secret.Namespace),
		},
	}
	revision.ManagedFields = nil
	revision.Number, _ = strconv.Atoi(secret.Labels["version"])
	stored, err := Unpack[storedRelease](secret.Data["release"])
	if err == nil {
		err = revision.fill(stored)
	}
	if err != nil {
		revision.Status, revision.Description = common.StatusUnknown, "Secret "+secret.Name+" cannot be read: "+err.Error()
	}
	return revision
}

func (r *Revision) fill(stored storedRelease) (err error) {
	r.Owner.Chart, r.Owner.Version = stored.Chart.Metadata.Name, stored.Chart.Metadata.Version
	r.Status, r.Description, r.LastAction = stored.Info.Status, stored.Info.Description, stored.Info.LastDeployed
	if stored.Info.Deleted.After(r.LastAction) {
		r.LastAction = stored.Info.Deleted
	}
	r.fillSpec(stored.Config)
	if r.Status == common.StatusDeployed {
		r.Objects, err = stored.objects(r.Namespace)
	}
	if r.Applied() == "" {
		r.Flux = [2]string{firstGroup(fluxNamespace, stored.Manifest), firstGroup(fluxName, stored.Manifest)}
		return nil // Its objects only tell whether it is ready.
	}
	return err
}

func (r *Revision) fillSpec(values []byte) {
	var annotated component.Observed
	annotated.ReadAnnotations(r.Annotations)
	r.Spec = component.Spec{
		Catalog: r.Annotations[AnnotationCatalog],
		Chart:   r.Owner.Chart,
		Version: cmp.Or(r.Annotations[AnnotationVersion], r.Owner.Version),
		Options: annotated.Spec.Options,
	}
	switch {
	case r.Spec.ValuesFrom != "":
		r.Spec.Values, r.MergedValues = r.Annotations[AnnotationValues], component.ValuesDigest(values)
	case r.Applied() == "": // Its values may be secret, and a spec is shown.
	case r.Applied() != r.Spec.Digest(): // An adopted release keeps values that are not part of its spec.
		r.Spec.Values = component.ValuesDigest(values)
	}
}

func (s storedRelease) objects(namespace string) ([]manifest.Object, error) {
	objects := []manifest.Object{}
	files := chart.Chart{Metadata: &chart.Metadata{}, Files: s.Chart.Files}
	for _, crd := range files.CRDObjects() {
		parsed, err := manifest.ParseCRDs(crd.File.Data, namespace)
		if err != nil {
			return nil, err
		}
		objects = append(objects, parsed...)
	}
	rendered, err := manifest.Parse([]byte(s.Manifest), namespace)
	if err != nil {
		return nil, err
	}
	return append(objects, rendered...), nil
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return strings.Clone(match[1]) // Or the whole manifest would stay in memory.
	}
	return ""
}

// Unpack decodes a stored release into the fields that T has. Helm does not export its own decoder.
func Unpack[T any](encoded []byte) (T, error) {
	var stored T
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(encoded)))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(unzipped, maxUnpacked)).Decode(&stored)
	}
	return stored, microerror.Mask(err)
}
