package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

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

// chartRepository is a folder of packaged charts, which are installed in two ways to compare them.
type chartRepository struct {
	*bench
	dir string
}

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

	charts := chartRepository{b, repository}
	b.logf("Installing %d charts with a loop of helm install", b.charts)
	loop, err := b.measure(ctx, localcluster.WorkloadControllers(), charts.helmLoop)
	if err != nil {
		return microerror.Mask(err)
	}
	b.addMeasurement(fmt.Sprintf("A loop of `helm install`, %d charts", b.charts), loop)

	b.logf("Installing them with the operator")
	spent, err := b.measure(ctx, localcluster.WorkloadControllers(), charts.helmBackend)
	if err != nil {
		return microerror.Mask(err)
	}
	b.addMeasurement(fmt.Sprintf("The `helm` back end, %d charts", b.charts), spent)
	b.checkTarget("`helm` back end: faster than a loop of `helm install`", spent.time < loop.time,
		"%.2fx the loop's time", ratio(spent.time, loop.time))
	return nil
}

func (b *bench) packageCharts(ctx context.Context, repository string) error {
	args := []string{"package", "--destination", repository}
	for i := range b.charts {
		dir := filepath.Join(repository, chartName(i), "chart")
		metadata := fmt.Appendf(nil, "apiVersion: v2\nname: %s\nversion: %s\n", chartName(i), smallChartVersion)
		err := os.CopyFS(filepath.Dir(dir), smallChart)
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "Chart.yaml"), metadata, 0o600)); err != nil {
			return microerror.Mask(err)
		}
		args = append(args, dir)
	}
	if err := runHelm(ctx, nil, args...); err != nil {
		return microerror.Mask(err)
	}
	return runHelm(ctx, nil, "repo", "index", repository)
}

// helmLoop measures `helm install` at its best: with charts from local files, and no wait between installs.
func (r chartRepository) helmLoop(ctx context.Context, env *environment) (cost, error) {
	env.runStandIns(ctx, standin.Kubelet)
	return env.timeRequests(func() error {
		for i := range r.charts {
			archive := filepath.Join(r.dir, chartName(i)+"-"+smallChartVersion+".tgz")
			err := runHelm(ctx, env.user.Environ(), "install", chartName(i), archive, "--namespace", operatorNamespace)
			if err != nil {
				return microerror.Mask(err)
			}
		}
		return localcluster.Await(ctx, pollInterval, r.timeout, func(ctx context.Context) (string, error) {
			return env.unavailable(ctx, r.charts)
		})
	})
}

func (r chartRepository) helmBackend(ctx context.Context, env *environment) (cost, error) {
	env.runStandIns(ctx, standin.Kubelet)
	server := httptest.NewServer(http.FileServer(http.Dir(r.dir)))
	defer server.Close()
	if err := env.load(ctx, chartFleet(r.charts)); err != nil {
		return cost{}, microerror.Mask(err)
	}
	o, err := env.startOperator(r.command,
		"--service.delivery.backend=helm", "--service.delivery.catalogs="+catalog+"="+server.URL)
	if err != nil {
		return cost{}, microerror.Mask(err)
	}
	defer o.stop()
	return o.costUntil(ctx, func(ctx context.Context) (string, error) {
		var releases v1alpha1.ReleaseList
		if err := env.cache.List(ctx, &releases); err != nil {
			return "", err
		}
		if i := slices.IndexFunc(releases.Items, func(v v1alpha1.Release) bool { return !v.Status.Ready }); i >= 0 {
			return fmt.Sprintf("%s is not ready: %s", releases.Items[i].Name, releases.Items[i].Status.Reason), nil
		}
		return env.unavailable(ctx, r.charts)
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

func (env *environment) unavailable(ctx context.Context, want int) (string, error) {
	var deployments appsv1.DeploymentList
	err := env.cache.List(ctx, &deployments)
	noReplica := func(d appsv1.Deployment) bool { return d.Status.AvailableReplicas == 0 }
	available := len(slices.DeleteFunc(deployments.Items, noReplica))
	if available == want {
		return "", err
	}
	return fmt.Sprintf("%d of %d Deployments are available", available, want), err
}

func runHelm(ctx context.Context, environ []string, args ...string) error {
	cmd := exec.CommandContext(ctx, "helm", args...)
	cmd.Env = environ
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("helm %s: %w\n%s", args[0], err, output)
	}
	return nil
}
