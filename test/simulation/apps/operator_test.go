package apps_test

import (
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/seeded"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/installed"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/rollout"
)

// tick is the time between two turns of Flux, and after which the operator tries a write or a visit again.
const tick = 10 * time.Second

// operator is one life of the process. Only what a change touches, and its own timers, fill its queue.
type operator struct {
	fleet       *plan.Fleet
	queue       map[string]time.Time
	undelivered map[string][]event
	told        map[string]int
	inputs      map[string]rollout.Inputs
	dead        bool
}

// startOperator lists each kind, and is in doubt about it until then.
func (h *history) startOperator() {
	policy := fleet.Policy{Grace: 2 * time.Minute, UpgradeHold: time.Minute, Apps: labels.SelectorFromSet(labels.Set{"excluded": "false"})}
	if h.off {
		policy.Apps = labels.Nothing()
	}
	o := &operator{
		fleet: plan.NewFleet(policy), queue: map[string]time.Time{}, undelivered: map[string][]event{}, told: map[string]int{},
		inputs: map[string]rollout.Inputs{},
	}
	h.operator = o
	for _, e := range seeded.Values(h.latest) {
		if !e.gone {
			o.undelivered[e.source] = append(o.undelivered[e.source], e)
		}
	}
	for _, source := range sources {
		setHealth := (*plan.Fleet).SetDoubt
		if source == installed.SourceHelmReleases {
			setHealth = (*plan.Fleet).SetAppsUnreadable
		}
		setHealth(o.fleet, source, "not yet synced")
		o.undelivered[source] = append(o.undelivered[source], event{
			key: source, version: 1, apply: func(f *plan.Fleet) fleet.Touched { return setHealth(f, source, "") },
		})
	}
}

// observe ignores an event that the reply to a write has overtaken.
func (h *history) observe(e event) {
	if o := h.operator; e.version > o.told[e.key] {
		o.told[e.key] = e.version
		h.wake(e.apply(o.fleet))
	}
}

func (h *history) wake(touched fleet.Touched) {
	touched.Merge(h.operator.fleet.Refresh(h.Now))
	for _, kind := range []fleet.Kind{fleet.KindApps, fleet.KindBinding, fleet.KindRevision, fleet.KindRollout} {
		for _, name := range touched[kind] {
			h.operator.queue[string(kind)+" "+name] = h.Now
		}
	}
}

// wrote takes in the reply to a write, unless the operator dies first.
func (h *history) wrote(reply event) {
	if h.operator.dead = h.Fault(2); !h.operator.dead {
		h.observe(reply)
	}
}

// work lets that many ticks pass. The watch of the source that lags delivers nothing meanwhile.
func (h *history) work(ticks int, lags string) {
	for ; ticks > 0 && h.Violation == ""; ticks-- {
		for turn := 0; h.reconcileNext(lags); turn++ {
			if turn == 1000 {
				h.Violate("the operator does not come to rest")
				return
			}
		}
		h.runOthers()
		h.Now = h.Now.Add(tick)
	}
}

func (h *history) reconcileNext(lags string) bool {
	o := h.operator
	for _, source := range sources {
		for ; source != lags && len(o.undelivered[source]) > 0; o.undelivered[source] = o.undelivered[source][1:] {
			h.observe(o.undelivered[source][0])
		}
	}
	h.wake(nil)
	due := slices.DeleteFunc(slices.Sorted(maps.Keys(o.queue)), func(key string) bool { return o.queue[key].After(h.Now) })
	if len(due) == 0 {
		return false
	}
	key := seeded.Pick(h, due...)
	delete(o.queue, key)
	kind, name, _ := strings.Cut(key, " ")
	next := map[fleet.Kind]func(string) time.Time{
		fleet.KindApps: h.reconcileApps, fleet.KindBinding: h.reconcileBinding, fleet.KindRevision: h.reconcileRevision, fleet.KindRollout: h.reconcileRollout,
	}[fleet.Kind(kind)](strings.TrimPrefix(name, "org/"))
	if next = fleet.Earlier(next, o.queue[key]); !next.IsZero() {
		o.queue[key] = next
	}
	if o.dead {
		h.Note("the operator dies and starts again")
		h.seen["crashes"]++
		h.startOperator()
	}
	return true
}

func (h *history) view() plan.View { return h.operator.fleet.At(h.Now) }

func (h *history) reconcileRevision(id string) time.Time {
	if change := h.view().RevisionChange(id); change.Data != nil {
		stored := &metav1.ObjectMeta{Name: id, Labels: map[string]string{v1alpha1.LabelRevision: id}}
		h.wrote(h.publish(fleet.SourceRevisions, id, false, func(f *plan.Fleet) fleet.Touched { return f.PutRevision(stored, change.Data) }))
	}
	return time.Time{}
}

func (h *history) reconcileBinding(name string) time.Time {
	change, stored := h.view().Binding(keyOf(name)), h.bindings[name]
	switch {
	case change.Desired == nil && !change.Delete:
	case (stored == nil) != (change.Stored == nil) || stored != nil && stored.ResourceVersion != change.Stored.ResourceVersion,
		change.Unconfirmed && h.clusters[name].exists:
		return h.Now.Add(tick)
	default:
		h.checkBinding(h.clusters[name], stored, change.Desired)
		h.wrote(h.storeBinding(name, change.Desired))
	}
	return change.NextChange
}

func (h *history) reconcileRollout(name string) time.Time {
	o := h.operator
	if o.inputs[name].Memory == nil {
		o.inputs[name] = rollout.Inputs{Drivers: move.Drivers(), Outcomes: map[record.ID]move.Outcome{}, Memory: &rollout.Memory{}}
	}
	step := rollout.Decide(h.view(), name, o.inputs[name])
	if step == nil {
		return time.Time{}
	}
	tasks, next := step.Tasks(), step.NextChange
	if !step.Record.Equal(step.Rollout.Record) {
		if stored := h.rollouts[name]; stored == nil || stored.ResourceVersion != step.Rollout.ResourceVersion {
			return h.Now.Add(tick)
		}
		h.noteTurns(name, step.Record)
		h.wrote(h.storeRollout(h.rollouts[name], func(r *v1alpha1.ReleaseRollout) { r.Annotations[v1alpha1.AnnotationRecord] = step.Record.Encode() }))
	}
	for _, task := range tasks {
		if !o.dead {
			o.inputs[name].Outcomes[task.ID], next = h.move(task), h.Now.Add(tick)
		}
	}
	return next
}

// move is the topology driver.
func (h *history) move(task move.Task) move.Outcome {
	c := h.clusters[task.Cluster.Name]
	write, outcome := task.Judge(move.Target{Version: c.label, Kubernetes: kubernetesOf(c.topology), Marker: c.marker, ClusterVersion: c.version})
	switch {
	case !c.exists:
		return task.Outcome(move.TryAgain, "", "it is gone")
	case write:
		h.Note("the operator moves %s to %s", c.name, task.To)
		h.checkHop(c, task)
		c.label, c.marker, c.topology = task.Label, task.Marker, majorOf(task.Label)
		h.storeCluster(c)
		h.operator.dead = h.Fault(10)
		return task.Outcome(move.Written, "", "")
	}
	return outcome
}

func (h *history) reconcileApps(name string) time.Time {
	work, c := h.view().AppsWork(keyOf(name)), h.clusters[name]
	var found v1alpha1.Inspection
	visits := work.Inspection.Reason != "" || work.Inspection.Apps != nil
	for _, change := range work.Changes {
		visits = visits || change.NeedsVisit()
		if h.operator.dead || change.NeedsVisit() && (c.unreachable || !c.exists) {
			continue
		}
		if app := h.change(c, change); app.Reason != "" {
			found.Apps = append(found.Apps, app)
		}
	}
	if visits && (c.unreachable || !c.exists) {
		found = v1alpha1.Inspection{Reason: v1alpha1.ReasonClusterUnreachable, Message: "it does not answer", Apps: work.Inspection.Apps}
	}
	if visits {
		h.wake(h.operator.fleet.SetInspection(keyOf(name), found))
	}
	if len(work.Changes) > 0 || found.Reason != "" {
		return h.Now.Add(tick)
	}
	return work.NextChange
}

// change makes one write, unless the HelmRelease has changed since it was read.
func (h *history) change(c *cluster, change apps.Change) (refusal v1alpha1.AppInspection) {
	stored := h.helmReleases[installed.ObjectName(c.name, change.App)]
	if (stored == nil) != (change.Object == nil) || stored != nil && stored.ResourceVersion != change.Object.ResourceVersion {
		return refusal
	}
	if change.Action == apps.Install || change.Action == apps.Upgrade {
		return h.deploy(c, change, stored)
	}
	h.Note("the operator does %s for %s %s", change.Action, c.name, change.App)
	h.wrote(h.storeHelmRelease(stored, func(app *installed.App) {
		switch own := app.Own; change.Action {
		case apps.Suspend, apps.Resume:
			own.Suspended, own.WeSuspended = change.Action == apps.Suspend, change.Action == apps.Suspend
		case apps.Withdraw:
			own.Approved, c.approved[change.App] = false, false
		case apps.Retry:
			app.State, own.Attempt = installed.Progressing, change.Attempt
		default:
			own.Terminating = true
		}
	}))
	return refusal
}

func (h *history) deploy(c *cluster, change apps.Change, stored *installed.App) v1alpha1.AppInspection {
	var found apps.HelmRelease
	if release := c.helm[change.App]; release != nil {
		found = apps.HelmRelease{
			Namespace: release.namespace, Chart: change.App, Version: release.version, Deployed: release.version != "",
			Busy: release.pending != "", Latest: release.pending, Writer: "helm", Ours: release.ours,
		}
	}
	plan, refusal := apps.Installation{Spec: change.Spec}, v1alpha1.AppInspection{Name: change.App}
	if stored == nil {
		stored = &installed.App{
			Kind: "HelmRelease", Namespace: "org", Name: installed.ObjectName(c.name, change.App), Cluster: c.name, Own: &installed.Own{App: change.App},
		}
		if plan = change.Installation(stored.Name, found, true); found.Ours {
			refusal.Installed = found.Version
		}
	} else if plan.Problem = change.WhyNotUpgrade(found, nil); h.sabotage.blind {
		plan.Problem = message.Problem{}
	}
	if refusal.Reason, refusal.Message = plan.Reason, plan.Message; plan.Exists() {
		return refusal
	}
	h.Note("the operator asks for %s %s in %s", change.App, plan.Spec.Chart.Version, c.name)
	h.checkDeploy(c, change.App, plan)
	h.wrote(h.storeHelmRelease(stored, func(app *installed.App) {
		app.State, app.Own.Spec, app.Own.Adopting, app.Own.Attempt = installed.Progressing, plan.Spec, plan.Adopting, change.Attempt
		if plan.Adopting {
			app.Version = plan.Spec.Chart.Version
		}
	}))
	return refusal
}
