package rollout_test

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/rollout"
)

// noon is on a Tuesday.
var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// settle is the default of spec.settle.
const settle = 5 * time.Minute

// world is a fleet with an operator that acts on every decision at once. It has the releases aws-1.0.0 to aws-4.0.0,
// of which the first two are deprecated. Each change to it is followed by decisions until nothing more happens.
type world struct {
	*testing.T
	now      time.Time
	fleet    *plan.Fleet
	clusters map[string]*cluster
	rollouts map[string]*v1alpha1.ReleaseRollout
	drivers  []move.Driver
	outcomes map[string]map[record.ID]move.Outcome
	memories map[string]*rollout.Memory
	// unbound is true while no binding can be written.
	unbound bool
	// do stands in for the driver.
	do func(move.Task) move.Outcome
	// down is true while no operator runs.
	down bool
	next time.Time
	// written has cluster>version for each write.
	written []string
	// delivered has cluster/app@version for each install, upgrade and retry.
	delivered []string
}

type cluster struct {
	clusterstatus.Status
	name, release, stage, marker, manager string
	resourceVersion                       int
	// source is that of Cluster API for a cluster whose apps the operator deploys.
	source   string
	settings clusterstatus.Settings
}

// scenario is a rollout called main, to aws-3.0.0, and what happens to it.
type scenario struct {
	// spec is YAML.
	spec string
	// clusters are words as in world.add.
	clusters string
	// prepare runs before the operator first looks.
	prepare, then func(*world)
}

func play(t *testing.T, scenarios map[string]scenario) {
	t.Parallel()
	for why, s := range scenarios {
		t.Run(why, func(t *testing.T) {
			w := newWorld(t)
			w.offline(func() {
				w.add(s.clusters)
				w.create("main", s.spec)
				if s.prepare != nil {
					s.prepare(w)
				}
			})
			s.then(w)
		})
	}
}

func newWorld(t *testing.T) *world {
	policy := fleet.DefaultPolicy()
	policy.Apps = labels.Everything()
	w := &world{
		T: t, now: noon, fleet: plan.NewFleet(policy), clusters: map[string]*cluster{},
		rollouts: map[string]*v1alpha1.ReleaseRollout{}, drivers: move.Drivers(),
		outcomes: map[string]map[record.ID]move.Outcome{}, memories: map[string]*rollout.Memory{},
	}
	w.do = w.drive
	for i, state := range []v1alpha1.ReleaseState{
		v1alpha1.StateDeprecated, v1alpha1.StateDeprecated, v1alpha1.StateActive, v1alpha1.StateActive,
	} {
		w.fleet.PutRelease(&v1alpha1.Release{
			ObjectMeta: metav1.ObjectMeta{Name: "aws-" + strconv.Itoa(i+1) + ".0.0"},
			Spec: v1alpha1.ReleaseSpec{State: state, Jobs: []v1alpha1.ReleaseJob{
				{Name: "probe", Image: "probe:1"}, {Name: "smoke", Image: "smoke:1"},
			}},
		})
	}
	return w
}

// offline makes changes while no operator runs, and then starts one.
func (w *world) offline(changes func()) {
	w.down = true
	changes()
	clear(w.outcomes)
	w.down = false
	w.run()
}

// add takes words like name, name:stage and name@release. A cluster is on 2.0.0, and has been healthy for a month.
func (w *world) add(words string) {
	for word := range strings.FieldsSeq(words) {
		word, release, _ := strings.Cut(word, "@")
		name, stage, _ := strings.Cut(word, ":")
		w.clusters[name] = &cluster{name: name, stage: stage, release: cmp.Or(release, "2.0.0")}
		w.clusters[name].Changed = noon.AddDate(0, -1, 0)
		w.put(w.clusters[name])
	}
	w.run()
}

func refOf(name string) fleet.Ref {
	return fleet.Ref{Source: "clusters", Kind: "Cluster", Namespace: "org", Name: name}
}

func (w *world) put(c *cluster) {
	c.resourceVersion++
	ref := refOf(c.name)
	ref.Source = cmp.Or(c.source, ref.Source)
	w.fleet.PutCluster(fleet.NewCluster(fleet.ClusterObject{
		Ref: ref, ReleaseLabel: fleet.LabelRelease, InfrastructureKind: "AWSCluster",
		Labels: map[string]string{fleet.LabelRelease: c.release, "stage": c.stage},
		Status: c.Status, Settings: c.settings, ResourceVersion: strconv.Itoa(c.resourceVersion),
	}))
}

func (w *world) change(names string, edit func(*cluster)) {
	for name := range strings.FieldsSeq(names) {
		edit(w.clusters[name])
		w.put(w.clusters[name])
	}
	w.run()
}

func (w *world) remove(name string) {
	delete(w.clusters, name)
	w.fleet.DropCluster(refOf(name))
	w.fleet.DropBinding(types.NamespacedName{Namespace: "org", Name: name})
	w.run()
}

func paused(c *cluster)    { c.Paused = true }
func unpaused(c *cluster)  { c.Paused = false }
func unhealthy(c *cluster) { c.Unhealthy = "a node is down" }

// setTo is somebody else's change of the release label.
func setTo(release string) func(*cluster) {
	return func(c *cluster) { c.release, c.manager = release, "kubectl" }
}

// heal has clusters say, a second from now, that they have just become ready.
func (w *world) heal(names string) {
	w.wait(time.Second)
	w.change(names, func(c *cluster) {
		c.Busy, c.Unhealthy, c.Changed, c.Recovered = "", "", w.now, w.now
	})
}

// finish has clusters end their hop and settle.
func (w *world) finish(names string) {
	w.heal(names)
	w.wait(settle)
}

func (w *world) editRelease(name string, edit func(*v1alpha1.Release)) {
	release := w.fleet.Release(name).DeepCopy()
	edit(release)
	w.fleet.PutRelease(release)
	w.run()
}

// setReady gives a release a component that does not run, or takes it away.
func (w *world) setReady(name string, ready bool) {
	w.editRelease(name, func(r *v1alpha1.Release) {
		r.Spec.Components = nil
		if !ready {
			r.Spec.Components = []v1alpha1.ReleaseSpecComponent{{Name: "cni", Version: "1.0.0", ReleaseOperatorDeploy: true}}
		}
	})
}

func (w *world) create(name, spec string) {
	w.rollouts[name] = &v1alpha1.ReleaseRollout{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, UID: "first", Annotations: map[string]string{},
			CreationTimestamp: metav1.NewTime(w.now.Add(time.Duration(len(w.rollouts)) * time.Second)),
		},
		Spec: v1alpha1.ReleaseRolloutSpec{Release: "aws-3.0.0"},
	}
	w.patchOf(name, spec)
}

func (w *world) edit(name string, edit func(*v1alpha1.ReleaseRollout)) {
	w.store(name, edit)
	w.run()
}

func (w *world) store(name string, edit func(*v1alpha1.ReleaseRollout)) {
	w.rollouts[name] = w.rollouts[name].DeepCopy()
	edit(w.rollouts[name])
	w.fleet.PutRollout(w.rollouts[name])
}

// patch merges YAML into the spec of main.
func (w *world) patch(spec string) { w.patchOf("main", spec) }

func (w *world) patchOf(name, spec string) {
	w.edit(name, func(r *v1alpha1.ReleaseRollout) {
		if strings.Contains(spec, "waves:") {
			r.Spec.Waves = nil
		}
		if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &r.Spec); err != nil {
			w.Fatal(err)
		}
	})
}

func (w *world) retry() {
	w.edit("main", func(r *v1alpha1.ReleaseRollout) { r.Annotations[v1alpha1.AnnotationRetry] += "x" })
}

// applyAnew removes main, and creates it again with the same spec.
func (w *world) applyAnew() {
	w.offline(func() {
		old := w.rollouts["main"]
		w.fleet.DropRollout("main")
		w.create("main", "")
		w.store("main", func(r *v1alpha1.ReleaseRollout) { r.UID, r.Spec = old.UID+"x", old.Spec })
	})
}

func (w *world) delete() {
	w.edit("main", func(r *v1alpha1.ReleaseRollout) { r.DeletionTimestamp = new(metav1.NewTime(w.now)) })
}

// restore gives main what a restore does: a new UID and creation time, and no status.
func (w *world) restore() {
	w.edit("main", func(r *v1alpha1.ReleaseRollout) {
		r.UID, r.CreationTimestamp, r.Status = r.UID+"x", metav1.NewTime(w.now), v1alpha1.ReleaseRolloutStatus{}
	})
}

// wait lets time pass. The operator only looks when a decision has asked for that.
func (w *world) wait(duration time.Duration) {
	end := w.now.Add(duration)
	for !w.down && !w.next.IsZero() && !w.next.After(end) {
		w.now = w.next
		w.run()
	}
	w.now = end
}

func (w *world) decide(name string) *rollout.Step {
	if w.outcomes[name] == nil {
		w.outcomes[name] = map[record.ID]move.Outcome{}
	}
	return rollout.Decide(w.fleet.At(w.now), name, rollout.Inputs{Drivers: w.drivers, Outcomes: w.outcomes[name]})
}

func (w *world) run() {
	for round, changed := 0, !w.down; changed; round++ {
		if round == 100 {
			w.Fatalf("the decisions do not come to rest: %+v", w.status())
		}
		changed, w.next = w.storeBindings(), time.Time{}
		for _, name := range slices.Sorted(maps.Keys(w.rollouts)) {
			changed = w.reconcile(name) || changed
		}
		changed = w.deliver() || changed
	}
}

// storeBindings does the binding controller's work.
func (w *world) storeBindings() (changed bool) {
	view := w.fleet.At(w.now)
	for tenant := range view.Tenants() {
		if desired := view.Binding(tenant.Key).Desired; desired != nil && !w.unbound {
			w.fleet.PutBinding(desired)
			changed = true
		}
	}
	return changed
}

// remembering decides as the controller does, and checks that what it remembers makes no difference.
func (w *world) remembering(name string) *rollout.Step {
	afresh := w.decide(name)
	w.memories[name] = cmp.Or(w.memories[name], &rollout.Memory{})
	step := rollout.Decide(w.fleet.At(w.now), name,
		rollout.Inputs{Drivers: w.drivers, Outcomes: w.outcomes[name], Memory: w.memories[name]})
	if !step.Record.Equal(afresh.Record) || !reflect.DeepEqual(step.Status(), afresh.Status()) ||
		!reflect.DeepEqual(step.Tasks(), afresh.Tasks()) || step.MayGo() != afresh.MayGo() {
		w.Fatalf("from memory it decides %+v, and afresh %+v", step.Status(), afresh.Status())
	}
	return step
}

func (w *world) reconcile(name string) (changed bool) {
	step := w.remembering(name)
	tasks, status := step.Tasks(), step.Status()
	create, remove := step.Checks()
	changed = !step.Record.Equal(step.Rollout.Record)
	if !step.NextChange.IsZero() && (w.next.IsZero() || step.NextChange.Before(w.next)) {
		w.next = step.NextChange
	}
	w.store(name, func(r *v1alpha1.ReleaseRollout) {
		r.Status, r.Finalizers = status, []string{v1alpha1.RolloutFinalizer}
		if changed {
			r.Annotations[v1alpha1.AnnotationRecord] = step.Record.Encode()
		}
	})
	for _, batch := range create {
		w.fleet.PutBatch(batch)
	}
	for _, batch := range remove {
		w.fleet.DropBatch(batch.Name)
	}
	for _, task := range tasks {
		outcome := w.do(task)
		changed = changed || outcome != w.outcomes[name][task.ID]
		w.outcomes[name][task.ID] = outcome
	}
	return changed
}

func (w *world) drive(task move.Task) move.Outcome {
	c := w.clusters[task.Cluster.Name]
	write, outcome := task.Judge(move.Target{
		Object: task.Cluster.String(), Version: c.release, Marker: c.marker, Manager: c.manager,
		ClusterVersion: strconv.Itoa(c.resourceVersion), Kubernetes: c.Topology, LacksTopology: task.Topology.Exists(),
	})
	if !write {
		return outcome
	}
	if c.Topology != "" && task.Kubernetes != "" && (c.source == "" || c.Topology != "v"+task.Kubernetes) {
		c.Topology, c.Busy = "v"+task.Kubernetes, "machines roll"
	}
	c.Class, c.settings = cmp.Or(task.Topology.Class, c.Class), withVariables(task.Topology.Apply(c.settings.Variables()))
	c.release, c.marker, w.written = task.Label, task.Marker, append(w.written, c.name+">"+task.Version[:1])
	w.put(c)
	return task.Outcome(move.Written, "", "")
}

func (w *world) status() v1alpha1.ReleaseRolloutStatus { return w.rollouts["main"].Status }

// is checks the stored phase and reason of main, and then words like name=State and name=State:Reason.
func (w *world) is(want string) {
	w.Helper()
	w.rolloutIs("main", want)
}

func (w *world) rolloutIs(name, want string) {
	w.Helper()
	status, states := w.rollouts[name].Status, map[string]string{}
	for _, c := range w.decide(name).Clusters() {
		states[c.Name] = strings.TrimSuffix(string(c.State)+":"+c.Reason, ":")
	}
	got := string(status.Phase) + " " + status.Reason
	for _, word := range strings.Fields(want)[2:] {
		cluster, _, _ := strings.Cut(word, "=")
		got += " " + cluster + "=" + states[cluster]
	}
	if got != want {
		w.Fatalf("after %s, %s is\n     %s\nwant %s\n%s\n%+v",
			w.now.Sub(noon), name, got, want, status.Message, status.Clusters)
	}
}

// wrote checks all writes so far, as words like name>major.
func (w *world) wrote(want string) {
	w.Helper()
	if got := strings.Join(w.written, " "); got != want {
		w.Fatalf("after %s, it wrote %q, want %q; %s", w.now.Sub(noon), got, want, w.status().Message)
	}
}

func (w *world) says(want string) {
	w.Helper()
	if !strings.Contains(w.status().Message, want) {
		w.Fatalf("the message %q lacks %q", w.status().Message, want)
	}
}

func (w *world) counts(want v1alpha1.ClusterCounts) {
	w.Helper()
	if got := w.status().ClusterCounts; got != want {
		w.Fatalf("the counts are %+v, want %+v", got, want)
	}
}
