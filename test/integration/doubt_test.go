package integration

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

func (w *world) useUnknown(release string, phrases ...string) check {
	return all([]check{
		w.condition(release, v1alpha1.ConditionInUse, metav1.ConditionUnknown,
			v1alpha1.ReasonSourceUnreadable, phrases...),
		w.statusOf(release, func(status v1alpha1.ReleaseStatus) bool { return status.InUse }),
	})
}

// runUsedDeprecatedRelease leaves v1.0.0 running for its one cluster, and the operator stopped.
func (w *world) runUsedDeprecatedRelease() (kept check) {
	w.t.Helper()
	w.create(deprecated("v1.0.0", "api@1.0.0"), w.cluster("prod", "1.0.0"))
	o := w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.inUse("v1.0.0"))
	o.stop()
	return w.sameApps()
}

func TestForbiddenClustersRemoveNothing(t *testing.T) {
	for _, verb := range []string{"list", "watch"} {
		t.Run(verb, func(t *testing.T) {
			w := newWorld(t).withStandIns()
			kept := w.runUsedDeprecatedRelease()
			role := w.useRole()
			role.deny(clusterKind.Group, verb)
			w.create(deprecated("v0.9.0", "api@0.9.0"), active("v2.0.0", "api@2.0.0"), w.v4App("stray-1.0.0"))

			o := w.startOperator()
			w.eventually(w.useUnknown("v1.0.0", "Cluster.cluster.x-k8s.io", "forbidden"),
				w.useUnknown("v0.9.0"), w.ready("v2.0.0"),
				o.answers("/readyz", http.StatusServiceUnavailable, "forbidden"),
				o.logged("permission", verb, "clusters"))
			w.delete(releaseKind, "v1.0.0")
			w.consistently(kept, w.apps("api-1.0.0", "api-2.0.0", "stray-1.0.0"), w.useUnknown("v2.0.0"))

			role.allowAll()
			w.eventually(w.inUse("v1.0.0"), w.unused("v0.9.0"), w.apps("api-1.0.0", "api-2.0.0"),
				kept, o.answers("/readyz", http.StatusOK))
		})
	}
}

func TestUnreachableDiscoveryRemovesNothing(t *testing.T) {
	faults := map[string]http.HandlerFunc{
		"fails": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"hangs": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		// An API server that has just started may not list its CRDs yet.
		"denies the group": http.NotFound,
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).withStandIns()
			kept := w.runUsedDeprecatedRelease()
			p := w.startProxy()
			p.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
				affected := strings.HasPrefix(r.URL.Path, "/apis/"+clusterKind.Group)
				if affected {
					fault(w, r)
				}
				return affected
			})
			w.create(active("v2.0.0", "api@2.0.0"))
			w.startOperator(p.flag)
			w.eventually(w.useUnknown("v1.0.0", "Cluster.cluster.x-k8s.io"), w.ready("v2.0.0"))
			w.consistently(kept)
		})
	}
}

func (w *world) editClusterCRD(edit func(*apiextensionsv1.CustomResourceDefinitionSpec)) {
	w.t.Helper()
	w.eventually(func() error {
		var definition apiextensionsv1.CustomResourceDefinition
		key := client.ObjectKey{Name: "clusters." + clusterKind.Group}
		if err := w.Client.Get(w.t.Context(), key, &definition); err != nil {
			return err
		}
		edit(&definition.Spec)
		return w.Client.Update(w.t.Context(), &definition)
	})
}

func TestAClusterCRDThatCannotBeServedRemovesNothing(t *testing.T) {
	w := newWorld(t).withStandIns()
	kept := w.runUsedDeprecatedRelease()
	w.startOperator()

	w.editClusterCRD(func(spec *apiextensionsv1.CustomResourceDefinitionSpec) { spec.Versions[0].Served = false })
	w.eventually(w.useUnknown("v1.0.0", "no version of it is served"))
	w.consistently(kept)
	w.editClusterCRD(func(spec *apiextensionsv1.CustomResourceDefinitionSpec) { spec.Versions[0].Served = true })
	w.eventually(w.inUse("v1.0.0"))

	// A newer version whose conversion webhook is down: the Service does not exist.
	w.editClusterCRD(func(spec *apiextensionsv1.CustomResourceDefinitionSpec) {
		newer := spec.Versions[0]
		newer.Name, newer.Storage, newer.Served = "v1", false, true
		spec.Versions[0].Served = false
		spec.Versions = append(spec.Versions[:1], newer)
		spec.Conversion = &apiextensionsv1.CustomResourceConversion{
			Strategy: apiextensionsv1.WebhookConverter,
			Webhook: &apiextensionsv1.WebhookConversion{
				ConversionReviewVersions: []string{"v1"},
				ClientConfig: &apiextensionsv1.WebhookClientConfig{
					Service: &apiextensionsv1.ServiceReference{Namespace: w.namespace, Name: "absent"},
				},
			},
		}
	})
	w.eventually(w.useUnknown("v1.0.0", "conversion webhook"))
	w.consistently(kept)
}

func TestClustersAreFoundAcrossClusterAPIUpgrades(t *testing.T) {
	generations := clustertest.RealCRDs(t, "cluster-capi-v0.3", "cluster-capi-v1.0", "cluster-capi-v1.14")
	w := newWorldWith(t, crds.All(), standin.AppCRD, standin.ConfigCRD, generations[0]).withStandIns()
	oldest := clusterKind
	oldest.Version = "v1alpha3"
	w.createLabelled(oldest, "prod", map[string]string{standin.ReleaseLabel: "1.0.0"})
	w.create(deprecated("v1.0.0", "api@1.0.0"), deprecated("v2.0.0", "api@2.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.inUse("v1.0.0"))
	kept, neverUnused := w.sameApps(), w.watchForUnused("v1.0.0")

	// As Cluster API's own upgrade does: rewrite the objects, then drop the old stored version.
	w.must(w.InstallCRDs(t.Context(), generations[1]))
	stored := clusterKind
	stored.Version = "v1beta1"
	w.annotate(stored, "prod", "rewritten", "true")
	w.patchStatus(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"),
		"clusters."+clusterKind.Group, `{"storedVersions":["v1beta1"]}`)
	w.must(w.InstallCRDs(t.Context(), generations[2]))

	w.eventually(func() error { return w.Client.Create(t.Context(), w.cluster("new", "2.0.0")) })
	w.eventually(w.heldBy("v2.0.0", "new:ReleaseLabel"), w.heldBy("v1.0.0", "prod:ReleaseLabel"))
	w.consistently(kept, neverUnused)
}

// watchForUnused returns a check that fails once any version of the release has been seen not in use.
func (w *world) watchForUnused(name string) check {
	w.t.Helper()
	changes, err := w.Client.Watch(w.t.Context(), &v1alpha1.ReleaseList{}, client.MatchingFields{"metadata.name": name},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: w.mustGet(releaseKind, name).GetResourceVersion()}})
	w.must(err)
	w.t.Cleanup(changes.Stop)
	return func() error {
		for {
			select {
			case change := <-changes.ResultChan():
				release, ok := change.Object.(*v1alpha1.Release)
				if !ok {
					return errors.New("the watch of releases ended")
				}
				if !release.Status.InUse {
					return errors.New(name + " was reported unused")
				}
			default:
				return nil
			}
		}
	}
}

func TestAStaleCacheRemovesNothing(t *testing.T) {
	w := newWorld(t).withStandIns()
	p := w.startProxy()
	w.create(active("v1.0.0", "api@1.0.0"), active("v2.0.0", "api@2.0.0"))
	o := w.startOperator(p.flag)
	w.eventually(w.ready("v1.0.0"), w.ready("v2.0.0"))
	kept := w.sameApps()

	release := p.holdClusterEvents()
	defer release()
	w.create(w.cluster("one", "1.0.0"), w.cluster("two", "2.0.0"))
	w.deprecate("v1.0.0")
	w.delete(releaseKind, "v2.0.0")
	w.eventually(w.unused("v1.0.0"), o.logged("api-1.0.0", "after reading past the cache"),
		o.logged("v2.0.0", "keeping the release"))
	w.consistently(kept)

	release()
	w.eventually(w.inUse("v1.0.0"), w.inUse("v2.0.0"),
		w.annotated("api-1.0.0", v1alpha1.AnnotationUnneededSince, false), kept)
}
