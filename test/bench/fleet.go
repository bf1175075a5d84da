package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	organizations  = 20
	appsPerRelease = 25
)

// fleet is a set of releases, with clusters dealt out over them in turn, so that all are in use.
type fleet struct {
	releases []v1alpha1.Release
	clusters int
}

func (f fleet) String() string {
	return fmt.Sprintf("%d releases, %d clusters", len(f.releases), f.clusters)
}

func readFleet(dir string, clusters int) (fleet, error) {
	f := fleet{clusters: clusters}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "release.yaml" {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var release v1alpha1.Release
		if err := yaml.Unmarshal(content, &release); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		f.releases = append(f.releases, release)
		return nil
	})
	if err == nil && (len(f.releases) == 0 || len(f.releases) > clusters) {
		err = fmt.Errorf("%s holds %d releases; want between 1 and %d", dir, len(f.releases), clusters)
	}
	return f, microerror.Mask(err)
}

// generateFleet follows the shape of real releases: many apps, a few components
// that are only listed, and three deployed ones that neighbouring releases share.
func generateFleet(releases, clusters int) fleet {
	f := fleet{clusters: clusters}
	for i := range releases {
		release := newRelease("v"+version(i),
			deployed("provider-operator", version(i/2)), deployed("cluster-operator", version(i/5)), deployed("cert-operator", version(i/10)))
		for _, name := range []string{"app-operator", "containerlinux", "etcd", "kubernetes"} {
			release.Spec.Components = append(release.Spec.Components, v1alpha1.ReleaseSpecComponent{Name: name, Version: version(i / 10)})
		}
		for app := range appsPerRelease {
			release.Spec.Apps = append(release.Spec.Apps, v1alpha1.ReleaseSpecApp{
				Name: fmt.Sprintf("tenant-app-%d", app), Version: version(i / (app + 1)), DependsOn: []string{"cilium", "coredns"},
			})
		}
		if i < releases*4/5 {
			release.Spec.State = v1alpha1.StateDeprecated
		}
		f.releases = append(f.releases, release)
	}
	return f
}

func version(i int) string { return fmt.Sprintf("%d.%d.%d", 1+i/100, i/10%10, i%10) }

func deployed(name, version string) v1alpha1.ReleaseSpecComponent {
	return v1alpha1.ReleaseSpecComponent{Name: name, Version: version, ReleaseOperatorDeploy: true}
}

func newRelease(name string, components ...v1alpha1.ReleaseSpecComponent) v1alpha1.Release {
	return v1alpha1.Release{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1alpha1.ReleaseSpec{
			State: v1alpha1.StateActive, Date: new(metav1.Now()), Apps: []v1alpha1.ReleaseSpecApp{}, Components: components,
		},
	}
}

// The names of a component's objects and chart are worked out here on purpose:
// the benchmark must not take its idea of "done" from the code that it measures.

func objectName(c v1alpha1.ReleaseSpecComponent) string { return c.Name + "-" + c.Version }

func chartVersion(c v1alpha1.ReleaseSpecComponent) string { return cmp.Or(c.Reference, c.Version) }

// components has each deployed component once.
func (f fleet) components() []v1alpha1.ReleaseSpecComponent {
	var components []v1alpha1.ReleaseSpecComponent
	seen := map[string]bool{}
	for _, release := range f.releases {
		for _, c := range release.Spec.Components {
			if c.ReleaseOperatorDeploy && !seen[objectName(c)] {
				seen[objectName(c)] = true
				components = append(components, c)
			}
		}
	}
	return components
}

// release is the one that the cluster of that number starts on.
func (f fleet) release(cluster int) *v1alpha1.Release { return &f.releases[cluster%len(f.releases)] }

func organization(i int) string { return fmt.Sprintf("org-%d", i%organizations) }

// tenant is the cluster of that number on that release, in the API version that the stage prefers.
func (s *stage) tenant(i int, release *v1alpha1.Release) (*unstructured.Unstructured, error) {
	cluster := standin.Cluster(organization(i), fmt.Sprintf("cluster-%d", i), strings.TrimPrefix(release.Name, "v"))
	mapping, err := s.admin.RESTMapper().RESTMapping(cluster.GroupVersionKind().GroupKind())
	if err != nil {
		return nil, microerror.Mask(err)
	}
	cluster.SetGroupVersionKind(mapping.GroupVersionKind)
	return cluster, nil
}

func (s *stage) load(ctx context.Context, f fleet) error {
	if err := inParallel(organizations, func(i int) error { return s.admin.Create(ctx, namespace(organization(i))) }); err != nil {
		return microerror.Mask(err)
	}
	if err := inParallel(len(f.releases), func(i int) error { return s.admin.Create(ctx, f.releases[i].DeepCopy()) }); err != nil {
		return microerror.Mask(err)
	}
	return inParallel(f.clusters, func(i int) error {
		cluster, err := s.tenant(i, f.release(i))
		if err != nil {
			return err
		}
		return s.admin.Create(ctx, cluster)
	})
}
