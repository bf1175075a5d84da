package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/giantswarm/microerror"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

//go:embed chart
var smallChart embed.FS

const (
	chartsPerRelease  = 10
	catalog           = "bench"
	smallChartVersion = "1.0.0"
)

func chartName(i int) string { return fmt.Sprintf("small-%d", i) }

func (b *bench) helm(ctx context.Context) error {
	repository, err := os.MkdirTemp("", "release-operator-bench-")
	if err != nil {
		return microerror.Mask(err)
	}
	defer func() { _ = os.RemoveAll(repository) }()
	if err := b.packageCharts(ctx, repository); err != nil {
		return microerror.Mask(err)
	}

	var loop, spent cost
	b.say("Installing %d charts with a loop of helm install", b.charts)
	if err := b.onStage(ctx, localcluster.WorkloadControllers(), func(ctx context.Context, s *stage) (err error) {
		loop, err = b.helmLoop(ctx, s, repository)
		return err
	}); err != nil {
		return microerror.Mask(err)
	}
	b.record(fmt.Sprintf("A loop of `helm install`, %d charts", b.charts), loop)

	b.say("Installing them with the operator")
	if err := b.onStage(ctx, localcluster.WorkloadControllers(), func(ctx context.Context, s *stage) (err error) {
		spent, err = b.helmBackend(ctx, s, repository)
		return err
	}); err != nil {
		return microerror.Mask(err)
	}
	b.record(fmt.Sprintf("The `helm` back end, %d charts", b.charts), spent)
	b.judge("`helm` back end: faster than a loop of `helm install`", spent.time < loop.time, "%.2fx the loop's time", ratio(spent.time, loop.time))
	return nil
}

func (b *bench) packageCharts(ctx context.Context, repository string) error {
	files, err := fs.Sub(smallChart, "chart")
	if err != nil {
		return microerror.Mask(err)
	}
	args := []string{"package", "--destination", repository}
	for i := range b.charts {
		dir := filepath.Join(repository, chartName(i))
		metadata := fmt.Appendf(nil, "apiVersion: v2\nname: %s\nversion: %s\n", chartName(i), smallChartVersion)
		if err := errors.Join(os.CopyFS(dir, files), os.WriteFile(filepath.Join(dir, "Chart.yaml"), metadata, 0o600)); err != nil {
			return microerror.Mask(err)
		}
		args = append(args, dir)
	}
	if err := runHelm(ctx, nil, args...); err != nil {
		return microerror.Mask(err)
	}
	return runHelm(ctx, nil, "repo", "index", repository)
}

// helmLoop gives the loop its best case: charts from local files, and no wait between installs.
func (b *bench) helmLoop(ctx context.Context, s *stage, repository string) (cost, error) {
	s.runStandIns(ctx, standin.Kubelet)
	recorder, err := s.Record(s.subject)
	if err != nil {
		return cost{}, microerror.Mask(err)
	}
	started := time.Now()
	for i := range b.charts {
		archive := filepath.Join(repository, chartName(i)+"-"+smallChartVersion+".tgz")
		if err := runHelm(ctx, s.subject.Environ(), "install", chartName(i), archive, "--namespace", operatorNamespace); err != nil {
			return cost{}, microerror.Mask(err)
		}
	}
	if err := s.await(ctx, pollInterval, func() (string, error) { return s.unavailable(ctx, b.charts) }); err != nil {
		return cost{}, microerror.Mask(err)
	}
	elapsed := time.Since(started)
	requests, err := recorder.Requests()
	return cost{time: elapsed, requests: requests}, microerror.Mask(err)
}

func (b *bench) helmBackend(ctx context.Context, s *stage, repository string) (cost, error) {
	s.runStandIns(ctx, standin.Kubelet)
	server := httptest.NewServer(http.FileServer(http.Dir(repository)))
	defer server.Close()
	if err := s.load(ctx, chartFleet(b.charts)); err != nil {
		return cost{}, microerror.Mask(err)
	}
	o, err := s.startOperator(b.command, "--service.delivery.backend=helm", "--service.delivery.catalogs="+catalog+"="+server.URL)
	if err != nil {
		return cost{}, microerror.Mask(err)
	}
	defer o.stop()
	return o.costUntil(ctx, func() (string, error) {
		var releases v1alpha1.ReleaseList
		if err := s.seen.List(ctx, &releases); err != nil {
			return "", err
		}
		if i := slices.IndexFunc(releases.Items, func(r v1alpha1.Release) bool { return !r.Status.Ready }); i >= 0 {
			return fmt.Sprintf("%s is not ready: %s", releases.Items[i].Name, releases.Items[i].Status.Reason), nil
		}
		return s.unavailable(ctx, b.charts)
	})
}

func chartFleet(charts int) fleet {
	components := make([]v1alpha1.ReleaseSpecComponent, charts)
	for i := range components {
		components[i] = deployed(chartName(i), smallChartVersion)
		components[i].Catalog = catalog
	}
	var f fleet
	for some := range slices.Chunk(components, chartsPerRelease) {
		f.releases = append(f.releases, newRelease("v"+version(len(f.releases)), some...))
	}
	return f
}

func (s *stage) unavailable(ctx context.Context, want int) (string, error) {
	var deployments appsv1.DeploymentList
	err := s.seen.List(ctx, &deployments)
	available := len(slices.DeleteFunc(deployments.Items, func(d appsv1.Deployment) bool { return d.Status.AvailableReplicas == 0 }))
	if available == want {
		return "", err
	}
	return fmt.Sprintf("%d of %d Deployments are available", available, want), err
}

func runHelm(ctx context.Context, environment []string, args ...string) error {
	cmd := exec.CommandContext(ctx, "helm", args...)
	cmd.Env = environment
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("helm %s: %w\n%s", args[0], err, output)
	}
	return nil
}
