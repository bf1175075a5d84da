// Package service builds the operator and boots its controllers on one
// controller-runtime manager. It is wiring for the program, and no API for others.
package service

import (
	"context"
	"sync"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/apps"
	"github.com/release-operator/release-operator/internal/daemon/writer"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/drivers"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/jobs"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/service/controller"
)

// movers is how many clusters one rollout writes at once.
const movers = 16

// Config is everything that the operator is told.
type Config struct {
	Logger     micrologger.Logger
	RESTConfig *rest.Config
	Inventory  inventory.Settings
	// Delivery also names the operator's namespace.
	Delivery       backends.Config
	LeaderElection bool
	// Drivers are those with which rollouts may change clusters.
	Drivers []move.Driver
	Apps    apps.Settings
}

// Service is the operator. Every replica follows the cluster; the leader also acts on it.
type Service struct {
	config      Config
	watcher     *inventory.Watcher
	jobs        *jobs.Tracker
	backend     delivery.Backend
	events      record.EventBroadcaster
	controllers []controller.Controller
}

// New builds the operator's clients and controllers. It does not contact the API server.
func New(config Config) (*Service, error) {
	clusters, err := config.Apps.Clusters()
	if err != nil {
		return nil, microerror.Mask(err)
	}
	config.Inventory.Policy.Apps, config.Inventory.Policy.Shard = clusters, config.Apps.Shard
	config.RESTConfig = rest.CopyConfig(config.RESTConfig)
	config.RESTConfig.QPS = -1 // The API server's priority and fairness does the limiting.
	// The default would drop an object's events after 25, and then allow one in five minutes.
	events := record.NewBroadcaster(record.WithCorrelatorOptions(record.CorrelatorOptions{BurstSize: 100, QPS: 0.1}))
	s := &Service{config: config, events: events}

	client, err := watch.NewClient(config.RESTConfig)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	recorder := events.NewRecorder(scheme.Scheme, corev1.EventSource{Component: v1alpha1.Manager})
	s.backend, err = backends.New(config.Delivery, backends.Dependencies{
		REST: config.RESTConfig, Client: client, Logger: config.Logger, Events: recorder,
	})
	if err != nil {
		return nil, microerror.Mask(err)
	}
	s.watcher = inventory.NewWatcher(inventory.WatcherConfig{
		Client: client, Settings: config.Inventory, Components: s.backend.Watch, Charts: config.Apps.Enabled,
	})
	s.jobs = jobs.NewTracker(client, s.watcher.Cache, config.Delivery.Namespace)
	s.controllers = s.newControllers(client, recorder)
	return s, nil
}

// newControllers lists the controllers. A new controller adds its entry here.
func (s *Service) newControllers(client *watch.Client, events record.EventRecorder) []controller.Controller {
	cache, batches := s.watcher.Cache, writer.Batches{Watcher: s.watcher, Client: client.Kube}
	live := inventory.NewLiveReader(cache, func(ctx context.Context) *plan.Fleet {
		return inventory.Read(ctx, client, s.config.Inventory, s.backend)
	})
	appsWriter := &apps.Writer{
		Client: client.Kube, Releases: s.watcher.HelmReleases, Charts: s.watcher.HelmCharts,
		Namespace: s.config.Delivery.Namespace, Timeout: s.config.Apps.Timeout,
	}
	shared := controller.Config{Cache: cache, LiveReader: live, Events: events}
	controllers := []controller.Controller{
		shared.Component(s.backend, s.config.Logger),
		shared.Release(writer.Releases{Watcher: s.watcher}, batches),
		shared.Binding(writer.Bindings{Watcher: s.watcher}),
		shared.Revision(writer.Revisions{Watcher: s.watcher, Namespace: s.config.Inventory.Namespace}),
		shared.Batch(s.jobs, batches),
		shared.Rollout(writer.Rollouts{Watcher: s.watcher}, batches, drivers.New(client, s.config.Inventory), s.config.Drivers, movers),
		// Even with apps switched off, the HelmReleases that are left must not hold up the deletion of their cluster.
		shared.Apps(appsWriter, s.config.Apps.Interval),
	}
	if s.config.Apps.Enabled {
		controllers = append(controllers, shared.Chart(appsWriter))
	}
	return controllers
}

// Cache returns the operator's cache. Reading it does not contact the API server.
func (s *Service) Cache() *inventory.Cache {
	return s.watcher.Cache
}

// Run operates until ctx ends, and then gives up the Lease. If the replica loses the Lease, Run returns an error without
// waiting for its workers, and the process must exit.
func (s *Service) Run(ctx context.Context) error {
	core, err := typedcorev1.NewForConfig(s.config.RESTConfig)
	if err != nil {
		return microerror.Mask(err)
	}
	s.events.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: core.Events("")})
	defer s.events.Shutdown()

	var following sync.WaitGroup
	defer following.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	following.Go(func() { s.watcher.Run(ctx) })
	following.Go(func() { s.jobs.Run(ctx) })
	following.Go(func() { s.logLimitations(ctx) })

	mgr, err := s.newManager()
	if err != nil {
		return microerror.Mask(err)
	}
	return microerror.Mask(mgr.Start(ctx))
}

// newManager returns a manager that runs the controllers, and the back end's own work, while this replica leads.
func (s *Service) newManager() (manager.Manager, error) {
	options := manager.Options{
		Scheme:  runtime.NewScheme(),
		Metrics: metricsserver.Options{BindAddress: "0"},
	}
	if s.config.LeaderElection {
		if err := s.electLeader(&options); err != nil {
			return nil, microerror.Mask(err)
		}
	}
	mgr, err := manager.New(s.config.RESTConfig, options)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	for _, c := range s.controllers {
		if err := c.AddTo(mgr, s.watcher.Cache, s.watcher.Settled()); err != nil {
			return nil, microerror.Mask(err)
		}
	}
	err = mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		s.backend.Lead(ctx)
		return nil
	}))
	return mgr, microerror.Mask(err)
}
