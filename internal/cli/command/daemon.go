package command

import (
	"context"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/flag"
	"github.com/release-operator/release-operator/internal/buildinfo"
	"github.com/release-operator/release-operator/internal/daemon/access"
	"github.com/release-operator/release-operator/internal/daemon/logging"
	"github.com/release-operator/release-operator/internal/daemon/metrics"
	"github.com/release-operator/release-operator/internal/daemon/server"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/delivery/helm/render"
	"github.com/release-operator/release-operator/service"
)

func newDaemon() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "daemon",
		Short: "Run the operator",
		Long:  "Run the operator. Each server.* and service.* flag is also a key of the config file.",
		Example: `  release-operator daemon --kubeconfig ~/.kube/config --context staging
  release-operator daemon --config.dirs=/etc/release-operator --config.files=config`,
		Args: cobra.NoArgs,
	}
	load := flag.Register(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := load()
		if err != nil {
			return microerror.Mask(err)
		}
		logger, err := micrologger.New(micrologger.Config{IOWriter: cmd.OutOrStdout()})
		if err != nil {
			return microerror.Mask(err)
		}
		logging.Capture(logger)
		paceGarbageCollection(heapPeak{})
		if options.Delivery.Backend == backends.Helm {
			leaveRoom(render.ChildMemory(options.Delivery.Helm.Render))
		}
		for _, warning := range options.Warnings {
			logger.Log("level", "warning", "message", warning)
		}
		return runDaemon(cmd.Context(), logger, options)
	}
	return cmd
}

func runDaemon(ctx context.Context, logger micrologger.Logger, options flag.Options) error {
	config, err := options.RESTConfig()
	if err != nil {
		return microerror.Mask(err)
	}
	// The API server names the field manager after the user agent, which must not depend on the binary's name.
	config.UserAgent = buildinfo.Name + "/" + buildinfo.Version()
	logger.Log("level", "info", "message", "starting", "version", buildinfo.Version(),
		"apiServer", config.Host, "namespace", options.Delivery.Namespace, "backend", options.Delivery.Backend)

	operator, err := service.New(service.Config{
		Logger: logger, RESTConfig: config,
		Inventory: options.Inventory, Delivery: options.Delivery, LeaderElection: options.LeaderElection,
		Drivers: options.Drivers, Apps: options.Apps,
	})
	if err != nil {
		return microerror.Mask(err)
	}
	probes, err := server.Listen(server.Config{
		Settings: options.Server, Logger: logger,
		Ready: operator.Ready, Metrics: metrics.Gatherer(operator.Cache(), operator.Ready),
	})
	if err != nil {
		return microerror.Mask(err)
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return probes.Run(ctx) })
	group.Go(func() error { return operator.Run(ctx) })
	group.Go(func() error { return logMissingPermissions(ctx, logger, config, options) })
	return group.Wait()
}

func logMissingPermissions(ctx context.Context, logger micrologger.Logger, config *rest.Config, options flag.Options) error {
	reviews, err := authorizationclient.NewForConfig(config)
	if err != nil {
		return microerror.Mask(err)
	}
	lease := ""
	if options.LeaderElection {
		lease = service.LeaseName
	}
	access.LogMissing(ctx, logger, reviews, access.Needed(options.Inventory, options.Delivery, options.Drivers, lease).
		WithApps(options.Apps, options.Delivery.Namespace))
	return nil
}
