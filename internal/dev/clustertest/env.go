// Package clustertest gives tests a local control plane and the helpers that go with it.
// docs/development.md has an example.
package clustertest

import (
	"context"
	"os"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
	"github.com/release-operator/release-operator/internal/kube/crds"
)

// Options say what a test's cluster runs.
type Options = localcluster.Options

// DefaultCRDs returns our CRDs, and the stand-ins for App, Config and Cluster.
func DefaultCRDs() [][]byte {
	return [][]byte{crds.All(), standin.AppCRD, standin.ConfigCRD, standin.ClusterCRD}
}

// Env is a running cluster, with the helpers that tests need.
type Env struct{ *localcluster.Cluster }

// Without a logger, controller-runtime prints a stack trace after 30 seconds. Setting one twice at once is a race.
var discardLogs = sync.OnceFunc(func() { log.SetLogger(logr.Discard()) })

// Start gives one test a cluster of its own. That takes seconds, so prefer Shared.
func Start(t testing.TB, options Options) *Env {
	t.Helper()
	own := Shared(options)
	t.Cleanup(own.Stop)
	return own.Get(t)
}

// SharedEnv is one cluster for all tests of a package. It starts when a test first asks for it.
type SharedEnv struct {
	options Options
	once    sync.Once
	env     Env
	err     error
}

// Shared returns a package's cluster, not yet started. The package's TestMain must call Main.
func Shared(options Options) *SharedEnv { return &SharedEnv{options: options} }

// Main runs the tests and then stops the cluster.
func (s *SharedEnv) Main(m *testing.M) {
	m.Run()
	s.Stop()
}

// Stop ends the cluster, if it was started.
func (s *SharedEnv) Stop() {
	if s.env.Cluster != nil {
		s.env.Stop()
	}
}

// Get returns the running cluster.
func (s *SharedEnv) Get(t testing.TB) *Env {
	t.Helper()
	s.once.Do(func() {
		discardLogs()
		s.options.Progress = os.Stderr
		s.env.Cluster, s.err = localcluster.Start(context.Background(), s.options)
	})
	Must(t, s.err)
	return &s.env
}

// Namespace creates a namespace that no other test uses. It stays until the cluster stops or is reset.
func (e *Env) Namespace(t testing.TB) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	Must(t, e.Client.Create(t.Context(), namespace))
	return namespace.Name
}

// RunStandIns runs the stand-ins until the test ends or stop is called.
func (e *Env) RunStandIns(t testing.TB, standIns ...standin.StandIn) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := standin.Run(ctx, e.Config(), standIns...); err != nil {
			t.Errorf("stand-ins: %v", err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// RecordRequests returns a function that lists that identity's requests from now on.
func (e *Env) RecordRequests(t testing.TB, who localcluster.Identity) func() localcluster.Requests {
	t.Helper()
	recorder, err := e.Record(who)
	Must(t, err)
	return func() localcluster.Requests {
		t.Helper()
		requests, err := recorder.Requests()
		Must(t, err)
		return requests
	}
}
