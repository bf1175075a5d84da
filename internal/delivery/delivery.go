// Package delivery is the contract between the component controller and the
// back ends that run components. A back end decides nothing: sharing,
// conflicts, order and collection are plan's, and so the same for all.
package delivery

import (
	"context"

	"github.com/release-operator/release-operator/internal/plan/component"
)

// Reader is the part of a back end that changes nothing.
type Reader interface {
	// List reads every instance from the API server, past every cache. It needs no Watch.
	List(ctx context.Context) ([]component.Observed, error)
}

// Backend runs components. Calls for one name never overlap.
type Backend interface {
	Reader

	// Watch tells the observer of every instance in the namespace, ours or not,
	// until ctx ends. Once it has told of all, or cannot, it calls SetDeliveryProblem.
	Watch(ctx context.Context, observer Observer)

	// Ensure moves the component one step towards its blueprint. It makes no
	// request when nothing differs and never waits for a rollout: it is called
	// again on every PutObserved and DropObserved, which reflect its writes
	// before it returns. It is not called for a paused, terminating or foreign instance.
	Ensure(ctx context.Context, desired component.Desired) error

	// SetGCState stores the marks on the instance's object, and changes nothing else.
	SetGCState(ctx context.Context, observed component.Observed, gcState component.GCState) error

	// Remove takes the instance away, provided that its object still has the
	// instance's UID and resource version. If not, the error is a Conflict.
	// An instance that is already gone is no error.
	Remove(ctx context.Context, observed component.Observed) error
}

// Observer takes in what a back end sees. Its methods are quick and safe for concurrent use.
type Observer interface {
	// PutObserved also has the component reconciled, so it serves to report drift too.
	PutObserved(observed component.Observed)
	DropObserved(name string)
	// SetDeliveryProblem says why instances cannot be read, or with nil that they can.
	SetDeliveryProblem(cause error)
}

// WorkloadObserver takes in the workloads of Helm releases.
type WorkloadObserver interface {
	// SetWorkloads replaces the workloads of one Helm release.
	SetWorkloads(helmRelease string, workloads []component.Workload)
	// SetWorkloadProblem says why workloads cannot be read, or with nil that they can.
	SetWorkloadProblem(cause error)
}

// Leader is a Backend with work of its own to do, which only one replica may. Watch runs on all.
type Leader interface {
	// Lead returns when ctx ends, which it does with the replica's term as leader.
	Lead(ctx context.Context)
}
