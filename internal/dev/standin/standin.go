// Package standin plays the parts that a local control plane lacks: app-operator,
// config-controller, helm-controller and the kubelet. A stand-in only writes status; it runs nothing.
package standin

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
)

const (
	fieldManager = "stand-in"
	workers      = 16
)

// StandIn acts on a cluster until its context ends.
type StandIn func(context.Context, *rest.Config) error

// Run runs the stand-ins until the context ends or one of them cannot start.
func Run(ctx context.Context, config *rest.Config, standIns ...StandIn) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, standIn := range standIns {
		group.Go(func() error { return standIn(ctx, config) })
	}
	return microerror.Mask(group.Wait())
}

// react calls act for each object of the informer whenever it changes, and again after an error.
func react[T any](ctx context.Context, informer cache.SharedIndexInformer, act func(context.Context, T) error) error {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](10*time.Millisecond, time.Second))
	enqueue := func(object any) {
		if key, err := cache.MetaNamespaceKeyFunc(object); err == nil {
			queue.Add(key)
		}
	}
	handler := cache.ResourceEventHandlerFuncs{AddFunc: enqueue, UpdateFunc: func(_, object any) { enqueue(object) }}
	if _, err := informer.AddEventHandler(handler); err != nil {
		return microerror.Mask(err)
	}
	// A missing CRD or a restarting API server is routine here, and the informer retries.
	if err := informer.SetWatchErrorHandler(func(*cache.Reflector, error) {}); err != nil {
		return microerror.Mask(err)
	}

	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for key, stopped := queue.Get(); !stopped; key, stopped = queue.Get() {
				item, _, _ := informer.GetStore().GetByKey(key)
				if object, exists := item.(T); exists && needsRetry(ctx, act(ctx, object)) {
					queue.AddRateLimited(key)
				} else {
					queue.Forget(key)
				}
				queue.Done(key)
			}
		})
	}
	informer.RunWithContext(ctx)
	queue.ShutDown()
	running.Wait()
	return nil
}

func needsRetry(ctx context.Context, err error) bool {
	// After a conflict, the newer object is already on its way.
	if err == nil || ctx.Err() != nil || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return false
	}
	utilruntime.HandleErrorWithContext(ctx, err, "A stand-in failed and will retry")
	return true
}

// reportStatus keeps the status of a custom resource. next reads an object as O
// and returns the status to write, or nil to leave the object alone.
func reportStatus[O, S any](ctx context.Context, config *rest.Config, resource schema.GroupVersionResource, next func(O) *S) error {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return microerror.Mask(err)
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(client, resource, metav1.NamespaceAll, 0, nil, nil).Informer()
	return react(ctx, informer, func(ctx context.Context, raw *unstructured.Unstructured) error {
		var object O
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(raw.Object, &object); err != nil {
			return microerror.Mask(err)
		}
		status := next(object)
		if status == nil {
			return nil
		}
		patch, err := json.Marshal(statusPatch[S]{Metadata: metav1.ObjectMeta{ResourceVersion: raw.GetResourceVersion()}, Status: status})
		if err != nil {
			return microerror.Mask(err)
		}
		_, err = client.Resource(resource).Namespace(raw.GetNamespace()).
			Patch(ctx, raw.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager}, "status")
		return err
	})
}

type statusPatch[S any] struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Status   *S                `json:"status"`
}
