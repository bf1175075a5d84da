package standin

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/kustomize/api/krusty"
	kustomize "sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// helmClient writes and deletes the objects of one Helm release by the rules of the Helm in helm-controller. It takes
// over objects and deletes them without asking who owns them. It stores only the last revision.
type helmClient struct {
	client client.Client
	// release has the namespace of Helm's records, and target is that of the objects.
	release       types.NamespacedName
	target, chart string
	values        jsonObject
}

// upgrade applies the manifest, and deletes what only the last one had, unless the live object is marked to be kept.
func (h helmClient) upgrade(ctx context.Context, version, manifest string) error {
	_, before, err := h.last(ctx)
	if err != nil {
		return err
	}
	objects, err := h.parse(manifest)
	if err != nil {
		return err
	}
	for _, object := range objects {
		h.stamp(object)
		// All releases share one field manager, so an apply also removes what another release has set.
		err := h.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object.DeepCopy()),
			client.FieldOwner("helm-controller"), client.ForceOwnership)
		if err != nil {
			return h.fail(ctx, version, manifest, err)
		}
		before = slices.DeleteFunc(before, func(old *unstructured.Unstructured) bool {
			return old.GetKind() == object.GetKind() && old.GetName() == object.GetName()
		})
	}
	for _, dropped := range before {
		if err := h.client.Get(ctx, client.ObjectKeyFromObject(dropped), dropped); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	if err := h.deleteUnkept(ctx, before); err != nil {
		return err
	}
	if slices.ContainsFunc(objects, isClaim) {
		return h.fail(ctx, version, manifest, errors.New("timeout waiting for: [PersistentVolumeClaim]"))
	}
	return h.store(ctx, version, "deployed", "", manifest)
}

func (h helmClient) stamp(object *unstructured.Unstructured) {
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), h.owner()))
}

// owner returns the annotations that Helm puts on the release's objects.
func (h helmClient) owner() labels.Set {
	return labels.Set{"meta.helm.sh/release-name": h.release.Name, "meta.helm.sh/release-namespace": h.target}
}

// otherOwner returns Helm's words for each of those annotations that the object does not have, or "".
func (h helmClient) otherOwner(object *unstructured.Unstructured) (text string) {
	owner := h.owner()
	for _, key := range slices.Sorted(maps.Keys(owner)) {
		if current, found := object.GetAnnotations()[key]; !found {
			text += fmt.Sprintf("; annotation validation error: missing key %q: must be set to %q", key, owner[key])
		} else if current != owner[key] {
			text += fmt.Sprintf("; annotation validation error: key %q must equal %q: current value is %q",
				key, owner[key], current)
		}
	}
	return text
}

// checkOwnership returns Helm's error about the first object of the manifest that exists and is not this release's.
func (h helmClient) checkOwnership(ctx context.Context, manifest string) error {
	objects, err := h.parse(manifest)
	for _, object := range objects {
		err := h.client.Get(ctx, client.ObjectKeyFromObject(object), object)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if mismatch := h.otherOwner(object); err == nil && mismatch != "" {
			return fmt.Errorf("%s %q in namespace %q exists and cannot be imported into the current release: "+
				"invalid ownership metadata%s", object.GetKind(), object.GetName(), object.GetNamespace(), mismatch)
		}
	}
	return err
}

// isClaim reports whether the object is a volume claim. Helm waits in vain for one, since nothing here binds it.
func isClaim(object *unstructured.Unstructured) bool {
	return object.GetKind() == "PersistentVolumeClaim"
}

func (h helmClient) fail(ctx context.Context, version, manifest string, cause error) error {
	return errors.Join(cause, h.store(ctx, version, "failed", cause.Error(), manifest))
}

// uninstall deletes the objects of the last manifest, except those that are marked to be kept in it.
func (h helmClient) uninstall(ctx context.Context) error {
	secret, objects, err := h.last(ctx)
	if secret == nil || err != nil {
		return err
	}
	if err := h.deleteUnkept(ctx, objects); err != nil {
		return err
	}
	return client.IgnoreNotFound(h.client.Delete(ctx, secret))
}

func (h helmClient) deleteUnkept(ctx context.Context, objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		if object.GetAnnotations()["helm.sh/resource-policy"] == "keep" {
			continue
		}
		if err := h.client.Delete(ctx, object); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// last returns the Secret and the objects of the last revision, or nil.
func (h helmClient) last(ctx context.Context) (*corev1.Secret, []*unstructured.Unstructured, error) {
	var secrets corev1.SecretList
	err := h.client.List(ctx, &secrets, client.InNamespace(h.release.Namespace),
		client.MatchingLabels{"owner": "helm", "name": h.release.Name})
	if err != nil || len(secrets.Items) == 0 {
		return nil, nil, err
	}
	secret := new(slices.MaxFunc(secrets.Items, func(a, b corev1.Secret) int { return numberOf(&a) - numberOf(&b) }))
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(secret.Data["release"])))
	if err != nil {
		return nil, nil, microerror.Mask(err)
	}
	var stored struct{ Manifest string }
	if err := json.NewDecoder(unzipped).Decode(&stored); err != nil {
		return nil, nil, microerror.Mask(err)
	}
	objects, err := h.parse(stored.Manifest)
	return secret, objects, err
}

func numberOf(revision *corev1.Secret) int {
	number, _ := strconv.Atoi(revision.Labels["version"])
	return number
}

// store replaces the last revision with a new one, in Helm's format.
func (h helmClient) store(ctx context.Context, version, status, description, manifest string) error {
	last, _, err := h.last(ctx)
	if err != nil {
		return err
	}
	number := 1
	if last != nil {
		number += numberOf(last)
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err = json.NewEncoder(zipper).Encode(jsonObject{
		"name": h.release.Name, "namespace": h.target, "version": number, "manifest": manifest, "config": h.values,
		"info":  jsonObject{"status": status, "description": description, "last_deployed": time.Now()},
		"chart": jsonObject{"metadata": jsonObject{"name": h.chart, "version": version}},
	})
	if err := errors.Join(err, zipper.Close()); err != nil {
		return microerror.Mask(err)
	}
	err = h.client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: h.release.Namespace, Name: fmt.Sprintf("sh.helm.release.v1.%s.v%d", h.release.Name, number),
			Labels: map[string]string{
				"owner": "helm", "name": h.release.Name, "status": status, "version": strconv.Itoa(number),
			},
		},
		Data: map[string][]byte{"release": base64.StdEncoding.AppendEncode(nil, packed.Bytes())},
	})
	if err != nil || last == nil {
		return err
	}
	return h.client.Delete(ctx, last)
}

func (h helmClient) parse(manifest string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifest)); ; {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, microerror.Mask(err)
		}
		if namespaced, _ := h.client.IsObjectNamespaced(object); namespaced {
			object.SetNamespace(cmp.Or(object.GetNamespace(), h.target))
		}
		objects = append(objects, object)
	}
}

// kustomizing serializes Kustomize, which has global state.
var kustomizing sync.Mutex

// postRender runs Kustomize on a manifest.
func postRender(manifest string, settings kustomize.Kustomization) (string, error) {
	if manifest == "" {
		return "", nil
	}
	settings.Resources = []string{"manifest.yaml"}
	raw, err := json.Marshal(settings)
	files := filesys.MakeFsInMemory()
	err = errors.Join(err, files.WriteFile("manifest.yaml", []byte(manifest)), files.WriteFile("kustomization.yaml", raw))
	if err != nil {
		return "", microerror.Mask(err)
	}
	kustomizing.Lock()
	defer kustomizing.Unlock()
	objects, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, ".")
	if err != nil {
		return "", microerror.Mask(err)
	}
	rendered, err := objects.AsYaml()
	return string(rendered), microerror.Mask(err)
}
