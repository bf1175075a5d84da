package simulation

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/giantswarm/micrologger"
	"k8s.io/client-go/tools/record"

	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/service/controller"
)

const (
	retryDelay = 5 * time.Second
	// longestRetry is where the back-off ends for a reconcile that keeps failing.
	longestRetry = 30 * time.Second
)

// longestLag ends just before an entry can leave a binding, which no live read confirms. With the default settings the
// real watches are renewed in about half of that time.
var longestLag = policy.UpgradeHold + policy.Grace - time.Second

// crash is the panic by which the operator dies.
type crash struct{}

// operator is one life of the process: the real cache and controllers, with modelled watches and queues.
type operator struct {
	cache       *inventory.Cache
	controllers map[string]controller.Controller
	// queue says when each "controller/object" is due. Only the cache's own wake-ups fill it.
	queue map[string]time.Time

	failures    map[string]int
	undelivered map[string][]change
	// seen is the version that the cache has of each object.
	seen map[object]int
	// faulty is true while writes and live reads may go wrong.
	faulty bool
	writes int
}

var logger = must(micrologger.New(micrologger.Config{IOWriter: io.Discard}))

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startOperator begins with empty caches that are in doubt until their lists are delivered.
func (h *history) startOperator() {
	now := func() time.Time { return h.Now }
	o := &operator{
		cache: inventory.NewCache(policy, now), controllers: map[string]controller.Controller{},
		queue: map[string]time.Time{}, failures: map[string]int{},
		undelivered: map[string][]change{}, seen: map[object]int{}, faulty: true,
	}
	h.operator = o
	live, events, server := inventory.NewLiveReader(o.cache, h.liveRead), &record.FakeRecorder{}, writes{history: h}
	shared := controller.Config{Cache: o.cache, LiveReader: live, Events: events}
	for _, built := range []controller.Controller{
		shared.Release(server, server),
		shared.Component(server, logger),
		shared.Binding(bindingWrites{server}),
		shared.Revision(revisionWrites{server}),
	} {
		o.controllers[string(built.Kind)] = built
	}
	o.cache.Subscribe(context.Background(), func(touched fleet.Touched) { o.wake(touched, h.Now) })
	for _, kind := range kinds {
		o.cache.Update(func(facts *plan.Fleet) fleet.Touched { return setProblem(facts, kind, "not yet synced") })
		o.undelivered[kind] = append(h.listing(kind), h.health(kind, ""))
	}
}

func (h *history) health(kind, cause string) change {
	apply := func(facts *plan.Fleet) fleet.Touched { return setProblem(facts, kind, cause) }
	return change{object: object{kind: kind}, at: h.Now, apply: apply}
}

func (o *operator) wake(touched fleet.Touched, now time.Time) {
	for _, c := range o.controllers {
		for _, name := range touched[c.Kind] {
			o.queue[string(c.Kind)+"/"+name] = now
		}
	}
}

// observe ignores an event that the reply to a write has overtaken.
func (o *operator) observe(event change) {
	if event.name == "" || event.version > o.seen[event.object] {
		o.seen[event.object] = event.version
		o.cache.Update(event.apply)
	}
}

// knows reports whether the watches have delivered the last change of a cluster and of its release.
func (o *operator) knows(c cluster) bool {
	return !slices.ContainsFunc(slices.Concat(o.undelivered[kindCluster], o.undelivered[kindRelease]), func(event change) bool {
		return event.name == c.name || event.name == c.release
	})
}

func (o *operator) inDoubt() (doubt bool) {
	o.cache.Read(func(view plan.View) { doubt = view.InDoubt() })
	return doubt
}

func (o *operator) cachedApp(name string) (app component.Observed, found bool) {
	o.cache.Read(func(view plan.View) { app, found = view.Observed(name) })
	return app, found
}

// deliver lets a watch catch up by at most that many events.
func (h *history) deliver(kind string, most int) {
	for o := h.operator; most > 0 && len(o.undelivered[kind]) > 0 && !h.unreadable[kind]; most-- {
		event := o.undelivered[kind][0]
		o.undelivered[kind] = o.undelivered[kind][1:]
		o.observe(event)
	}
}

// passTime sets the clock. A watch that is stuck is renewed within longestLag, and then catches up or reports its failure.
func (h *history) passTime(until time.Time) {
	for _, kind := range kinds {
		overdue := func() bool {
			waiting := h.operator.undelivered[kind]
			return len(waiting) > 0 && waiting[0].at.Add(longestLag).Before(until)
		}
		if h.unreadable[kind] && overdue() {
			h.noticeFailure(kind)
		}
		for !h.unreadable[kind] && overdue() {
			h.deliver(kind, 1)
		}
	}
	h.Now = until
	h.runClusters()
}

func (h *history) deliverAll() {
	for _, kind := range kinds {
		h.deliver(kind, len(h.operator.undelivered[kind]))
	}
}

// work reconciles one object that is due, and reports whether there was one.
func (h *history) work() (worked bool) {
	o := h.operator
	due := map[string]time.Time{}
	for key, at := range o.queue {
		if !at.After(h.Now) {
			due[key] = at
		}
	}
	key := pickKey(h, due)
	if key == "" {
		return false
	}
	delete(o.queue, key)
	defer func() {
		if cause := recover(); cause == (crash{}) {
			h.restart()
			worked = true
		} else if cause != nil {
			panic(cause)
		}
	}()

	name, object, _ := strings.Cut(key, "/")
	result, err := o.controllers[name].Reconciler.Reconcile(context.Background(), object)
	switch {
	case err != nil:
		result.RequeueAfter = min(retryDelay<<min(o.failures[key]/3, 3), longestRetry)
		o.failures[key]++
	case name == string(fleet.KindBinding) && h.bindingsRefused:
		// A refused write of progress is put off between its attempts. The model's first retry is so late that the rest of
		// that interval would look like another, and settle would wait for ever.
	default:
		delete(o.failures, key)
	}
	if _, woken := o.queue[key]; !woken && result.RequeueAfter > 0 {
		o.queue[key] = h.Now.Add(result.RequeueAfter)
	}
	return true
}

func (h *history) restart() {
	if h.bindingsRefused {
		return
	}
	h.Note("operator dies and starts again")
	h.crashes++
	h.startOperator()
}
