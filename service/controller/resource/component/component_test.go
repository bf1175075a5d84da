package component_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/giantswarm/micrologger"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/service/controller"
)

const name = "api-1.0.0"

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// backend notes its calls, and fails each with err.
type backend struct {
	delivery.Backend
	calls []string
	err   error
}

func (b *backend) note(call string) error {
	b.calls = append(b.calls, call)
	if call == "risk" {
		return nil
	}
	return b.err
}

func (b *backend) Ensure(context.Context, component.Desired) error { return b.note("ensure") }
func (b *backend) Remove(context.Context, component.Observed, delivery.Recheck) error {
	return b.note("remove")
}

func (b *backend) SetGCState(_ context.Context, _ component.Observed, state component.GCState) error {
	if state.Risk.ID != "" {
		return b.note("risk")
	}
	if state.UnneededSince.IsZero() {
		return b.note("reset")
	}
	return b.note("clock")
}

type change = func(*plan.Fleet) fleet.Touched

func listed(facts *plan.Fleet) fleet.Touched {
	release := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: "v1.0.0"}}
	release.Spec.Components = []v1alpha1.ReleaseSpecComponent{{Name: "api", Version: "1.0.0", ReleaseOperatorDeploy: true}}
	return facts.PutRelease(release)
}

// unneededFor puts a component whose grace began that long ago, or with 0 has not begun.
func unneededFor(age time.Duration, resourceVersion string) change {
	observed := component.Observed{
		Name: name, Manager: v1alpha1.Manager, State: v1alpha1.ComponentReady,
		Spec:   component.Spec{Catalog: component.DefaultCatalog, Chart: "api", Version: "1.0.0"},
		Object: component.Object{Kind: "App", Name: name, ResourceVersion: resourceVersion},
	}
	if age > 0 {
		observed.GCState.UnneededSince = noon.Add(-age)
	}
	return func(facts *plan.Fleet) fleet.Touched { return facts.PutObserved(observed) }
}

func TestTheHandlers(t *testing.T) {
	refused := errors.New("refused")
	conflict := apierrors.NewConflict(schema.GroupResource{}, name, refused)
	running, inGrace, due := unneededFor(0, "1"), unneededFor(time.Minute, "1"), unneededFor(time.Hour, "1")
	inDoubt := func(facts *plan.Fleet) fleet.Touched { return facts.SetDoubt("clusters", "forbidden") }
	for _, c := range []struct {
		why string
		// live is what only the live read sees, and meanwhile what reaches the cache during that read.
		cached, live, meanwhile []change
		err                     error
		calls, event, reason    string
		requeue                 time.Duration
		fails                   bool
	}{
		{why: "a listed component is deployed", cached: []change{listed}, calls: "ensure", reason: "ComponentPending"},
		{
			why: "a refusal reaches its release", cached: []change{listed}, err: refused,
			calls: "ensure", reason: "DeliveryFailed", fails: true,
		},
		{
			why: "so does a risk that no object can store", cached: []change{listed}, calls: "ensure",
			err: component.Observed{}.CheckUpgrade(component.Spec{}, refused), reason: "DataAtRisk", fails: true,
		},
		{
			why: "a conflict does not", cached: []change{listed}, err: conflict, calls: "ensure",
			reason: "ComponentPending", requeue: 200 * time.Millisecond,
		},
		{
			why: "being needed resets the clock", cached: []change{listed, inGrace},
			calls: "reset ensure", reason: "ComponentsReady",
		},
		{
			why: "an unneeded one starts its grace", cached: []change{running}, calls: "clock",
			event: "Unneeded", requeue: 10 * time.Minute,
		},
		{why: "and waits for its end", cached: []change{inGrace}, requeue: 9 * time.Minute},
		{why: "then it is removed", cached: []change{due}, calls: "remove", event: "Collected"},
		{
			why: "a refused removal is an event", cached: []change{due}, err: refused,
			calls: "remove", event: "CollectFailed", fails: true,
		},
		{
			why: "a removal's risk is stored", cached: []change{due}, err: component.Observed{}.CheckRemoval(refused),
			calls: "remove risk", event: "DataAtRisk", fails: true,
		},
		{why: "doubt removes nothing", cached: []change{due, inDoubt}},
		{why: "nor does a live read that finds a need", cached: []change{due}, live: []change{listed}, fails: true},
		{
			why: "or that finds a newer object", cached: []change{due},
			live: []change{unneededFor(time.Hour, "2")}, fails: true,
		},
		{
			why: "a need during the read counts", cached: []change{due}, meanwhile: []change{listed},
			reason: "ComponentsReady", requeue: inventory.ConfirmRetry,
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			cache := inventory.NewCache(fleet.DefaultPolicy(), func() time.Time { return noon })
			update(cache, c.cached)
			live := inventory.NewLiveReader(cache, func(context.Context) (facts *plan.Fleet) {
				cache.Read(func(view plan.View) { facts = view.Clone() })
				for _, apply := range c.live {
					apply(facts)
				}
				update(cache, c.meanwhile)
				return facts
			})
			back, events := &backend{err: c.err}, record.NewFakeRecorder(10)
			logger, _ := micrologger.New(micrologger.Config{IOWriter: io.Discard})
			built := controller.Config{Cache: cache, LiveReader: live, Events: events}.Component(back, logger)

			result, err := built.Reconciler.Reconcile(t.Context(), name)
			if calls := strings.Join(back.calls, " "); calls != c.calls ||
				result.RequeueAfter != c.requeue || (err != nil) != c.fails {
				t.Errorf("got the calls %q, a requeue after %s and the error %v", calls, result.RequeueAfter, err)
			}
			if got := reasonsOf(events); got != c.event {
				t.Errorf("got the events %q, want %q", got, c.event)
			}
			cache.Read(func(view plan.View) {
				if status, _ := view.Status("v1.0.0"); status.Reason != c.reason {
					t.Errorf("the release says %q, want %q", status.Reason, c.reason)
				}
			})
		})
	}
}

// link is a component whose grace has ended.
func link(name string, dependsOn ...string) change {
	return func(facts *plan.Fleet) fleet.Touched {
		return facts.PutObserved(component.Observed{
			Name: name, Manager: v1alpha1.Manager, DependsOn: dependsOn, Spec: component.Spec{Chart: name},
			Object:  component.Object{Kind: "App", Name: name, UID: types.UID(name)},
			GCState: component.GCState{UnneededSince: noon.Add(-time.Hour)},
		})
	}
}

func TestAChainOfDependenciesSharesALiveRead(t *testing.T) {
	for why, c := range map[string]struct {
		unseen          []change
		removals, reads int
	}{
		"each link goes once the one before it has":    {removals: 3, reads: 1},
		"a dependent that the cache lacks still holds": {[]change{link("new", "c")}, 2, 2},
	} {
		cache := inventory.NewCache(fleet.DefaultPolicy(), func() time.Time { return noon })
		update(cache, []change{link("a", "b"), link("b", "c"), link("c")})
		reads, back := 0, &backend{}
		live := inventory.NewLiveReader(cache, func(context.Context) (facts *plan.Fleet) {
			reads++
			cache.Read(func(view plan.View) { facts = view.Clone() })
			for _, apply := range c.unseen {
				apply(facts)
			}
			return facts
		})
		logger, _ := micrologger.New(micrologger.Config{IOWriter: io.Discard})
		built := controller.Config{Cache: cache, LiveReader: live, Events: &record.FakeRecorder{}}.Component(back, logger)
		for _, name := range []string{"a", "b", "c"} {
			_, _ = built.Reconciler.Reconcile(t.Context(), name) // The calls show whether it was refused.
			cache.DropObserved(name)
		}
		if len(back.calls) != c.removals || reads != c.reads {
			t.Errorf("%s: got the calls %v after %d reads", why, back.calls, reads)
		}
	}
}

func reasonsOf(events *record.FakeRecorder) string {
	var reasons []string
	for len(events.Events) > 0 {
		reasons = append(reasons, strings.Fields(<-events.Events)[1])
	}
	return strings.Join(reasons, " ")
}

func update(cache *inventory.Cache, changes []change) {
	for _, apply := range changes {
		cache.Update(apply)
	}
}
