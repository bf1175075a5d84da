package rollout_test

import (
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/internal/dev/seeded"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/service/controller"
)

const retryDelay = 5 * time.Second

// operator is one life of the process: the real cache and controller, with modelled watches and a modelled queue.
type operator struct {
	cache              *inventory.Cache
	rollouts, bindings controller.Controller
	// queue says when each rollout and binding is due, on the elapsed clock. Only the operator's own wake-ups fill it.
	queue       map[string]time.Duration
	undelivered map[string][]event
	// told has the last event that the cache got of each object, and doubts the sources that it knows to be unreadable.
	told   map[string]event
	doubts map[string]bool
	// reconciling is the rollout that it works on.
	reconciling string
	// dead is true once it has crashed. None of its requests arrives after that.
	dead bool
}

// startOperator begins with an empty cache that is in doubt until its lists are delivered.
func (h *history) startOperator() {
	now := func() time.Time { return h.Now }
	o := &operator{
		cache: inventory.NewCache(policy, now), queue: map[string]time.Duration{},
		undelivered: map[string][]event{}, told: map[string]event{}, doubts: map[string]bool{},
	}
	h.operator = o
	live := inventory.NewLiveReader(o.cache, h.liveRead)
	shared := controller.Config{Cache: o.cache, LiveReader: live, Events: &record.FakeRecorder{}}
	o.bindings = shared.Binding(bindingRequests{requests{h}})
	o.rollouts = shared.Rollout(requests{h}, requests{h}, requests{h}, move.Drivers(), 1)
	o.cache.Subscribe(context.Background(), func(touched fleet.Touched) {
		for _, name := range slices.Concat(touched[fleet.KindRollout], touched[fleet.KindBinding]) {
			o.queue[name] = h.elapsed
		}
	})
	for _, e := range seeded.Values(h.latest) {
		o.undelivered[e.source] = append(o.undelivered[e.source], e)
	}
	for _, source := range sources {
		o.setDoubt(source, "not yet synced")
		o.undelivered[source] = append(o.undelivered[source], event{source: source})
	}
	for _, l := range h.ledgers {
		clear(l.fresh)
		clear(l.unstored)
	}
}

func (o *operator) setDoubt(source, cause string) {
	o.doubts[source] = true
	if cause == "" {
		delete(o.doubts, source)
	}
	o.cache.Update(func(fleet *plan.Fleet) fleet.Touched { return fleet.SetDoubt(source, cause) })
}

// observe ignores an event that the reply to a write has overtaken.
func (o *operator) observe(e event) {
	if e.key == "" {
		o.setDoubt(e.source, "")
	} else if e.revision > o.told[e.key].revision {
		o.told[e.key] = e
		o.cache.Update(e.apply)
	}
}

// deliver lets a watch catch up by at most that many events.
func (h *history) deliver(source string, most int) {
	for o := h.operator; most > 0 && len(o.undelivered[source]) > 0 && h.unreadable != source; most-- {
		e := o.undelivered[source][0]
		o.undelivered[source] = o.undelivered[source][1:]
		o.observe(e)
	}
}

func (h *history) deliverAll() {
	for _, source := range sources {
		h.deliver(source, len(h.operator.undelivered[source]))
	}
}

func (h *history) liveRead(context.Context) *plan.Fleet {
	fleet := plan.NewFleet(policy)
	if h.unreadable != "" || h.Fault(10) {
		fleet.SetDoubt(sourceClusters, "the list failed")
		return fleet
	}
	for _, e := range seeded.Values(h.latest) { // Not a copy of h.fleet, whose records have more than was ever stored.
		e.apply(fleet)
	}
	return fleet
}

// work lets the operator run for that long. Its watches deliver nothing meanwhile if they lag.
func (h *history) work(duration time.Duration, lag bool) {
	end := h.elapsed + duration
	for h.Violation == "" {
		if !lag {
			h.deliverAll()
		}
		name, due := h.nextDue()
		if name == "" || due > end {
			break
		}
		h.pass(max(0, due-h.elapsed))
		h.reconcile(name)
	}
	h.pass(end - h.elapsed)
}

func (h *history) nextDue() (name string, due time.Duration) {
	names := slices.Sorted(maps.Keys(h.operator.queue))
	h.Random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, candidate := range names {
		if at := h.operator.queue[candidate]; name == "" || at < due {
			name, due = candidate, at
		}
	}
	return name, due
}

func (h *history) reconcile(name string) {
	o := h.operator
	delete(o.queue, name)
	responsible := o.bindings
	if l := h.ledgers[name]; l != nil {
		responsible, o.reconciling = o.rollouts, name
		l.beginReconcile()
	}
	result, err := responsible.Reconciler.Reconcile(context.Background(), name)
	if err != nil {
		result.RequeueAfter = retryDelay
	}
	if _, woken := o.queue[name]; !woken && result.RequeueAfter > 0 {
		o.queue[name] = h.elapsed + result.RequeueAfter
	}
	if o.dead {
		h.Note("the operator dies and starts again")
		h.seen["crashes"]++
		h.startOperator()
	}
}
