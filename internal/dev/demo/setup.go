package demo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"

	"github.com/giantswarm/microerror"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

func (d *demo) setUp(ctx context.Context, s story) error {
	if err := d.startCluster(ctx); err != nil {
		return microerror.Mask(err)
	}
	d.say("etcd, kube-apiserver and kube-controller-manager are real, and listen on this machine only.")
	d.say("Tenant clusters and the kubelet are stand-ins: pods report as running, and no container runs.")

	delivery, err := s.delivery(d.cluster.Dir())
	if err != nil {
		return microerror.Mask(err)
	}
	if err := d.configure(ctx, delivery); err != nil {
		return microerror.Mask(err)
	}
	if _, err := d.serve(ctx, "daemon", "--server.listen.address=http://", "/readyz"); err != nil {
		return fmt.Errorf("starting the operator: %w", err)
	}
	if d.pageURL, err = d.serve(ctx, "ui", "--listen=", "/"); err != nil {
		return fmt.Errorf("starting the page: %w", err)
	}
	d.say("The operator runs. Its page follows along: %s", d.pageURL)
	return nil
}

func (d *demo) startCluster(ctx context.Context) (err error) {
	d.cluster, err = localcluster.Start(ctx, localcluster.Options{
		CRDs:        [][]byte{crds.All(), standin.ClusterCRD, standin.AppCRD, standin.ConfigCRD},
		Controllers: localcluster.WorkloadControllers(),
		Progress:    d.Out,
	})
	if err != nil {
		return microerror.Mask(err)
	}
	if d.admin, err = d.cluster.Admin().Client(); err != nil {
		return microerror.Mask(err)
	}
	d.background.Go(func() {
		d.abort(standin.Run(ctx, d.cluster.Config(), standin.Kubelet, standin.AppOperator, standin.ConfigController))
	})
	return errors.Join(
		d.admin.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: operatorNamespace}}),
		d.admin.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenantNamespace}}))
}

// command is one of our own commands, which can reach no cluster but the demo's.
func (d *demo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, d.Executable, append(args, "--kubeconfig="+d.cluster.Admin().Kubeconfig)...)
	cmd.Dir, cmd.Env = d.cluster.Dir(), d.cluster.Admin().Environ()
	return cmd
}

// serve runs a command on a free address until the demo ends, and returns its URL once the probe's path answers.
func (d *demo) serve(ctx context.Context, name, addressFlag, probe string) (string, error) {
	address, err := localcluster.FreeAddress()
	if err != nil {
		return "", microerror.Mask(err)
	}
	server, err := process.Start(d.command(ctx, name, addressFlag+address.String()), d.logPath(name))
	if err != nil {
		return "", microerror.Mask(err)
	}
	d.background.Go(func() {
		<-server.Done()
		d.abort(server.Exited())
	})

	ctx, cancel := context.WithTimeout(ctx, chapterTimeout)
	defer cancel()
	url := "http://" + address.String()
	return url, await(ctx, func() (string, error) { return unanswered(ctx, url+probe) })
}

func unanswered(ctx context.Context, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", microerror.Mask(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error(), nil
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return url + " answers " + response.Status, nil
	}
	return "", nil
}

func (d *demo) logPath(command string) string {
	return filepath.Join(d.cluster.Dir(), command+".log")
}
