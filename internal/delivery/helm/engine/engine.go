// Package engine runs Helm's actions. Helm renders, runs hooks and keeps the
// history; the syncer writes the objects, so that an upgrade and a repair
// follow the same rules and never undo each other.
package engine

import (
	"context"
	"net/http"
	"time"

	"github.com/giantswarm/microerror"
	"golang.org/x/sync/semaphore"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/delivery/helm/objects"
	"github.com/release-operator/release-operator/internal/kube"
)

const (
	// concurrentActions bounds memory and the load on the API server. An action that waits does not count.
	concurrentActions = 8
	requestTimeout    = time.Minute
)

// Config describes an Engine. The callbacks get the reply to each write.
type Config struct {
	RESTConfig *rest.Config
	Client     *kube.Client
	Namespace  string
	// Timeout bounds each wait: for a hook, or for objects to go.
	Timeout         time.Duration
	ObserveRevision func(*history.Revision)
	ObserveObject   func(manifest.Object, *objects.Live)
}

// Engine shares connections and discovery between actions. It is safe for
// concurrent use, but calls for one Helm release must not overlap.
type Engine struct {
	config    Config
	http      *http.Client
	secrets   typedcorev1.SecretInterface
	discovery *sharedDiscovery
	slots     *semaphore.Weighted
}

// New makes no request.
func New(config Config) (*Engine, error) {
	config.RESTConfig = rest.CopyConfig(config.RESTConfig)
	config.RESTConfig.QPS = -1 // The API server's priority and fairness does the limiting.
	bounded := rest.CopyConfig(config.RESTConfig)
	bounded.Timeout = requestTimeout // Helm's own requests take no context.
	client, err := rest.HTTPClientFor(bounded)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	core, err := typedcorev1.NewForConfigAndClient(bounded, client)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	discovery, err := newSharedDiscovery(bounded, client)
	if err != nil {
		return nil, err
	}
	return &Engine{config, client, core.Secrets(config.Namespace), discovery, semaphore.NewWeighted(concurrentActions)}, nil
}

// inSlot runs an action once there is room for it.
func (e *Engine) inSlot(ctx context.Context, release string, action func(*run) error) error {
	if err := e.slots.Acquire(ctx, 1); err != nil {
		return microerror.Mask(err)
	}
	defer e.slots.Release(1)
	return action(e.newRun(ctx, release))
}

// outsideSlot lets another action work while this one waits.
func (e *Engine) outsideSlot(wait func() error) error {
	e.slots.Release(1)
	defer func() { _ = e.slots.Acquire(context.Background(), 1) }() // It fails only with its context.
	return wait()
}
