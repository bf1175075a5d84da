package chain_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/release-operator/release-operator/internal/daemon/chain"
)

// throttled is a chain whose one handler has progress to write every three seconds.
type throttled struct {
	*chain.Chain[*[]string]
	now        time.Time
	mode       chain.Mode
	hasNothing bool
	putOff     func(context.Context, time.Time, time.Duration) bool
}

func newThrottled() *throttled {
	c := &throttled{now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), mode: chain.Create, putOff: chain.PutOff}
	c.Chain = chain.New(chain.Config[*[]string]{
		Load: func(string) (*[]string, chain.Mode) { return new([]string), c.mode },
		Handlers: []chain.Handler[*[]string]{step{"a", does(func(ctx context.Context) {
			if !c.hasNothing {
				c.putOff(ctx, c.now, 3*time.Second)
			}
		})}},
	})
	return c
}

func (c *throttled) wait(t *testing.T, name string) time.Duration {
	result, err := c.Reconcile(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return result.RequeueAfter
}

func TestProgressIsWrittenOnceInEachInterval(t *testing.T) {
	chained := newThrottled()
	for _, c := range []struct {
		why, name   string
		later, want time.Duration
	}{
		{"the first waits for a whole interval", "x", 0, 3 * time.Second},
		{"asking again does not make the wait longer", "x", time.Second, 2 * time.Second},
		{"another object has its own", "y", 0, 3 * time.Second},
		{"it goes through when the interval has passed", "x", 2 * time.Second, 0},
		{"which begins the next", "x", time.Second, 2 * time.Second},
		{"after a quiet time nothing waits", "x", time.Minute, 0},
		{"a clock that was set back holds nothing up", "x", -time.Hour, 0},
	} {
		chained.now = chained.now.Add(c.later)
		if got := chained.wait(t, c.name); got != c.want {
			t.Errorf("%s: it waits for %s, want %s", c.why, got, c.want)
		}
	}
}

func TestIntervalsGrowWithTheObjectsThatWait(t *testing.T) {
	for why, leave := range map[string]func(*throttled){
		"they are gone":               func(c *throttled) { c.mode = chain.Skip },
		"they have nothing to report": func(c *throttled) { c.hasNothing = true },
	} {
		c := newThrottled()
		reconcileOthers := func(count int) {
			for i := range count {
				c.wait(t, strconv.Itoa(i))
			}
		}
		reconcileOthers(20)
		if got := c.wait(t, "x"); got != 6*time.Second {
			t.Errorf("beside 20 others it waits for %s", got)
		}
		reconcileOthers(500)
		if got := c.wait(t, "x"); got != 30*time.Second {
			t.Errorf("beside 500 others it waits for %s", got)
		}
		leave(c)
		reconcileOthers(500)
		c.mode, c.hasNothing = chain.Create, false
		if got := c.wait(t, "x"); got != 3*time.Second {
			t.Errorf("once %s it waits for %s", why, got)
		}
	}
}

func TestReportsOfAllObjectsShareOneInterval(t *testing.T) {
	const objects, seconds = 8, 600
	c := newThrottled()
	c.putOff = chain.PutOffReport
	waiting, written := map[int]bool{}, 0
	for second := range seconds {
		c.now, waiting[second%objects] = c.now.Add(time.Second), true // One object after another has news.
		for object := range objects {
			if waiting[object] && c.wait(t, strconv.Itoa(object)) == 0 {
				waiting[object], written = false, written+1
			}
		}
	}
	if intervals := seconds / 3; written < intervals/2 || written > intervals*5/4 {
		t.Errorf("%d were written in %d intervals", written, intervals)
	}
}
