package watch_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/watch"
)

const (
	wentBack  = "the cache is stale: resource versions went backwards"
	disagrees = "the cache is stale: a live read disagrees"
)

// audited runs a cache that holds a at version 1, and whose watch is at 5. It then makes the script's first request as a
// live read. The channel sends events to the watch.
func audited(t *testing.T, maxDelay time.Duration, script ...exchange) (*fixture, chan<- string) {
	t.Parallel()
	stream := openWatch("5")
	stream.later = make(chan string, 8)
	config, _ := serve(t, append([]exchange{list("5", item("a", "1")), stream}, script...))
	f := newFixture(t, config, scriptedQuery)
	f.client.SetMaxDelay(maxDelay)
	f.run(f.Run)
	f.awaitHealth("healthy")
	_, err := watch.List(t.Context(), f.client, scriptedQuery, watch.JSON[widget])
	clustertest.Must(t, err)
	return f, stream.later
}

func TestALiveReadThatDisagreesCausesAList(t *testing.T) {
	const never, soon = time.Hour, 10 * time.Millisecond
	a := item("a", "1")
	for why, c := range map[string]struct {
		maxDelay time.Duration
		version  string
		items    []string
		want     []string
	}{
		"versions went back":             {never, "3", []string{a}, []string{wentBack, "~a"}},
		"the watch passed a creation":    {never, "9", []string{a, item("b", "4")}, []string{disagrees, "~a", "+b"}},
		"the watch passed a change":      {never, "9", []string{item("a", "4")}, []string{disagrees, "~a"}},
		"the watch passed a deletion":    {never, "5", nil, []string{disagrees, "-a"}},
		"the watch stalls on a change":   {soon, "9", []string{item("a", "8")}, []string{disagrees, "~a"}},
		"the watch stalls on a deletion": {soon, "9", nil, []string{disagrees, "-a"}},
	} {
		t.Run(why, func(t *testing.T) {
			live := list(c.version, c.items...)
			f, _ := audited(t, c.maxDelay, live, live, openWatch(c.version))
			f.awaitLog(append(append([]string{"+a", "healthy"}, c.want...), "healthy")...)
		})
	}
}

func TestAWatchThatIsOnlyBehindCausesNoList(t *testing.T) {
	const maxDelay = time.Second
	a, b := item("a", "1"), item("b", "7")
	for why, c := range map[string]struct {
		live   exchange
		events []string
	}{
		"only other kinds changed": {list("9", a), nil},
		"the events come late":     {list("9", b), []string{event("ADDED", b), event("DELETED", item("a", "8"))}},
		"the object is gone again": {list("9", a, b), []string{event("ADDED", b), event("DELETED", item("b", "10"))}},
	} {
		t.Run(why, func(t *testing.T) {
			f, stream := audited(t, maxDelay, c.live)
			for _, late := range c.events {
				stream <- late
			}
			clustertest.Consistently(t, 5*maxDelay/2, f.Health) // A list would hang, and leave it unhealthy.
		})
	}
}

func TestLiveReadsDuringWritesCauseNoList(t *testing.T) {
	env := shared.Get(t)
	query := watch.Query{Version: "v1", Kind: "ConfigMap", Resource: "configmaps", BuiltIn: true}
	query.Namespace = env.Namespace(t)
	f := newFixture(t, env.Config(), query)
	f.run(f.Run)
	f.awaitHealth("healthy")

	want, written := []string{"healthy"}, make(chan error, 1)
	const count = 50
	for i := range count {
		want = append(want, fmt.Sprint("+c", i), fmt.Sprint("-c", i))
	}
	go func() {
		var err error
		for i := 0; i < count && err == nil; i++ {
			meta := metav1.ObjectMeta{Namespace: query.Namespace, Name: fmt.Sprint("c", i)}
			object := &corev1.ConfigMap{ObjectMeta: meta}
			err = errors.Join(env.Client.Create(t.Context(), object), env.Client.Delete(t.Context(), object))
		}
		written <- err
	}()
	for len(written) == 0 {
		_, err := watch.List(t.Context(), f.client, query, watch.JSON[widget])
		clustertest.Must(t, err)
	}
	clustertest.Must(t, <-written)
	f.awaitLog(want...)
}
