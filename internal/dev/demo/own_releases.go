package demo

import (
	"context"
	"fmt"
	"slices"

	"github.com/giantswarm/microerror"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// ownReleases shows what the operator makes of the user's release files, with the app back end.
type ownReleases struct {
	*demo
	releases []*v1alpha1.Release
}

// newOwnReleases reads the files first, so that a wrong path costs no control plane.
func newOwnReleases(d *demo) (story, error) {
	releases, err := manifest.Load(d.Releases)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	return ownReleases{demo: d, releases: releases}, nil
}

func (s ownReleases) delivery(string) (string, error) { return "{backend: app}", nil }

func (s ownReleases) chapters() []chapter {
	return []chapter{
		{"Your releases are loaded", s.load},
		{"The operator works through them", s.settle},
	}
}

func (s ownReleases) suggestions() []string {
	last := shellWord(s.releases[len(s.releases)-1].Name)
	return []string{
		"kubectl get releases",
		"kubectl get apps,configs,clusters -A",
		s.program() + " status " + last,
		s.program() + " why " + last,
	}
}

// load goes on past what the API server refuses, as kubectl does.
func (s ownReleases) load(ctx context.Context) error {
	loaded, clusters := 0, 0
	for _, release := range s.releases {
		err := s.admin.Create(ctx, release.DeepCopy())
		if err == nil {
			loaded++
		}
		if err == nil && release.Spec.State != v1alpha1.StateDeprecated {
			if err = s.admin.Create(ctx, clusterOn(release.Name)); err == nil {
				clusters++
			}
		}
		if apierrors.IsInvalid(err) || apierrors.IsAlreadyExists(err) {
			s.say("Refused by the API server: %q", err)
		} else if err != nil {
			return microerror.Mask(err)
		}
	}
	if loaded == 0 {
		return fmt.Errorf("the API server refused every Release in %q", s.Releases)
	}
	s.say("Releases: %d. Stand-in clusters: %d, one on each release that is not deprecated.", loaded, clusters)
	s.say("Stand-ins for config-controller and app-operator report each Config and App as done, and install nothing.")
	return nil
}

// clusterOn is labelled as Giant Swarm labels a cluster on that release.
func clusterOn(release string) *unstructured.Unstructured {
	id := version.Identify(release)
	cluster := standin.Cluster(tenantNamespace, "on-"+release, id.Version)
	if id.Provider != "" {
		labels := cluster.GetLabels()
		labels["app.kubernetes.io/part-of"] = "cluster-" + id.Provider
		cluster.SetLabels(labels)
	}
	return cluster
}

func (s ownReleases) settle(ctx context.Context) error {
	err := await(ctx, func() (string, error) {
		var releases v1alpha1.ReleaseList
		err := s.admin.List(ctx, &releases)
		if i := slices.IndexFunc(releases.Items, unsettled); i >= 0 {
			return fmt.Sprintf("%s is still at %q", releases.Items[i].Name, releases.Items[i].Status.Reason), err
		}
		return "", err
	})
	if err != nil {
		return microerror.Mask(err)
	}
	return s.ask(ctx, "status")
}

func unsettled(release v1alpha1.Release) bool {
	if v1alpha1.Paused(release.Annotations) {
		return false
	}
	return release.Status.ObservedGeneration != release.Generation ||
		meta.IsStatusConditionTrue(release.Status.Conditions, v1alpha1.ConditionReconciling)
}
