package service

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// LeaseName is the Lease, in the operator's namespace, that its replicas compete for.
const LeaseName = "release-operator"

// leaseTimeout is half of the time to renew in, so that one hanging request does not lose the lease.
const leaseTimeout = 5 * time.Second

// leaseLocks returns a function that makes locks with one identity. A replica that lost the lease in an outage can then
// take it back at once, without waiting for it to expire.
func leaseLocks(config *rest.Config, namespace string) (func() resourcelock.Interface, error) {
	config = rest.CopyConfig(config)
	config.Timeout = leaseTimeout
	leases, err := coordinationv1.NewForConfig(config)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, microerror.Mask(err)
	}
	identity := host + "_" + string(uuid.NewUUID())
	return func() resourcelock.Interface {
		return &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: namespace, Name: LeaseName},
			Client:     leases,
			LockConfig: resourcelock.ResourceLockConfig{Identity: identity},
		}
	}, nil
}

// term is one period of leadership. It waits for its manager's runnables, which controller-runtime does not do when the
// lease is lost, because it expects the process to exit.
type term struct {
	ctx    context.Context
	cancel context.CancelFunc
	// running is held for reading by each runnable.
	running sync.RWMutex
}

func newTerm() *term {
	ctx, cancel := context.WithCancel(context.Background())
	return &term{ctx: ctx, cancel: cancel}
}

// run runs the runnable, unless the term has ended.
func (t *term) run(ctx context.Context, runnable manager.Runnable) error {
	t.running.RLock()
	defer t.running.RUnlock()
	if t.ctx.Err() != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.ctx, cancel)()
	return runnable.Start(ctx)
}

// end stops the runnables, and returns once they have ended.
func (t *term) end() {
	t.cancel()
	t.running.Lock()
	defer t.running.Unlock()
}

// newManager returns a manager whose runnables all need the lease, and have ended when Start returns.
func (t *term) newManager(config *rest.Config, options manager.Options) (manager.Manager, error) {
	mgr, err := manager.New(config, options)
	return termManager{mgr, t}, microerror.Mask(err)
}

type termManager struct {
	manager.Manager
	term *term
}

func (m termManager) Add(runnable manager.Runnable) error {
	return m.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error { return m.term.run(ctx, runnable) }))
}

func (m termManager) Start(ctx context.Context) error {
	defer m.term.end()
	return m.Manager.Start(ctx)
}

// guard returns a lock that ends the term before it gives up the lease. After a failed renewal, client-go gives it up
// first, and another replica could take over while our workers still run.
func (t *term) guard(lock resourcelock.Interface) resourcelock.Interface {
	return termLock{lock, t}
}

type termLock struct {
	resourcelock.Interface
	term *term
}

func (l termLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	if record.HolderIdentity == "" {
		l.term.end()
	}
	return l.Interface.Update(ctx, record)
}
