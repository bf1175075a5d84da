package service

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// failingLock is a free lease that cannot be renewed once a worker runs.
type failingLock struct {
	record                 resourcelock.LeaderElectionRecord
	unreadable             bool
	working, releasedEarly atomic.Bool
}

func (l *failingLock) Get(context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	if l.unreadable && l.working.Load() {
		return nil, nil, errors.New("unreachable")
	}
	return new(l.record), []byte(l.record.HolderIdentity), nil
}

func (l *failingLock) Update(_ context.Context, record resourcelock.LeaderElectionRecord) error {
	if record.HolderIdentity == "" {
		l.releasedEarly.Store(l.working.Load())
	} else if l.working.Load() {
		return errors.New("unreachable")
	}
	l.record = record
	return nil
}

func (l *failingLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.Update(ctx, record)
}
func (*failingLock) RecordEvent(string) {}
func (*failingLock) Identity() string   { return "us" }
func (*failingLock) Describe() string   { return "lease" }

func TestWorkersEndWithTheirTerm(t *testing.T) {
	for why, unreadable := range map[string]bool{"the lease is given up": false, "the lease is out of reach": true} {
		t.Run(why, func(t *testing.T) {
			server := httptest.NewServer(http.NotFoundHandler())
			defer server.Close()
			term, lock := newTerm(), &failingLock{unreadable: unreadable}
			mgr, err := term.newManager(&rest.Config{Host: server.URL}, manager.Options{
				Metrics:        metricsserver.Options{BindAddress: "0"},
				LeaderElection: true, LeaderElectionReleaseOnCancel: true,
				LeaderElectionResourceLockInterface: term.guard(lock),
				RenewDeadline:                       new(100 * time.Millisecond), RetryPeriod: new(20 * time.Millisecond),
			})
			if err != nil {
				t.Fatal(err)
			}
			err = mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
				lock.working.Store(true)
				defer lock.working.Store(false)
				<-ctx.Done()
				time.Sleep(200 * time.Millisecond) // A request that is still under way.
				return nil
			}))
			if err != nil {
				t.Fatal(err)
			}
			if err := mgr.Start(t.Context()); err == nil {
				t.Error("the lease was not lost")
			}
			if lock.working.Load() || lock.releasedEarly.Load() {
				t.Errorf("the worker outlived the manager: %t, the lease: %t", lock.working.Load(), lock.releasedEarly.Load())
			}
		})
	}
}
