package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

const (
	rolloutName                  = "bench"
	oldKubernetes, newKubernetes = "1.33.0", "1.34.0"
	// canaries move one at a time, which shows how long a free slot stays empty.
	canaries          = 10
	rolloutPeakTarget = 200 * mebibyte
)

func (b *bench) rollout(ctx context.Context) error {
	var costs []cost
	for _, clusters := range []int{b.clusters / 10, b.clusters} {
		b.logf("Measuring a rollout of %d clusters", clusters)
		spent, err := b.measure(ctx, nil, func(ctx context.Context, env *environment) (cost, error) {
			return b.runRollout(ctx, env, clusters)
		})
		if err != nil {
			return microerror.Mask(err)
		}
		costs = append(costs, spent)
	}
	small, large := costs[0], costs[1]
	requests, cpu := ratio(len(large.requests), len(small.requests)), ratio(large.cpu, small.cpu)
	b.checkTarget(fmt.Sprintf("Rollout of %d: requests and CPU at most 12x those of a tenth", b.clusters),
		max(requests, cpu) <= 10*linearSlack, "%.1fx the requests, %.1fx the CPU", requests, cpu)
	b.checkTarget(fmt.Sprintf("Rollout of %d: under 200 MiB", b.clusters), large.peak < rolloutPeakTarget,
		"%d MiB", large.peak/mebibyte)
	return nil
}

// runRollout measures one rollout of one hop, without the operator's start.
func (b *bench) runRollout(ctx context.Context, env *environment, clusters int) (cost, error) {
	upgrades, err := env.loadTopologies(ctx, clusters)
	if err != nil {
		return cost{}, microerror.Mask(err)
	}
	o, err := env.startOperator(b.command, "--service.rollout.drivers=topology")
	if err != nil {
		return cost{}, microerror.Mask(err)
	}
	defer o.stop()
	_, err = o.costUntil(ctx, func(context.Context) (string, error) { return upgrades.pending(clusters), nil })
	if err != nil {
		return cost{}, microerror.Mask(err)
	}
	before, err := o.spent()
	if err := errors.Join(err, env.Client.Create(ctx, newRollout())); err != nil {
		return cost{}, microerror.Mask(err)
	}
	after, err := o.costUntil(ctx, func(ctx context.Context) (string, error) { return env.rolloutUnfinished(ctx, clusters) })
	b.addMeasurement(fmt.Sprintf("A rollout of %d clusters", clusters), after.since(before))
	if gaps := upgrades.gaps(); err == nil && len(gaps) > 0 {
		b.checkTarget(fmt.Sprintf("Rollout of %d: a free slot is filled within a second", clusters),
			slices.Max(gaps) < time.Second, "median %s, longest %s", seconds(gaps[len(gaps)/2]), seconds(slices.Max(gaps)))
	}
	return after.since(before), microerror.Mask(err)
}

// loadTopologies creates two releases, and clusters on the first, whose upgrades the stand-in ends at once.
func (env *environment) loadTopologies(ctx context.Context, clusters int) (*upgradeTimes, error) {
	kubernetes := func(version string) v1alpha1.ReleaseSpecComponent {
		return v1alpha1.ReleaseSpecComponent{Name: "kubernetes", Version: version}
	}
	releases := []v1alpha1.Release{
		newRelease("v1.0.0", kubernetes(oldKubernetes)), newRelease("v2.0.0", kubernetes(newKubernetes)),
	}
	informer, err := env.cache.GetInformer(ctx, standin.Cluster("", "", ""))
	if err := errors.Join(err, env.load(ctx, fleet{releases: releases})); err != nil {
		return nil, microerror.Mask(err)
	}
	upgrades := &upgradeTimes{provisioned: sets.New[string]()}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		// A watch that has fallen behind lists again, and may then see a cluster first with its status.
		AddFunc: func(added any) { upgrades.note(added.(*unstructured.Unstructured), added.(*unstructured.Unstructured)) },
		UpdateFunc: func(before, after any) {
			upgrades.note(before.(*unstructured.Unstructured), after.(*unstructured.Unstructured))
		},
	})
	env.runStandIns(ctx, standin.ClusterAPI(0))
	return upgrades, errors.Join(err, inParallel(clusters, func(i int) error {
		name := fmt.Sprintf("cluster-%d", i)
		return env.Client.Create(ctx, standin.TopologyCluster(organization(i), name, "1.0.0", "v"+oldKubernetes))
	}))
}

func newRollout() *v1alpha1.ReleaseRollout {
	return &v1alpha1.ReleaseRollout{
		ObjectMeta: metav1.ObjectMeta{Name: rolloutName},
		Spec: v1alpha1.ReleaseRolloutSpec{Release: "v2.0.0", Settle: &metav1.Duration{}, Waves: []v1alpha1.Wave{
			{Name: "canary", Limit: new(int32(canaries))},
			{Name: "rest", Concurrency: new(intstr.FromString("10%"))},
		}},
	}
}

func (env *environment) rolloutUnfinished(ctx context.Context, clusters int) (string, error) {
	var rollout v1alpha1.ReleaseRollout
	if err := env.cache.Get(ctx, client.ObjectKey{Name: rolloutName}, &rollout); client.IgnoreNotFound(err) != nil {
		return "", err
	}
	switch status := rollout.Status; {
	case status.Phase == v1alpha1.RolloutSucceeded && int(status.Done) == clusters:
		return "", nil
	case status.Phase.Finished() || status.Phase == v1alpha1.RolloutHalted:
		return "", fmt.Errorf("the rollout is %s: %s", status.Phase, status.Message)
	default:
		return fmt.Sprintf("the rollout is %q: %s", status.Phase, status.Message), nil
	}
}

// upgradeTimes has the times at which a watch saw upgrades start and end.
type upgradeTimes struct {
	mu           sync.Mutex
	provisioned  sets.Set[string]
	starts, ends []time.Time
}

// note tells the three changes apart: only a start changes the spec, and only a first status leaves it at generation 1.
func (u *upgradeTimes) note(before, after *unstructured.Unstructured) {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch {
	case after.GetGeneration() > before.GetGeneration():
		u.starts = append(u.starts, time.Now())
	case after.GetGeneration() > 1:
		u.ends = append(u.ends, time.Now())
	case after.Object["status"] != nil:
		u.provisioned.Insert(after.GetName())
	}
}

func (u *upgradeTimes) pending(clusters int) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.provisioned) < clusters {
		return fmt.Sprintf("%d clusters have no status", clusters-len(u.provisioned))
	}
	return ""
}

// gaps returns the sorted times from the end of each canary's upgrade to the start of the next one's.
func (u *upgradeTimes) gaps() (gaps []time.Duration) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for i := 1; i < min(canaries, len(u.starts), len(u.ends)); i++ {
		gaps = append(gaps, u.starts[i].Sub(u.ends[i-1]))
	}
	slices.Sort(gaps)
	return gaps
}
