package connect

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/giantswarm/microerror"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/watch"
)

// userFieldManager is the one whose changes Flux's next sync leaves alone, as long as Git does not set the field.
const userFieldManager = "flux-client-side-apply"

// EditRollout reads a rollout, and writes what edit has changed in it. It begins again if the rollout has changed in
// between, which the operator does several times a second.
func (t *Target) EditRollout(ctx context.Context, name string, edit func(*v1alpha1.ReleaseRollout) error) error {
	connection, err := kube.NewClient(t.REST)
	if err != nil {
		return microerror.Mask(err)
	}
	ctx, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	resource := v1alpha1.GroupVersion.WithResource("releaserollouts")
	err = retry.RetryOnConflict(wait.Backoff{Steps: 50, Duration: 10 * time.Millisecond, Jitter: 5}, func() error {
		body, err := kube.Do(ctx, connection.Request(http.MethodGet, resource, "").Name(name))
		if err != nil {
			return err
		}
		rollout, err := watch.JSON[v1alpha1.ReleaseRollout](body)
		if err != nil {
			return err
		}
		patch := client.MergeFromWithOptions(rollout.DeepCopy(), client.MergeFromWithOptimisticLock{})
		if err := edit(rollout); err != nil {
			return err
		}
		body, err = patch.Data(rollout)
		if err == nil {
			_, err = kube.Do(ctx, connection.Request(http.MethodPatch, resource, "").Name(name).
				SetHeader("Content-Type", string(patch.Type())).Param("fieldManager", userFieldManager).Body(body))
		}
		return err
	})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("there is no rollout %s", name)
	}
	return err
}
