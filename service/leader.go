package service

import (
	"os"
	"time"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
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
