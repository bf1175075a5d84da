package engine

import (
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/giantswarm/microerror"
	"helm.sh/helm/v4/pkg/kube"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
)

// kubeClient is how Helm reaches the cluster. It keeps Helm's own client for the watch of a hook and its logs.
type kubeClient struct {
	kube.Interface
	waiters kube.InterfaceWaitOptions
	run     *run
	// refusal is why a delete failed, which Helm's uninstall does not pass on.
	refusal error
}

func newKubeClient(r *run) *kubeClient {
	own := kube.New(clientGetter{r.Engine})
	own.SetLogger(slog.DiscardHandler)
	return &kubeClient{Interface: own, waiters: own, run: r}
}

// IsReachable saves a request: the next one says the same.
func (c *kubeClient) IsReachable() error { return nil }

// Build hides shared objects from Helm, which would want to own them. Helm
// validates just the manifests that it is about to apply, so that is when they
// are provided. The API server does the validation.
func (c *kubeClient) Build(reader io.Reader, validate bool) (kube.ResourceList, error) {
	text, err := io.ReadAll(reader)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	parsed, err := manifest.Parse(text, c.run.owner.Namespace)
	switch {
	case err != nil:
		return nil, err
	case !validate:
		return c.run.locateExisting(parsed)
	}
	if err := c.run.provide(parsed); err != nil {
		return nil, err
	}
	return c.run.locateWanted(parsed)
}

func (c *kubeClient) Create(resources kube.ResourceList, _ ...kube.ClientCreateOption) (*kube.Result, error) {
	return &kube.Result{Created: resources}, resources.Visit(func(info *resource.Info, _ error) error {
		return c.run.deliver(info, nil)
	})
}

func (c *kubeClient) Update(original, target kube.ResourceList, _ ...kube.ClientUpdateOption) (*kube.Result, error) {
	err := target.Visit(func(info *resource.Info, _ error) error {
		live, err := c.run.read(info)
		if err != nil {
			return err
		}
		return c.run.deliver(info, live)
	})
	if err == nil {
		_, err = c.run.deleteOwned(original.Difference(target))
	}
	return &kube.Result{Updated: target}, err
}

// Delete gets hooks, and objects whose ownership Helm has checked.
func (c *kubeClient) Delete(resources kube.ResourceList, _ metav1.DeletionPropagation) (*kube.Result, []error) {
	var failures []error
	for _, info := range resources {
		live, err := c.run.removable(info)
		if live != nil {
			err = c.run.delete(info, live)
		}
		if err != nil {
			failures = append(failures, err)
		}
	}
	c.refusal = errors.Join(failures...)
	return &kube.Result{Deleted: resources}, failures
}

func (c *kubeClient) GetWaiter(kube.WaitStrategy) (kube.Waiter, error) { return c, nil }

// Wait does not: readiness comes from watching.
func (c *kubeClient) Wait(kube.ResourceList, time.Duration) error { return nil }

func (c *kubeClient) WaitWithJobs(kube.ResourceList, time.Duration) error { return nil }

func (c *kubeClient) WaitForDelete(resources kube.ResourceList, _ time.Duration) error {
	return c.run.awaitGone(resources)
}

// WatchUntilReady waits for a hook. Only Jobs and Pods have anything to wait for.
func (c *kubeClient) WatchUntilReady(resources kube.ResourceList, timeout time.Duration) error {
	running := resources.Filter(func(info *resource.Info) bool { return kindOf(info) == manifest.Job || kindOf(info) == manifest.Pod })
	if len(running) == 0 {
		return nil
	}
	waiter, err := c.waiters.GetWaiterWithOptions(kube.HookOnlyStrategy, kube.WithWaitContext(c.run.ctx))
	if err != nil {
		return microerror.Mask(err)
	}
	return c.run.outsideSlot(func() error { return waiter.WatchUntilReady(running, timeout) })
}
