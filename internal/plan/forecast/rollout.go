package forecast

import (
	"cmp"
	"fmt"
	"maps"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/rollout"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// maxVisits bounds a rollout's forecast to about 20 seconds. Each decision counts as at least minVisits.
const maxVisits, minVisits = 10_000_000, 200

// Span is when something would begin and end. Either is zero if it would not.
type Span struct{ Start, End time.Time }

// RolloutForecast is how a rollout would go.
type RolloutForecast struct {
	// Clusters are as the rollout finds them now, with the wave, state and reason that they would end with.
	Clusters []rollout.Cluster
	// Spans has the clusters that would be started, and WaveSpans their waves.
	Spans     map[record.ID]Span
	WaveSpans map[string]Span
	// Status is the last that the rollout would have, and At when it would get that.
	Status v1alpha1.ReleaseRolloutStatus
	At     time.Time
	// AwaitedApps has the clusters in which something else must upgrade an app, by text such as "cilium to 1.17.0".
	AwaitedApps map[string][]string
	// CutShort is true if the forecast has stopped because of its size, and not because the rollout has.
	CutShort bool
}

// rolloutRun is a rollout on a copy of the fleet, whose clusters all take the same time for a hop.
type rolloutRun struct {
	RolloutForecast
	fleet    *plan.Fleet
	object   *v1alpha1.ReleaseRollout
	hopTime  time.Duration
	clusters map[record.ID]*fleet.Cluster
	// arrivals says when each cluster that is under way ends its hop.
	arrivals map[record.ID]time.Time
	// topologies has what each hop has changed, which for a later one depends on those before it.
	topologies map[hop]clusterstatus.TopologyChange
}

type hop struct {
	cluster record.ID
	to      string
}

// Rollout runs the scheduler on a simulated clock, going on from the stored rollout of that name if there is one. It
// supposes that the rollout is not paused, approvals are given at once, checks pass at once, releases are ready, and
// every hop succeeds in hopTime.
func Rollout(
	v plan.View, file *v1alpha1.ReleaseRollout, drivers []move.Driver, hopTime time.Duration,
) (RolloutForecast, error) {
	object, err := rolloutAsApplied(v, file)
	if err != nil {
		return RolloutForecast{}, err
	}
	run := rolloutRun{
		RolloutForecast: RolloutForecast{Spans: map[record.ID]Span{}, WaveSpans: map[string]Span{}, At: v.Now},
		fleet:           v.Clone(), object: object, hopTime: hopTime,
		clusters: map[record.ID]*fleet.Cluster{}, arrivals: map[record.ID]time.Time{},
		topologies: map[hop]clusterstatus.TopologyChange{},
	}
	for _, cluster := range run.fleet.DistinctClusters() {
		run.clusters[record.IDOf(cluster.Namespace, cluster.Name)] = cluster
	}
	first := run.decide(drivers, nil)
	run.Clusters, run.Status = first.Clusters(), first.Status()
	if run.Status.Phase != v1alpha1.RolloutHalted {
		object.Spec.Checks = v1alpha1.RolloutChecks{} // Their jobs exist, or it would have halted.
		run.toTheEnd()
		run.AwaitedApps = run.awaitedApps(v, first)
	}
	return run.RolloutForecast, nil
}

func rolloutAsApplied(v plan.View, file *v1alpha1.ReleaseRollout) (*v1alpha1.ReleaseRollout, error) {
	object := &v1alpha1.ReleaseRollout{
		ObjectMeta: metav1.ObjectMeta{Name: file.Name, CreationTimestamp: metav1.NewTime(v.Now)},
	}
	if stored := v.Rollout(file.Name); stored != nil {
		if stored.Spec.Release != file.Spec.Release {
			return nil, fmt.Errorf("rollout %s exists and moves to %s, which cannot be changed", file.Name, stored.Spec.Release)
		}
		object = stored.DeepCopy()
	}
	object.Spec = *file.Spec.DeepCopy()
	object.Spec.Paused, object.Spec.Approved = false, nil
	for _, wave := range object.Spec.Waves {
		object.Spec.Approved = append(object.Spec.Approved, wave.Name)
	}
	return object, nil
}

func (r *rolloutRun) decide(drivers []move.Driver, memory *rollout.Memory) *rollout.Step {
	r.fleet.PutRollout(r.object)
	return rollout.Decide(r.fleet.At(r.At), r.object.Name, rollout.Inputs{Drivers: drivers, AssumeReady: true, Memory: memory})
}

// toTheEnd goes from one change to the next, until the rollout ends or nothing more would happen by itself.
func (r *rolloutRun) toTheEnd() {
	for visits, memory := 0, new(rollout.Memory); ; {
		step := r.decide(nil, memory) // Without drivers, the scheduler waits for the changes that arrive makes.
		r.note(step)
		next := step.NextChange
		for _, at := range r.arrivals {
			if next.IsZero() || at.Before(next) {
				next = at
			}
		}
		visits += max(step.Visited, minVisits)
		r.CutShort = visits > maxVisits
		if step.Record.Ended != 0 || next.IsZero() || r.CutShort {
			r.conclude(r.decide(nil, nil))
			return
		}
		r.object = r.object.DeepCopy()
		metav1.SetMetaDataAnnotation(&r.object.ObjectMeta, v1alpha1.AnnotationRecord, step.Record.Encode())
		r.fleet.PutRollout(r.object)
		r.storeBindings(step.Record)
		if !r.beginApps(step) {
			r.At = next
			r.arrive(step.Record)
		}
	}
}

// storeBindings does the binding controller's work for the clusters in the record.
func (r *rolloutRun) storeBindings(stored record.Record) {
	r.fleet.Refresh(r.At)
	for id := range stored.Clusters {
		if cluster := r.clusters[id]; cluster != nil {
			r.storeBinding(r.fleet.TenantOf(cluster))
		}
	}
}

func (r *rolloutRun) storeBinding(tenant *fleet.Tenant) {
	r.fleet.PutBinding(&v1alpha1.ReleaseBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: tenant.Key.Namespace, Name: tenant.Key.Name},
		Spec:       tenant.Record.Spec, Status: tenant.Record.Status,
	})
}

// note keeps the times at which clusters and waves begin and end.
func (r *rolloutRun) note(step *rollout.Step) {
	for id, before := range step.Rollout.Record.Clusters {
		if after := step.Record.Clusters[id].Stage; before.Stage.UnderWay() && (after == record.Done || after == "") {
			r.Spans[id] = Span{r.Spans[id].Start, r.At}
		}
	}
	for id, progress := range step.Record.Clusters {
		if !progress.Stage.UnderWay() {
			continue
		}
		if r.Spans[id].Start.IsZero() {
			r.Spans[id] = Span{Start: r.At}
		}
		if r.WaveSpans[progress.Wave].Start.IsZero() {
			r.WaveSpans[progress.Wave] = Span{Start: r.At}
		}
		if _, moving := r.arrivals[id]; !moving && progress.LooksDoneSince == 0 && r.clusters[id] != nil {
			r.arrivals[id] = r.At.Add(r.hopTime)
		}
	}
	for name, span := range r.WaveSpans {
		if step.Record.Waves[name].Ended && span.End.IsZero() {
			r.WaveSpans[name] = Span{span.Start, r.At}
		}
	}
}

// arrive ends the hops whose time has come. One whose first apps are stuck, as in a conflict, runs into its timeout.
func (r *rolloutRun) arrive(stored record.Record) {
	maps.DeleteFunc(r.arrivals, func(id record.ID, at time.Time) bool {
		if progress := stored.Clusters[id]; !at.After(r.At) && progress.Stage.UnderWay() && !awaitsApps(progress) {
			r.upgrade(id, progress)
		}
		return !at.After(r.At)
	})
}

// upgrade makes the change of a hop, with all the evidence that the cluster's kind can give.
func (r *rolloutRun) upgrade(id record.ID, progress record.Cluster) {
	view, before := r.fleet.At(r.At), r.clusters[id]
	topology := view.TopologyChange(before, view.ContentOf(progress.Revision))
	if _, made := r.topologies[hop{id, progress.To}]; !made {
		r.topologies[hop{id, progress.To}] = topology
	}
	after := before.Upgraded(progress.To, clusterstatus.Status{
		Finished: version.Identify(progress.To).Version, Changed: r.At, Class: cmp.Or(topology.Class, before.Status.Class),
	})
	after.Settings, r.clusters[id] = before.Settings.After(topology), after
	r.fleet.PutCluster(after)
	r.forgetOthersApps(after)
	if tenant := r.fleet.TenantOf(after); tenant.Record.Status.DeploysApps {
		r.fleet.Refresh(r.At)
		r.storeBinding(tenant)
		r.installApps(after)
	}
}

func (r *rolloutRun) conclude(last *rollout.Step) {
	r.Status = last.Status()
	left := map[record.ID]v1alpha1.RolloutCluster{}
	for _, cluster := range last.Clusters() {
		left[record.IDOf(cluster.Namespace, cluster.Name)] = cluster.RolloutCluster
	}
	for i := range r.Clusters {
		cluster := &r.Clusters[i].RolloutCluster
		id := record.IDOf(cluster.Namespace, cluster.Name)
		end := left[id]
		cluster.Wave, cluster.State, cluster.Reason, cluster.Message = end.Wave, end.State, end.Reason, end.Message
		for j, change := range r.Clusters[i].Changes {
			if topology, made := r.topologies[hop{id, change.To}]; made {
				r.Clusters[i].Changes[j].Topology = topology
			}
		}
	}
}
