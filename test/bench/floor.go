package main

import (
	"context"
	"errors"
	"time"

	application "github.com/giantswarm/apiextensions-application/api/v1alpha1"
	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// floor is the cost of the writes that no operator can avoid, made by a client that has nothing to read or decide.
func (b *bench) floor(ctx context.Context, f fleet) (floor cost, err error) {
	b.say("Measuring the floor for %s", f)
	err = b.onStage(ctx, nil, func(ctx context.Context, s *stage) error {
		writer, err := s.subject.Client()
		if err := errors.Join(err, s.load(ctx, fleet{releases: f.releases})); err != nil {
			return microerror.Mask(err)
		}
		// The benchmark's own watches load the API server here as they do beside an operator.
		if _, err := s.unconverged(ctx); err != nil {
			return microerror.Mask(err)
		}
		recorder, err := s.Record(s.subject)
		if err != nil {
			return microerror.Mask(err)
		}
		started := time.Now()
		if err := writeUnavoidable(ctx, writer, f); err != nil {
			return microerror.Mask(err)
		}
		floor.time = time.Since(started)
		requests, err := recorder.Requests()
		floor.requests = requests.Writes()
		return microerror.Mask(err)
	})
	if err == nil {
		b.record("Floor for "+f.String(), floor)
	}
	return floor, err
}

func writeUnavoidable(ctx context.Context, writer client.Client, f fleet) error {
	finalizer := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":["`+v1alpha1.Finalizer+`"]}}`))
	status := client.RawPatch(types.MergePatchType, []byte(`{"status":{"ready":true,"inUse":true}}`))
	components := f.components()
	return inParallel(len(components)+len(f.releases), func(i int) error {
		if i < len(components) {
			return errors.Join(writer.Create(ctx, smallestConfig(components[i])), writer.Create(ctx, smallestApp(components[i])))
		}
		release := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: f.releases[i-len(components)].Name}}
		return errors.Join(writer.Patch(ctx, release, finalizer), writer.Status().Patch(ctx, release, status))
	})
}

func smallestConfig(c v1alpha1.ReleaseSpecComponent) client.Object {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "core.giantswarm.io/v1alpha1",
		"kind":       "Config",
		"metadata":   map[string]any{"namespace": operatorNamespace, "name": objectName(c)},
		"spec":       map[string]any{"app": map[string]any{"catalog": c.Catalog, "name": c.Name, "version": chartVersion(c)}},
	}}
}

func smallestApp(c v1alpha1.ReleaseSpecComponent) *application.App {
	return &application.App{
		ObjectMeta: metav1.ObjectMeta{Namespace: operatorNamespace, Name: objectName(c)},
		Spec: application.AppSpec{
			Catalog: c.Catalog, Name: c.Name, Namespace: operatorNamespace, Version: chartVersion(c),
			KubeConfig: application.AppSpecKubeConfig{InCluster: true},
		},
	}
}
