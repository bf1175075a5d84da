package rollout_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/seeded"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/rollout"
)

const (
	settle  = 2 * time.Minute
	timeout = time.Hour
	// before and after are the jobs of the checks.
	before, after = "probe", "smoke"
)

// stages are the values of a label of the clusters. Each has a wave of its name.
var stages = []string{"dev", "test", "prod"}

// step has one thing happen, and then gives the operator a moment, with watches that may lag.
func (h *history) step() {
	actions := []struct {
		weight int
		do     func()
	}{
		{22, h.makeProgress}, {16, func() { h.work(seeded.Pick(h, time.Minute, settle, 7*time.Minute), false) }},
		{2, func() { h.work(timeout, false) }}, {8, h.onCluster(h.updateStatus)}, {4, h.onCluster(h.finishUpgrade)},
		{2, func() { h.createCluster(seeded.Pick(h, stages...)) }}, {1, h.onCluster(h.deleteCluster)},
		{4, h.onCluster(h.loseHealth)}, {2, h.onCluster(h.obstruct)}, {2, h.revert},
		{8, h.onRollout(h.editSpec)}, {3, h.onRollout(h.retry)}, {1, h.addOrDeleteRollout},
		{4, h.onRollout(h.editWaves)}, {1, h.onRollout(h.applyAnew)}, {1, h.onRollout(h.removeRecord)},
		{3, h.outage}, {2, h.changeClock}, {1, h.restore}, {2, h.breakSource},
	}
	total := 0
	for _, action := range actions {
		total += action.weight
	}
	h.pass(time.Second)
	for i, lot := 0, h.Random.IntN(total); lot >= 0; i++ {
		lot -= actions[i].weight
		if lot < 0 {
			actions[i].do()
		}
	}
	if h.Chance(30) {
		h.healSource()
	}
	for _, source := range sources {
		h.deliver(source, seeded.Pick(h, 0, 1, 100, 100))
	}
	h.work(seeded.Pick(h, 0, 200*time.Millisecond, time.Second), true)
}

func (h *history) onCluster(do func(*cluster)) func() {
	return func() {
		if len(h.clusters) > 0 {
			do(seeded.Pick(h, seeded.Values(h.clusters)...))
		}
	}
}

func (h *history) onRollout(do func(name string)) func() {
	return func() {
		if len(h.rollouts) > 0 {
			do(seeded.Pick(h, seeded.Values(h.rollouts)...).Name)
		}
	}
}

// createCluster makes one that only says when it became ready, or one that also names the version that it has reached.
// Flux owns some of the second sort. The first could not prove that it is done with a change whose time nobody knows.
func (h *history) createCluster(stage string) *cluster {
	h.created[stage]++
	c := &cluster{name: fmt.Sprint(stage, h.created[stage]), stage: stage, label: seeded.Pick(h, versions[:3]...)}
	if h.Chance(10) {
		c.label = 30
	}
	c.reachedAt = map[version]time.Duration{c.label: h.elapsed}
	c.running, c.Changed = c.label, start.AddDate(0, -1, 0)
	if h.Chance(40) {
		c.Finished, c.Owner = c.label.String(), seeded.Pick(h, "", "Flux")
	}
	h.Note("create %s on %s; owner %q, names its version: %t", c.name, c.label, c.Owner, c.Finished != "")
	h.clusters[c.name] = c
	h.storeCluster(c)
	return c
}

func (h *history) deleteCluster(c *cluster) {
	h.Note("delete %s", c.name)
	delete(h.clusters, c.name)
	h.dropCluster(c)
}

// updateStatus has a cluster say how it is. Until then, its status is that from before the upgrade.
func (h *history) updateStatus(c *cluster) {
	if c.Unhealthy != "" {
		c.Unhealthy, c.Changed, c.Recovered, c.healthyAt = "", h.Now, h.Now, h.elapsed
	}
	c.Busy, c.Paused = "", false
	if c.running != c.label {
		c.Busy = "machines roll"
	}
	h.Note("%s is healthy; busy: %t", c.name, c.Busy != "")
	h.storeCluster(c)
}

func (h *history) finishUpgrade(c *cluster) {
	if c.running == c.label {
		return
	}
	h.Note("%s has reached %s", c.name, c.label)
	c.running, c.finishedAt, c.Busy, c.Changed = c.label, h.elapsed, "", h.Now
	c.reachedAt[c.label] = h.elapsed
	if c.Finished != "" {
		c.Finished = c.label.String()
	}
	h.storeCluster(c)
}

// makeProgress has most of what the rollouts wait for happen.
func (h *history) makeProgress() {
	for _, c := range seeded.Values(h.clusters) {
		if !h.Fault(25) {
			h.finishUpgrade(c)
		}
	}
	for _, batch := range seeded.Values(h.batches) {
		if batch.Status.CompletionTime == nil {
			h.endCheck(batch.DeepCopy())
		}
	}
	for _, r := range seeded.Values(h.rollouts) {
		h.runPipeline(r)
	}
}

func (h *history) endCheck(batch *v1alpha1.ReleaseBatch) {
	l, name := h.ledgers[batch.Labels[v1alpha1.LabelRollout]], strings.TrimPrefix(batch.Spec.Runs[0].Name, "org/")
	phase, now := v1alpha1.PhaseSucceeded, new(metav1.NewTime(h.Now))
	if h.Fault(8) {
		phase, l.excused[name] = v1alpha1.PhaseFailed, true
	} else {
		l.passedChecks[batch.Spec.Job+"/"+name] = true
	}
	h.Note("%s of %s has %s", batch.Spec.Job, name, phase)
	batch.Status.StartTime, batch.Status.CompletionTime, batch.Status.Runs = now, now, []v1alpha1.RunStatus{{Phase: phase}}
	h.storeBatch(batch)
}

// runPipeline commits what rollout next would print.
func (h *history) runPipeline(r *v1alpha1.ReleaseRollout) {
	if h.unreadable != "" {
		return
	}
	for _, change := range rollout.Decide(h.fleet.At(h.Now), r.Name, rollout.Inputs{Drivers: move.Drivers()}).Awaited() {
		c, to := h.clusters[change.Cluster.Name], versionOf(change.Label)
		h.Note("the pipeline of %s moves %s to %s", r.Name, c.name, to)
		h.seen["hops by a pipeline"]++
		h.checkStart(h.ledgers[r.Name], r, c, to)
		h.checkGuarantee(h.ledgers[r.Name], r, c, func(name string) *cluster { return h.clusters[name] })
		h.relabel(c, to)
		h.deliver(sourceClusters, len(h.operator.undelivered[sourceClusters]))
	}
}

func (h *history) createRollout(name string, target version) {
	r := &v1alpha1.ReleaseRollout{ObjectMeta: metav1.ObjectMeta{
		Name: name, UID: "u", CreationTimestamp: metav1.NewTime(h.Now), Annotations: map[string]string{},
	}}
	r.Spec.Release = target.release()
	r.Spec.Settle, r.Spec.Timeout = &metav1.Duration{Duration: settle}, &metav1.Duration{Duration: timeout}
	for _, stage := range stages {
		wave := v1alpha1.Wave{
			Name: stage, Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"stage": stage}},
			Concurrency: new(intstr.Parse(seeded.Pick(h, "1", "1", "2", "50%"))), MaxFailures: new(intstr.Parse(seeded.Pick(h, "0", "1"))),
			Soak: &metav1.Duration{Duration: seeded.Pick(h, 0, 10*time.Minute)}, Approval: h.Chance(25), Optional: h.Chance(40),
		}
		if h.Chance(10) {
			wave.Selector.MatchLabels["stage"] = "typo"
		}
		h.Note("%s has wave %s: %s at once, %s failures, soak %s, approval %t, optional %t, for %v",
			name, stage, wave.Concurrency, wave.MaxFailures, wave.Soak.Duration, wave.Approval, wave.Optional, wave.Selector.MatchLabels)
		r.Spec.Waves = append(r.Spec.Waves, wave)
	}
	r.Spec.Checks = v1alpha1.RolloutChecks{Before: seeded.Pick(h, "", "", "", before), After: seeded.Pick(h, "", "", "", after)}
	if h.Chance(25) {
		r.Spec.Windows = []v1alpha1.Window{
			{Start: "01:00", Duration: metav1.Duration{Duration: 2 * time.Hour}, TimeZone: "Europe/Berlin"},
		}
	}
	h.Note("create %s to %s, with checks %v and %d windows", name, target, r.Spec.Checks, len(r.Spec.Windows))
	h.rollouts[name], h.ledgers[name] = r, newLedger(r)
	h.editRollout(name, func(*v1alpha1.ReleaseRollout) {})
}

func (h *history) addOrDeleteRollout() {
	if h.ledgers["second"] == nil && h.Chance(60) {
		h.createRollout("second", seeded.Pick[version](h, 30, 40))
		return
	}
	h.onRollout(func(name string) {
		h.Note("delete %s", name)
		h.editRollout(name, func(r *v1alpha1.ReleaseRollout) { r.DeletionTimestamp = new(metav1.NewTime(h.Now)) })
	})()
}

func (h *history) editSpec(name string) {
	h.editRollout(name, func(r *v1alpha1.ReleaseRollout) {
		spec, l := &r.Spec, h.ledgers[name]
		r.Generation++
		switch wave, lot := &spec.Waves[h.Random.IntN(len(stages))], h.Random.IntN(10); {
		case spec.Paused || lot == 0:
			spec.Paused = !spec.Paused
		case lot == 1:
			spec.Freezes = []v1alpha1.Freeze{{From: metav1.NewTime(h.Now), Until: metav1.NewTime(h.Now.Add(10 * time.Minute))}}
		case lot == 2:
			spec.Skip = nil
			h.onCluster(func(c *cluster) {
				spec.Skip, c.everSkipped, l.excused[c.name] = []string{"org/" + c.name}, true, true
			})()
		case lot == 3:
			wave.MaxFailures = new(intstr.FromInt(wave.MaxFailures.IntValue() + 1))
		case lot == 4:
			spec.Approved = nil
		default:
			spec.Approved = slices.DeleteFunc(waveNames(r), func(string) bool { return h.Chance(20) })
		}
		l.setWaves(spec.Waves)
		h.Note("edit %s: paused %t, approved %v, skip %v, %d freezes",
			name, spec.Paused, spec.Approved, spec.Skip, len(spec.Freezes))
	})
}

func waveNames(r *v1alpha1.ReleaseRollout) (names []string) {
	for _, wave := range r.Spec.Waves {
		names = append(names, wave.Name)
	}
	return names
}

// editWaves renames a wave, changes its soak or corrects its selector.
func (h *history) editWaves(name string) {
	h.editRollout(name, func(r *v1alpha1.ReleaseRollout) {
		at := h.Random.IntN(len(stages))
		wave := &r.Spec.Waves[at]
		wave.Selector.MatchLabels["stage"] = stages[at]
		switch h.Random.IntN(3) {
		case 0:
			wave.Name = stages[at] + seeded.Pick(h, "", "-renamed")
			h.seen["renamed waves"]++
		case 1:
			wave.Soak.Duration = seeded.Pick(h, 0, 10*time.Minute, 30*time.Minute)
			h.ledgers[name].edited = true
		}
		r.Generation++
		h.ledgers[name].setWaves(r.Spec.Waves)
		h.Note("edit %s: wave %s soaks %s", name, wave.Name, wave.Soak.Duration)
	})
}

// applyAnew deletes a rollout, and creates it again if it goes within a minute.
func (h *history) applyAnew(name string) {
	old := h.rollouts[name]
	h.Note("delete %s to apply it anew", name)
	h.editRollout(name, func(r *v1alpha1.ReleaseRollout) { r.DeletionTimestamp = new(metav1.NewTime(h.Now)) })
	if h.work(time.Minute, false); h.rollouts[name] != nil {
		return
	}
	for _, batch := range seeded.Values(h.batches) {
		if batch.Labels[v1alpha1.LabelRollout] == name {
			h.dropBatch(batch.Name)
		}
	}
	r := &v1alpha1.ReleaseRollout{Spec: old.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: name, UID: old.UID + "n", CreationTimestamp: metav1.NewTime(h.Now), Annotations: map[string]string{},
	}}
	passed := h.ledgers[name].passedChecks // It takes over the clusters that are between two hops.
	h.rollouts[name], h.ledgers[name] = r, newLedger(r)
	h.ledgers[name].edited, h.ledgers[name].passedChecks = true, passed
	h.seen["rollouts applied anew"]++
	h.editRollout(name, func(*v1alpha1.ReleaseRollout) {})
}

// removeRecord does what kubectl replace does. It only does so once the bindings have what the record has, and not
// after a restore, when the rollout would count as one that is applied anew.
func (h *history) removeRecord(name string) {
	stored := h.fleet.Rollout(name)
	for tenant := range h.fleet.At(h.Now).Tenants() {
		noted, found := stored.Record.Clusters[tenant.ID]
		if found && (tenant.Binding == nil || stored.Record.In(tenant.Binding.Spec).Since != noted.Since) {
			return
		}
	}
	if h.ledgers[name].restored {
		return
	}
	h.Note("remove the record of %s", name)
	h.seen["records removed"]++
	for _, m := range h.ledgers[name].moves {
		m.source = m.to // The cluster's binding holds that.
	}
	h.editRollout(name, func(r *v1alpha1.ReleaseRollout) { delete(r.Annotations, v1alpha1.AnnotationRecord) })
}

func (h *history) retry(name string) {
	h.Note("retry %s", name)
	h.editRollout(name, func(r *v1alpha1.ReleaseRollout) { r.Annotations[v1alpha1.AnnotationRetry] += "x" })
}
