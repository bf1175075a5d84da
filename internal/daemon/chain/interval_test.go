package chain_test

import (
	"context"
	"testing"
	"time"

	"github.com/release-operator/release-operator/internal/daemon/chain"
)

func TestReconcilesOfOneObjectKeepTheirInterval(t *testing.T) {
	var calls []string
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	reconciler, err := chain.New(chain.Config[*[]string]{
		Load:     func(string) (*[]string, chain.Mode) { return &calls, chain.Create },
		Handlers: []chain.Handler[*[]string]{step{"a", does(func(context.Context) {})}},
		Interval: func(*[]string) time.Duration { return 3 * time.Second },
		Now:      func() time.Time { return now },
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		why, name     string
		later, waitIs time.Duration
	}{
		{"the first runs at once", "x", 0, 0},
		{"the next waits for the rest of the interval", "x", time.Second, 2 * time.Second},
		{"another object does not", "y", 0, 0},
		{"asking again does not make the wait longer", "x", time.Second, time.Second},
		{"it runs when the interval has passed", "x", time.Second, 0},
		{"a clock that was set back holds nothing up", "x", -time.Hour, 0},
	} {
		calls, now = nil, now.Add(c.later)
		result, err := reconciler.Reconcile(t.Context(), c.name)
		if ran := len(calls) > 0; err != nil || result.RequeueAfter != c.waitIs || ran != (c.waitIs == 0) {
			t.Errorf("%s: called %v, requeue after %s, error %v", c.why, calls, result.RequeueAfter, err)
		}
	}
}
