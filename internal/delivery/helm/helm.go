// Package helm delivers a component as a Helm release, and needs no other controller.
//
// Each component has a record, a ConfigMap that says what should run and
// carries the marks. Ensure writes the record and starts Helm in the
// background. Whatever happens next is reported as an instance, which brings
// Ensure back: that is how retries and repairs start, and only while a release wants them.
package helm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/helm/catalog"
	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/objects"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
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
	records       *records
	revisions     *watch.Cache[*history.Revision]
	foreignOwners []*watch.Cache[*foreignOwner]
	objects       *objects.Watcher
	jobs          sync.WaitGroup

	// mu makes looking and telling one step, so that the observer's last word is the newest.
	mu       sync.Mutex
	releases map[string]*release // by the name of the Helm release
	healths  map[string]error    // by the resource that is read
	watching context.Context
	// observer is nil until all that exists has been seen.
	observer delivery.Observer
	// term is nil unless this replica leads, as it has since leadingSince.
	term         context.Context
	leadingSince time.Time
}

// New makes no request.
func New(config Config) (*Backend, error) {
	if err := config.Settings.Validate(); err != nil {
		return nil, err
	}
	b := &Backend{config: config, releases: map[string]*release{}, healths: map[string]error{}}
	b.records = newRecords(config.Config)
	b.objects = objects.NewWatcher(config.Client, b.refresh)
	b.makeCaches()

	var err error
	b.engine, err = engine.New(engine.Config{
		RESTConfig: config.REST, Client: config.Client.Kube, Namespace: config.Namespace, Timeout: config.Settings.Timeout,
		ObserveRevision: b.revisions.Observe, ObserveObject: b.objects.Observe,
	})
	if err != nil {
		return nil, err
	}
	b.catalogs, err = newCatalogs(config)
	return b, err
}

// newCatalogs reads the credentials for each pull, so that a changed Secret takes effect.
func newCatalogs(config Config) (*catalog.Set, error) {
	server := rest.CopyConfig(config.REST)
	server.QPS = -1 // The API server's priority and fairness does the limiting.
	core, err := typedcorev1.NewForConfig(server)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	settings := config.Settings
	access := func(ctx context.Context, name string) (catalog.Access, error) {
		if settings.CredentialsSecret == "" {
			return catalog.Access{}, nil
		}
		secret, err := core.Secrets(config.Namespace).Get(ctx, settings.CredentialsSecret, metav1.GetOptions{})
		if err != nil {
			return catalog.Access{}, fmt.Errorf("reading the catalogs' credentials: %w", err)
		}
		return catalog.ReadAccess(secret.Data, name), nil
	}
	return catalog.New(catalog.Config{
		URLs: settings.Catalogs, Access: access, Timeout: settings.PullTimeout, SizeLimit: settings.SizeLimit, CacheSize: settings.CacheSize,
	})
}

// Ensure implements delivery.Backend.
func (b *Backend) Ensure(ctx context.Context, desired component.Desired) error {
	live := b.records.Get(desired.Name)
	before, exists := b.identify(desired.Name)
	if exists && !tracked.MayWrite(before, desired) {
		return nil
	}
	record, err := b.records.put(ctx, desired, live)
	if record == nil {
		return err
	}
	if exists && !before.Ours() && before.Object.UID != record.UID {
		message := "Helm release " + before.HelmRelease + " had no manager, and is now managed by " + v1alpha1.Manager
		b.event(tracked.Identify(record), corev1.EventTypeNormal, v1alpha1.EventAdopted, message)
	}
	if done := b.deploy(desired); done {
		err = b.records.noteFailure(ctx, desired.Name, failure{})
	}
	return errors.Join(err, b.repair(ctx, component.HelmReleaseName(desired.Name)))
}

// SetGCState implements delivery.Backend. It puts back a record that was lost.
func (b *Backend) SetGCState(ctx context.Context, observed component.Observed, gcState component.GCState) error {
	if observed.Object.UID == "" && !observed.GCState.Equal(gcState) {
		record, err := b.records.put(ctx, component.Desired{
			Name: observed.Name, Spec: observed.Spec, DependsOn: observed.DependsOn, UsedBy: gcState.UsedBy, Adopted: observed.Adopted,
		}, nil)
		if record == nil {
			return err
		}
		observed = readRecord(record).Observed
	}
	return b.records.group.SetGCState(ctx, observed, gcState)
}

func (b *Backend) event(object component.Object, kind, reason, message string) {
	b.config.Events.Event(delivery.Reference(object), kind, reason, message)
}
