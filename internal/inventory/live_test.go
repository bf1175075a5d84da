package inventory

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/release-operator/release-operator/internal/plan"
)

// The tests here run on synctest's clock, so a sleep takes no real time.

func pass(Snapshot) error { return nil }

func TestLiveReadsAreSharedUntilTheyExpire(t *testing.T) {
	const readTime = time.Second
	errNeeded := errors.New("still needed")
	fail := func(Snapshot) error { return errNeeded }
	for why, c := range map[string]struct {
		after time.Duration // since the first read ended
		check func(Snapshot) error
		want  error
		reads int
	}{
		"a recent snapshot is reused":                       {SnapshotLifetime, pass, nil, 1},
		"an expired snapshot is not":                        {SnapshotLifetime + 1, pass, nil, 2},
		"only a new snapshot may refuse":                    {readTime, fail, errNeeded, 2},
		"the API server rests for as long as the read took": {readTime - 1, fail, ErrBusy, 1},
	} {
		t.Run(why, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				reads := 0
				reader := NewLiveReader(func(context.Context) *plan.Fleet {
					reads++
					time.Sleep(readTime)
					return plan.NewFleet(plan.DefaultPolicy())
				}, time.Now)
				began := time.Now()
				_ = reader.Confirm(t.Context(), func(snapshot Snapshot) error {
					if !snapshot.Now.Equal(began) {
						t.Errorf("the snapshot's time is %s after the read began", snapshot.Now.Sub(began))
					}
					return nil
				})

				time.Sleep(c.after)
				if err := reader.Confirm(t.Context(), c.check); !errors.Is(err, c.want) || reads != c.reads {
					t.Errorf("got %v after %d reads, want %v after %d", err, reads, c.want, c.reads)
				}
			})
		})
	}
}

func TestAHangingReadBlocksOneCallerAndTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader := NewLiveReader(func(ctx context.Context) *plan.Fleet {
			<-ctx.Done()
			return plan.NewFleet(plan.DefaultPolicy())
		}, time.Now)
		began, first := time.Now(), make(chan error)
		go func() { first <- reader.Confirm(t.Context(), pass) }()
		synctest.Wait()

		if err := reader.Confirm(t.Context(), pass); !errors.Is(err, ErrBusy) {
			t.Errorf("the second caller got %v", err)
		}
		if err := <-first; err != nil || time.Since(began) != snapshotTimeout {
			t.Errorf("the first caller got %v after %s", err, time.Since(began))
		}
	})
}
