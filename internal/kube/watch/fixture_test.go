package watch_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube/watch"
)

var shared = clustertest.Shared(clustertest.Options{})

func TestMain(m *testing.M) { shared.Main(m) }

type widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Size              int `json:"size"`
}

// fixture is a cache of widgets that logs its callbacks: "+name", "~name" and "-name" for changes, and each health.
type fixture struct {
	*watch.Cache[*widget]
	t      *testing.T
	client *watch.Client

	mu  sync.Mutex
	log []string
}

func newFixture(t *testing.T, config *rest.Config, query watch.Query) *fixture {
	client, err := watch.NewClient(config)
	clustertest.Must(t, err)
	f := &fixture{t: t, client: client}
	f.Cache = watch.New(client, watch.Config[*widget]{
		Query: query, Decode: watch.JSON[widget], OnChange: f.onChange, OnHealth: f.onHealth,
	})
	return f
}

func (f *fixture) onChange(before, after *widget) {
	switch {
	case before == nil:
		f.append("+" + after.Name)
	case after == nil:
		f.append("-" + before.Name)
	default:
		f.append("~" + after.Name)
	}
}

func (f *fixture) onHealth(health error) { f.append(describe(health)) }

func (f *fixture) append(entry string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.log = append(f.log, entry)
}

func describe(health error) string {
	if health == nil {
		return "healthy"
	}
	return health.Error()
}

// run calls each function in the background until the test ends.
func (f *fixture) run(functions ...func(context.Context)) {
	var running sync.WaitGroup
	for _, function := range functions {
		running.Go(func() { function(f.t.Context()) })
	}
	f.t.Cleanup(running.Wait)
}

func (f *fixture) awaitHealth(want string) {
	f.t.Helper()
	clustertest.Eventually(f.t, func() error {
		if got := describe(f.Health()); !strings.Contains(got, want) {
			return fmt.Errorf("the health is %q, want %q", got, want)
		}
		return nil
	})
}

// awaitLog waits until the log has exactly these entries, each of which may be cut short.
func (f *fixture) awaitLog(want ...string) {
	f.t.Helper()
	clustertest.Eventually(f.t, func() error {
		f.mu.Lock()
		defer f.mu.Unlock()
		if !slices.EqualFunc(f.log, want, strings.HasPrefix) {
			return fmt.Errorf("the callbacks were %q, want %q", f.log, want)
		}
		return nil
	})
}
