package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	batchParallelism = 10
	// linearSlack is the same allowance as the fleet's: 12 times the cost for 10 times the work.
	linearSlack = 1.2
	// etcdLimit is the largest request that etcd takes by default.
	etcdLimit = 3 * mebibyte / 2
)

func (b *bench) batch(ctx context.Context) error {
	costs := map[int]cost{}
	for _, runs := range b.batches {
		b.say("Measuring a batch of %d runs", runs)
		if err := b.onStage(ctx, localcluster.WorkloadControllers(), func(ctx context.Context, s *stage) (err error) {
			costs[runs], err = b.runBatch(ctx, s, runs)
			return err
		}); err != nil {
			return microerror.Mask(err)
		}
	}
	if small, large := slices.Min(b.batches), slices.Max(b.batches); small < large {
		allowed := linearSlack * ratio(large, small)
		requests, cpu := ratio(len(costs[large].requests), len(costs[small].requests)), ratio(costs[large].cpu, costs[small].cpu)
		b.judge(fmt.Sprintf("Batch of %d: requests and CPU at most %.3gx those of %d", large, allowed, small),
			max(requests, cpu) <= allowed, "%.1fx the requests, %.1fx the CPU", requests, cpu)
	}
	return nil
}

// runBatch leaves the operator's start out of the cost, which would make any growth look better than linear.
func (b *bench) runBatch(ctx context.Context, s *stage, runs int) (cost, error) {
	s.runStandIns(ctx, standin.Kubelet)
	release := newRelease("v1.0.0", v1alpha1.ReleaseSpecComponent{Name: "kubernetes", Version: "1.34.0"})
	release.Spec.Jobs = []v1alpha1.ReleaseJob{{Name: "probe", Image: "example/probe:1"}}
	if err := s.load(ctx, fleet{releases: []v1alpha1.Release{release}, clusters: 1}); err != nil {
		return cost{}, microerror.Mask(err)
	}
	o, err := s.startOperator(b.command)
	if err != nil {
		return cost{}, microerror.Mask(err)
	}
	defer o.stop()
	if _, err := o.costUntil(ctx, func() (string, error) { return s.unconverged(ctx) }); err != nil {
		return cost{}, microerror.Mask(err)
	}

	batch := newBatch(release, runs)
	before, err := o.spent()
	if err := errors.Join(err, s.admin.Create(ctx, batch)); err != nil {
		return cost{}, microerror.Mask(err)
	}
	after, err := o.costUntil(ctx, func() (string, error) { return s.unfinished(ctx, batch.Name) })
	if err := errors.Join(err, s.admin.Get(ctx, client.ObjectKeyFromObject(batch), batch)); err != nil {
		return cost{}, microerror.Mask(err)
	}
	stored, err := json.Marshal(batch)
	b.record(fmt.Sprintf("A batch of %d runs", runs), after.since(before))
	b.judge(fmt.Sprintf("Batch of %d: under half of etcd's size limit", runs), len(stored) < etcdLimit/2, "%d KiB", len(stored)>>10)
	return after.since(before), microerror.Mask(err)
}

func newBatch(release v1alpha1.Release, runs int) *v1alpha1.ReleaseBatch {
	batch := &v1alpha1.ReleaseBatch{
		ObjectMeta: metav1.ObjectMeta{Name: "bench"},
		Spec:       v1alpha1.ReleaseBatchSpec{Release: release.Name, Job: release.Spec.Jobs[0].Name, Parallelism: new(int32(batchParallelism))},
	}
	for i := range runs {
		name := fmt.Sprintf("cluster-%d", i)
		batch.Spec.Runs = append(batch.Spec.Runs, v1alpha1.Run{Name: name, Args: []string{"--cluster", name}})
	}
	return batch
}

func (s *stage) unfinished(ctx context.Context, name string) (string, error) {
	var batch v1alpha1.ReleaseBatch
	if err := s.seen.Get(ctx, client.ObjectKey{Name: name}, &batch); client.IgnoreNotFound(err) != nil {
		return "", err
	}
	switch batch.Status.Phase {
	case v1alpha1.PhaseSucceeded:
		return "", nil
	case v1alpha1.PhaseFailed:
		return "", errors.New("the batch failed")
	default:
		return fmt.Sprintf("the batch is %q", batch.Status.Phase), nil
	}
}
