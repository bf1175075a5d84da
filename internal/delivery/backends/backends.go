// Package backends makes the back end that the settings name.
package backends

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/app"
	"github.com/release-operator/release-operator/internal/delivery/flux"
	"github.com/release-operator/release-operator/internal/delivery/helm"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// The names of the back ends.
const (
	App  = "app"
	Flux = "flux"
	Helm = "helm"
)

// Config is the delivery settings.
type Config struct {
	Backend   string
	Namespace string
	// SkipConfig makes the app back end create Apps without Configs.
	SkipConfig bool
	Helm       helm.Settings
}

// Dependencies are what a back end works with.
type Dependencies struct {
	REST *rest.Config
	// Watches must be running for Watch, but not for List.
	Client *watch.Client
	Logger micrologger.Logger
	Events record.EventRecorder
}

type maker func(Config, Dependencies) (delivery.Backend, error)

var makers = map[string]maker{
	App: func(config Config, deps Dependencies) (delivery.Backend, error) {
		return app.New(trackedConfig(config, deps), config.SkipConfig), nil
	},
	Flux: func(config Config, deps Dependencies) (delivery.Backend, error) {
		return flux.New(trackedConfig(config, deps)), nil
	},
	Helm: func(config Config, deps Dependencies) (delivery.Backend, error) {
		return helm.New(helm.Config{Config: trackedConfig(config, deps), Settings: config.Helm, REST: deps.REST, Logger: deps.Logger})
	},
}

func trackedConfig(config Config, deps Dependencies) tracked.Config {
	return tracked.Config{Namespace: config.Namespace, Client: deps.Client, Events: deps.Events}
}

// Names lists the back ends.
func Names() []string {
	return slices.Sorted(maps.Keys(makers))
}

// New makes no request.
func New(config Config, deps Dependencies) (delivery.Backend, error) {
	build, known := makers[config.Backend]
	switch {
	case !known:
		return nil, fmt.Errorf("there is no back end %q: choose one of %s", config.Backend, strings.Join(Names(), ", "))
	case config.Namespace == "":
		return nil, fmt.Errorf("the %s back end needs a namespace", config.Backend)
	}
	return build(config, deps)
}

// NewReader is New for a caller that only looks. It needs no catalogs.
func NewReader(config Config, server *rest.Config) (delivery.Reader, error) {
	client, err := watch.NewClient(server)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	config.Helm = helm.DefaultSettings()
	return New(config, Dependencies{REST: server, Client: client})
}

// Approve approves the removal of an instance of any back end, as plan.ApprovalCommand does.
func Approve(ctx context.Context, server *rest.Config, observed component.Observed) error {
	writes, err := kube.NewClient(server)
	if err != nil {
		return microerror.Mask(err)
	}
	object := observed.Object
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)) // Ours are all regular.
	_, err = apply.Applier[struct{}]{Client: writes, Resource: resource}.Annotate(ctx,
		&metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name, UID: object.UID},
		map[string]*string{v1alpha1.AnnotationCollect: new(v1alpha1.CollectApproved)})
	return err
}
