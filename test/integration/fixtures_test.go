package integration

import (
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// active returns an active release of components written as name@version, or name@version=reference.
func active(name string, components ...string) *v1alpha1.Release {
	release := &v1alpha1.Release{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1alpha1.ReleaseSpec{
			Apps: []v1alpha1.ReleaseSpecApp{}, State: v1alpha1.StateActive,
			Date: new(metav1.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)),
		},
	}
	for _, text := range components {
		component := v1alpha1.ReleaseSpecComponent{ReleaseOperatorDeploy: true}
		text, component.Reference, _ = strings.Cut(text, "=")
		component.Name, component.Version, _ = strings.Cut(text, "@")
		release.Spec.Components = append(release.Spec.Components, component)
	}
	return release
}

func deprecated(name string, components ...string) *v1alpha1.Release {
	release := active(name, components...)
	release.Spec.State = v1alpha1.StateDeprecated
	return release
}

func (w *world) cluster(name, version string) *unstructured.Unstructured {
	return standin.Cluster(w.namespace, name, version)
}

func (w *world) deprecate(release string) {
	w.t.Helper()
	w.patch(releaseKind, release, `{"spec":{"state":"deprecated"}}`)
}

func (w *world) moveCluster(name, version string) {
	w.t.Helper()
	w.must(w.Client.Patch(w.t.Context(), w.object(clusterKind, name), movePatch(version)))
}

func movePatch(version string) client.Patch {
	return client.RawPatch(types.MergePatchType,
		[]byte(`{"metadata":{"labels":{"`+standin.ReleaseLabel+`":"`+version+`"}}}`))
}

func (w *world) inParallel(times int, do func(i int) error) {
	w.t.Helper()
	var group errgroup.Group
	group.SetLimit(16)
	for i := range times {
		group.Go(func() error { return do(i) })
	}
	w.must(group.Wait())
}
