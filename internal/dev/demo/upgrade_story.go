package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/giantswarm/microerror"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/examples"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// upgradeStory takes the examples through the life of a release, with the helm back end.
type upgradeStory struct{ *demo }

func (s upgradeStory) delivery(dir string) (string, error) {
	charts, err := fs.Sub(examples.Files, "charts")
	if err != nil {
		return "", microerror.Mask(err)
	}
	catalog := filepath.Join(dir, "charts")
	return fmt.Sprintf("{backend: helm, catalogs: {examples: %q}}", catalog), microerror.Mask(os.CopyFS(catalog, charts))
}

func (s upgradeStory) chapters() []chapter {
	return []chapter{
		{"A release turns ready, in dependency order", s.firstRelease},
		{"A new release passes its gates, and runs beside the old one", s.newReleases},
		{"A job checks each cluster that is still on the old release", s.checkClusters},
		{"The cluster upgrades", s.upgrade},
		{"What no release needs is collected", s.collect},
	}
}

func (s upgradeStory) suggestions() []string {
	return []string{
		"kubectl get releases",
		"helm list -n " + operatorNamespace,
		s.program() + " why api-2.0.0",
		s.program() + " diff v1.0.0 v2.1.0",
		"kubectl -n " + operatorNamespace + " delete deployment api-2-0-0   # it is put back",
		"kubectl -n " + tenantNamespace + " label --overwrite cluster production " + standin.ReleaseLabel + "=1.0.0   # api-1.0.0 returns",
	}
}

func (s upgradeStory) firstRelease(ctx context.Context) error {
	s.say("The cluster \"production\" is on v1.0.0, which lists two Helm charts: api depends on store.")
	if err := s.admin.Create(ctx, standin.Cluster(tenantNamespace, "production", "1.0.0")); err != nil {
		return microerror.Mask(err)
	}
	return s.rollOut(ctx, "v1.0.0")
}

func (s upgradeStory) newReleases(ctx context.Context) error {
	s.say("v2.0.0 shares the store. It runs a migration before its new api starts, and a smoke test after.")
	if err := s.rollOut(ctx, "v2.0.0"); err != nil {
		return microerror.Mask(err)
	}
	if err := s.showGates(ctx); err != nil {
		return microerror.Mask(err)
	}
	s.say("v2.1.0 lists the same components, so nothing more is installed. \"staging\" is on it.")
	if err := errors.Join(
		s.admin.Create(ctx, standin.Cluster(tenantNamespace, "staging", "2.1.0")),
		s.createExample(ctx, "releases/v2.1.0.yaml", &v1alpha1.Release{}),
	); err != nil {
		return microerror.Mask(err)
	}
	if err := s.awaitRelease(ctx, "v2.1.0", "ready and in use", func(r v1alpha1.ReleaseStatus) bool { return r.Ready && r.InUse }); err != nil {
		return microerror.Mask(err)
	}
	return s.showPods(ctx, "api-1-0-0", "api-2-0-0", "store-1-0-0")
}

func (s upgradeStory) checkClusters(ctx context.Context) error {
	var batch v1alpha1.ReleaseBatch
	if err := s.createExample(ctx, "upgrade-check.yaml", &batch); err != nil {
		return microerror.Mask(err)
	}
	if err := await(ctx, func() (string, error) {
		err := s.admin.Get(ctx, client.ObjectKeyFromObject(&batch), &batch)
		if batch.Status.Phase != v1alpha1.PhaseSucceeded {
			return fmt.Sprintf("the batch is %q", batch.Status.Phase), err
		}
		return "", err
	}); err != nil {
		return microerror.Mask(err)
	}
	for _, run := range batch.Status.Runs {
		s.say("ReleaseBatch %s, run %s: %s", batch.Name, run.Name, run.Phase)
	}
	s.say("v1.0.0 is deprecated, but its api keeps running while a cluster needs it:")
	return s.ask(ctx, "why", "api-1.0.0")
}

func (s upgradeStory) upgrade(ctx context.Context) error {
	if err := s.admin.Patch(ctx, standin.Cluster(tenantNamespace, "production", "2.0.0"), client.Merge); err != nil {
		return microerror.Mask(err)
	}
	s.say("\"production\" moves to v2.0.0. It holds v1.0.0 a little longer: %s here, 10m by default.", shortWait)
	if err := s.awaitRelease(ctx, "v1.0.0", "unused", func(r v1alpha1.ReleaseStatus) bool { return !r.InUse }); err != nil {
		return microerror.Mask(err)
	}
	s.say("v1.0.0 is no longer in use")
	return nil
}

func (s upgradeStory) collect(ctx context.Context) error {
	s.say("api-1.0.0 is uninstalled after its grace: %s here, 10m by default. The store stays, for v2.0.0.", shortWait)
	if err := s.showPods(ctx, "api-2-0-0", "store-1-0-0"); err != nil {
		return microerror.Mask(err)
	}
	return s.ask(ctx, "status")
}

func (s upgradeStory) awaitRelease(ctx context.Context, name, description string, reached func(v1alpha1.ReleaseStatus) bool) error {
	return await(ctx, func() (string, error) {
		var release v1alpha1.Release
		if err := s.admin.Get(ctx, client.ObjectKey{Name: name}, &release); err != nil || !reached(release.Status) {
			return name + " is not " + description, err
		}
		return "", nil
	})
}

// createExample reads one of the embedded examples into object, and creates it.
func (d *demo) createExample(ctx context.Context, path string, object client.Object) error {
	content, err := examples.Files.ReadFile(path)
	if err != nil {
		return microerror.Mask(err)
	}
	if err := yaml.UnmarshalStrict(content, object); err != nil {
		return fmt.Errorf("examples/%s: %w", path, err)
	}
	return microerror.Mask(d.admin.Create(ctx, object))
}
