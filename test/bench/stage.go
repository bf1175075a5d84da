package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/giantswarm/microerror"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

const (
	operatorNamespace = "giantswarm"
	writers           = 16
	pollInterval      = 20 * time.Millisecond

	// For its first five seconds, a CRD makes the API server hold each create back for two.
	crdSettling = 6 * time.Second
)

// stage is a fresh cluster for one measurement.
type stage struct {
	*localcluster.Cluster
	admin client.Client
	// seen is fed by watches, so looking at it costs the API server nothing.
	seen cache.Cache
	// subject is who the measured program runs as.
	subject localcluster.Identity
	timeout time.Duration
	group   *errgroup.Group
}

// onStage runs play on a fresh cluster, and removes that afterwards.
func (b *bench) onStage(ctx context.Context, controllers []string, play func(context.Context, *stage) error) error {
	definitions, err := b.definitions()
	if err != nil {
		return microerror.Mask(err)
	}
	cluster, err := localcluster.Start(ctx, localcluster.Options{CRDs: definitions, Controllers: controllers, Progress: b.progress})
	if err != nil {
		return microerror.Mask(err)
	}
	defer cluster.Stop()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &stage{Cluster: cluster, timeout: b.timeout}
	s.group, ctx = errgroup.WithContext(ctx)
	s.group.Go(func() error {
		defer cancel()
		if err := s.prepare(ctx); err != nil {
			return microerror.Mask(err)
		}
		return play(ctx, s)
	})
	return s.group.Wait()
}

func (b *bench) definitions() ([][]byte, error) {
	if b.data == "" {
		return [][]byte{crds.All(), standin.AppCRD, standin.ConfigCRD, standin.ClusterCRD}, nil
	}
	definitions := [][]byte{crds.All()}
	for _, name := range []string{"app", "config", b.clusterCRD} {
		definition, err := os.ReadFile(filepath.Join(b.data, "crds", name+".yaml"))
		if err != nil {
			return nil, microerror.Mask(err)
		}
		definitions = append(definitions, definition)
	}
	return definitions, nil
}

func (s *stage) prepare(ctx context.Context) (err error) {
	if s.subject, err = s.User("measured", localcluster.GroupAdmins); err != nil {
		return microerror.Mask(err)
	}
	if s.admin, err = s.Admin().Client(); err != nil {
		return microerror.Mask(err)
	}
	if s.seen, err = cache.New(s.Config(), cache.Options{Scheme: s.admin.Scheme(), DefaultUnsafeDisableDeepCopy: new(true)}); err != nil {
		return microerror.Mask(err)
	}
	s.group.Go(func() error { return s.seen.Start(ctx) })
	return errors.Join(s.admin.Create(ctx, namespace(operatorNamespace)), pause(ctx, crdSettling))
}

func (s *stage) runStandIns(ctx context.Context, standIns ...standin.StandIn) {
	s.group.Go(func() error { return standin.Run(ctx, s.Config(), standIns...) })
}

// await polls until missing has nothing to name. Past the time-out, what it last named is the error.
func (s *stage) await(ctx context.Context, interval time.Duration, missing func() (string, error)) error {
	var last string
	err := wait.PollUntilContextTimeout(ctx, interval, s.timeout, true, func(context.Context) (done bool, err error) {
		last, err = missing()
		return last == "" && err == nil, err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("after %s, %s", s.timeout, last)
	}
	return microerror.Mask(err)
}

// inParallel calls write for 0 to count-1, from a fixed number of writers.
func inParallel(count int, write func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(writers)
	for i := range count {
		group.Go(func() error { return write(i) })
	}
	return group.Wait()
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func namespace(name string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
}
