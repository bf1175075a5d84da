package clustertest

import (
	"sync"
	"testing"
)

// Pool gives each test a cluster to itself, as Start does, but reuses the clusters of tests that have passed.
// The package's TestMain must call Main.
type Pool struct {
	mu   sync.Mutex
	idle []*Env
}

// Main runs the tests and then stops the clusters.
func (p *Pool) Main(m *testing.M) {
	m.Run()
	for _, env := range p.idle {
		env.Stop()
	}
}

// Get returns an empty cluster with those options, until the test ends.
func (p *Pool) Get(t testing.TB, options Options) *Env {
	t.Helper()
	env := p.reuse(t, options)
	if env == nil {
		env = Shared(options).Get(t)
	}
	t.Cleanup(func() {
		if t.Failed() {
			env.Stop()
			return
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.idle = append(p.idle, env)
	})
	return env
}

// reuse returns nil if no cluster is idle, or if its last test has left it broken.
func (p *Pool) reuse(t testing.TB, options Options) *Env {
	p.mu.Lock()
	if len(p.idle) == 0 {
		p.mu.Unlock()
		return nil
	}
	env := p.idle[0]
	p.idle = p.idle[1:]
	p.mu.Unlock()

	if err := env.Reset(t.Context(), options); err != nil {
		t.Logf("starting a new cluster, since the idle one cannot be reset: %v", err)
		env.Stop()
		return nil
	}
	return env
}
