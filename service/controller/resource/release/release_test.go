package release_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/contents"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/service/controller/resource/release"
)

const name = "v1.0.0"

var (
	noon       = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	errRefused = errors.New("refused")
)

// rig is one release in a cache, with writers that note each write and apply it to the cache.
type rig struct {
	cache *inventory.Cache
	// live changes what a live read sees, which is otherwise what the cache has.
	live   func(*plan.Fleet)
	refuse string
	writes []string
	events *record.FakeRecorder
}

func newRig(edits ...func(*rig, *v1alpha1.Release)) *rig {
	r := &rig{live: func(*plan.Fleet) {}, events: record.NewFakeRecorder(10)}
	r.cache = inventory.NewCache(fleet.DefaultPolicy(), func() time.Time { return noon })
	stored := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{}}}
	for _, edit := range edits {
		edit(r, stored)
	}
	r.cache.Update(func(facts *plan.Fleet) fleet.Touched { return facts.PutRelease(stored) })
	return r
}

type edits = []func(*rig, *v1alpha1.Release)

func protected(_ *rig, r *v1alpha1.Release) {
	r.Finalizers, r.Labels = []string{"other", v1alpha1.Finalizer}, map[string]string{v1alpha1.LabelUID: contents.UIDLabel(r)}
}

func deleted(_ *rig, r *v1alpha1.Release)  { r.DeletionTimestamp = &metav1.Time{Time: noon} }
func forced(_ *rig, r *v1alpha1.Release)   { r.Annotations[v1alpha1.AnnotationForceDelete] = "true" }
func used(r *rig, _ *v1alpha1.Release)     { r.cache.Update(putCluster) }
func usedLive(r *rig, _ *v1alpha1.Release) { r.live = func(facts *plan.Fleet) { putCluster(facts) } }

// movedLive has a cluster that only the live read sees, whose binding is on another release than its label.
func movedLive(r *rig, _ *v1alpha1.Release) {
	r.live = func(facts *plan.Fleet) {
		facts.PutObserved(component.Observed{Name: "api-1.0.0", Manager: v1alpha1.Manager})
		facts.PutCluster(fleet.NewCluster(fleet.ClusterObject{Ref: fleet.Ref{Kind: "Cluster", Name: "prod"}, ReleaseLabel: "v"}))
		facts.PutBinding(&v1alpha1.ReleaseBinding{
			ObjectMeta: metav1.ObjectMeta{Name: "prod"},
			Spec:       v1alpha1.ReleaseBindingSpec{Holds: []v1alpha1.RevisionHold{{Release: "v0.0.0", Revision: "old"}}},
		})
	}
}

func gated(_ *rig, r *v1alpha1.Release) {
	r.Spec.Jobs = []v1alpha1.ReleaseJob{{Name: "migrate", Gate: v1alpha1.GatePreDeploy}}
}

func deploying(_ *rig, r *v1alpha1.Release) {
	r.Spec.Components = []v1alpha1.ReleaseSpecComponent{{Name: "api", Version: "1.0.0", ReleaseOperatorDeploy: true}}
}

func refusing(write string) func(*rig, *v1alpha1.Release) {
	return func(r *rig, _ *v1alpha1.Release) { r.refuse = write }
}

func putCluster(facts *plan.Fleet) fleet.Touched {
	ref := fleet.Ref{Kind: "Cluster", Name: "prod"}
	return facts.PutCluster(fleet.NewCluster(fleet.ClusterObject{
		Ref: ref, ReleaseLabel: "v", Labels: map[string]string{"v": name},
	}))
}

func (r *rig) stored() (stored *v1alpha1.Release) {
	r.cache.Read(func(view plan.View) { stored = view.Release(name) })
	return stored
}

func (r *rig) write(what string, change func(*plan.Fleet) fleet.Touched) error {
	if what == r.refuse {
		return errRefused
	}
	r.writes = append(r.writes, what)
	r.cache.Update(change)
	return nil
}

func (r *rig) edit(what string, change func(*v1alpha1.Release)) error {
	next := r.stored().DeepCopy()
	change(next)
	return r.write(what, func(facts *plan.Fleet) fleet.Touched { return facts.PutRelease(next) })
}

func (r *rig) WriteMetadata(_ context.Context, _ *v1alpha1.Release, finalizers []string, tenants string) error {
	return r.edit("metadata", func(next *v1alpha1.Release) {
		next.Finalizers, next.Annotations[v1alpha1.AnnotationTenants] = finalizers, tenants
		next.Labels = map[string]string{v1alpha1.LabelUID: contents.UIDLabel(next)}
	})
}

func (r *rig) WriteGates(_ context.Context, _ *v1alpha1.Release, gates string) error {
	return r.edit("gates", func(next *v1alpha1.Release) { next.Annotations[v1alpha1.AnnotationGates] = gates })
}

func (r *rig) WriteStatus(_ context.Context, _ *v1alpha1.Release, status v1alpha1.ReleaseStatus) error {
	return r.edit("status", func(next *v1alpha1.Release) { next.Status = status })
}

func (r *rig) Create(_ context.Context, batch *v1alpha1.ReleaseBatch) error {
	return r.write("batch", func(facts *plan.Fleet) fleet.Touched { return facts.PutBatch(batch) })
}

// run reconciles twice with one handler, so that a write that is repeated shows.
func (r *rig) run(
	t *testing.T, handler chain.Handler[*v1alpha1.Release], clearFinalizer func(context.Context, *v1alpha1.Release) error,
) (err error) {
	reconciler := chain.New(chain.Config[*v1alpha1.Release]{
		Load:           func(string) (*v1alpha1.Release, chain.Mode) { return r.stored(), chain.ModeOf(r.stored()) },
		Handlers:       []chain.Handler[*v1alpha1.Release]{handler},
		ClearFinalizer: clearFinalizer,
	})
	for i := 0; i < 2 && err == nil; i++ {
		_, err = reconciler.Reconcile(t.Context(), name)
	}
	return err
}

func TestFinalizer(t *testing.T) {
	for _, c := range []struct {
		why                string
		edits              edits
		finalizers, writes int
		fails              bool
	}{
		{"a new release gets the finalizer", edits{used}, 1, 1, false},
		{"a protected release is not written", edits{protected}, 2, 0, false},
		{"an unused release goes, and keeps other finalizers", edits{protected, deleted}, 1, 1, false},
		{"a used release stays", edits{protected, deleted, used}, 2, 0, false},
		{"a holder that only the live read sees keeps it", edits{protected, deleted, usedLive}, 2, 0, true},
		{"so does a move that may have gone through it", edits{protected, deleted, deploying, movedLive}, 2, 0, true},
		{"force-delete overrides a holder", edits{protected, deleted, forced, usedLive}, 1, 1, false},
	} {
		r := newRig(c.edits...)
		live := inventory.NewLiveReader(r.cache, func(context.Context) (facts *plan.Fleet) {
			r.cache.Read(func(view plan.View) { facts = view.Clone() })
			r.live(facts)
			return facts
		})
		handler := release.Finalizer{Cache: r.cache, LiveReader: live, Writer: r}
		err := r.run(t, handler, handler.Clear)
		finalizers := r.stored().Finalizers
		if len(finalizers) != c.finalizers || len(r.writes) != c.writes || (err != nil) != c.fails {
			t.Errorf("%s: got finalizers %q, writes %q and error %v", c.why, finalizers, r.writes, err)
		}
	}
}

func TestGates(t *testing.T) {
	for _, c := range []struct {
		why             string
		edits           edits
		writes, message string
	}{
		{"a release without gates costs nothing", nil, "", ""},
		{"the batch exists before the annotation lets it run", edits{gated}, "batch gates", "ReleaseBatch v1.0.0-migrate"},
		{"a refused batch shows in the gate's message", edits{gated, refusing("batch")}, "gates", "refused"},
		{"a release that is going starts no gate", edits{gated, deleted}, "", "waiting"},
	} {
		r := newRig(c.edits...)
		err := r.run(t, release.Gates{Cache: r.cache, Writer: r, Batches: r}, nil)
		var gates string
		r.cache.Read(func(view plan.View) { gates = fmt.Sprint(view.Gates(name)) })
		if (err != nil) != (r.refuse != "") || strings.Join(r.writes, " ") != c.writes || !strings.Contains(gates, c.message) {
			t.Errorf("%s: got writes %q, gates %s and error %v", c.why, r.writes, gates, err)
		}
	}
}

func TestStatus(t *testing.T) {
	oldCRD := func(r *rig, _ *v1alpha1.Release) {
		r.cache.Update(func(facts *plan.Fleet) fleet.Touched { return facts.SetOldSchema(true) })
	}
	for _, c := range []struct {
		why            string
		edits          edits
		conditions     bool
		writes, events int
		err            error
	}{
		{"a change is written and announced once", nil, true, 1, 1, nil},
		{"mere progress waits", edits{deploying}, false, 0, 0, nil},
		{"an old CRD gets only the booleans", edits{protected, oldCRD}, false, 1, 1, nil},
		{"a refused write is not announced", edits{refusing("status")}, false, 0, 0, errRefused},
	} {
		r := newRig(c.edits...)
		err := r.run(t, &release.Status{Cache: r.cache, Writer: r, Events: r.events}, nil)
		status := r.stored().Status
		if len(r.writes) != c.writes || len(r.events.Events) != c.events ||
			(status.Conditions != nil) != c.conditions || !errors.Is(err, c.err) {
			t.Errorf("%s: got %d writes, %d events, status %+v and error %v", c.why,
				len(r.writes), len(r.events.Events), status, err)
		}
	}
}
