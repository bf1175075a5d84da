// Package helm delivers a component as a Helm release, and needs no other controller.
//
// Each component has a state ConfigMap, which says what should run and holds the GC state. Ensure writes it and starts
// Helm in a background job. Every later change is reported to the observer, which calls Ensure again. Retries and
// repairs start only that way, so they stop when no Release needs the component. Likewise, only Remove starts an
// attempt to uninstall.
package helm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/giantswarm/micrologger"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/helm/catalog"
	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/objects"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Config describes a Backend. One that only lists needs neither Logger nor Events.
type Config struct {
	tracked.Config
	Settings Settings
	REST     *rest.Config
	Logger   micrologger.Logger
}

// Backend implements delivery.Backend and delivery.Leader.
type Backend struct {
	config        Config
	catalogs      *catalog.Set
	engine        *engine.Engine
	configMaps    *configMapStore
	revisions     *watch.Cache[*history.Revision]
	foreignOwners []*watch.Cache[*foreignOwner]
	objects       *objects.Watcher
	jobs          sync.WaitGroup

	// mu is held from reading a release to reporting it, so that an older report never follows a newer one.
	mu          sync.Mutex
	releases    map[string]*release // by the name of the Helm release
	watchErrors map[string]error    // by resource
	watching    context.Context
	// observer is nil until the watch caches have synced.
	observer delivery.Observer
	// leadership is nil unless this replica leads. It has led since leadingSince.
	leadership   context.Context
	leadingSince time.Time
}

// New builds the back end. It does not contact the API server.
func New(config Config) (*Backend, error) {
	settings := config.Settings
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	b := &Backend{config: config, releases: map[string]*release{}, watchErrors: map[string]error{}}
	b.configMaps = newConfigMapStore(config.Config)
	b.objects = objects.NewWatcher(config.Client, b.refresh)
	b.makeCaches()

	var err error
	b.engine, err = engine.New(engine.Config{
		RESTConfig: config.REST, Client: config.Client.Kube, Namespace: config.Namespace, Timeout: settings.Timeout,
		ObserveRevision: b.revisions.Observe, ObserveObject: b.objects.Observe,
	})
	if err != nil {
		return nil, err
	}
	b.catalogs, err = catalog.New(catalog.Config{
		URLs: settings.Catalogs, Access: b.credentials,
		Timeout: settings.PullTimeout, SizeLimit: settings.SizeLimit, CacheSize: settings.CacheSize,
	})
	return b, err
}

// credentials reads a catalog's credentials. It runs for each pull, so that a changed Secret takes effect.
func (b *Backend) credentials(ctx context.Context, catalogName string) (catalog.Access, error) {
	name := b.config.Settings.CredentialsSecret
	if name == "" {
		return catalog.Access{}, nil
	}
	secrets := corev1.SchemeGroupVersion.WithResource("secrets")
	raw, err := kube.Do(ctx, b.config.Client.Kube.Request(http.MethodGet, secrets, b.config.Namespace).Name(name))
	var secret corev1.Secret
	if err := cmp.Or(err, json.Unmarshal(raw, &secret)); err != nil {
		return catalog.Access{}, fmt.Errorf("reading the catalogs' credentials: %w", err)
	}
	return catalog.ReadAccess(secret.Data, catalogName), nil
}

// Ensure implements delivery.Backend.
func (b *Backend) Ensure(ctx context.Context, desired component.Desired) error {
	live := b.configMaps.Get(desired.Name)
	before, exists := b.identify(desired.Name)
	if exists && !tracked.MayWrite(before, desired) {
		return nil
	}
	configMap, err := b.configMaps.write(ctx, desired, live)
	if configMap == nil {
		return err
	}
	if exists && !before.Ours() && before.Object.UID != configMap.UID {
		b.config.AdoptedEvent(tracked.Identify(configMap), "Helm release "+before.HelmRelease)
	}
	err = b.forgetUninstall(ctx, desired.Name)
	if b.deploy(desired) {
		err = errors.Join(err, b.configMaps.saveFailure(ctx, desired.Name, failure{}))
	}
	return errors.Join(err, b.repair(ctx, component.HelmReleaseName(desired.Name)))
}

// SetGCState implements delivery.Backend. It recreates a state ConfigMap that was deleted.
func (b *Backend) SetGCState(ctx context.Context, observed component.Observed, gcState component.GCState) error {
	if observed.Object.UID == "" && !observed.GCState.Equal(gcState) {
		configMap, err := b.configMaps.write(ctx, component.Desired{
			Name: observed.Name, Spec: observed.Spec, DependsOn: observed.DependsOn,
			UsedBy: gcState.UsedBy, Adopted: observed.Adopted,
		}, nil)
		if configMap == nil {
			return err
		}
		observed = parseConfigMap(configMap).Observed
	}
	return b.configMaps.group.SetGCState(ctx, observed, gcState)
}
