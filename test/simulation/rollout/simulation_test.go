// Package rollout_test drives the real rollout controller through random histories, on a model of the API server whose
// watches lag, whose writes time out, and under which the operator dies after any write.
package rollout_test

import (
	"flag"
	"testing"
	"time"

	"github.com/release-operator/release-operator/internal/dev/seeded"
	"github.com/release-operator/release-operator/internal/plan/fleet"
)

var (
	histories = flag.Uint64("histories", 40, "how many histories to run")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first history; each later one has the next")
)

var policy = fleet.Policy{Grace: 2 * time.Minute, UpgradeHold: 3 * time.Minute}

// start is half an hour before the window opens, on the night on which Berlin's clocks go forward.
var start = time.Date(2030, 3, 30, 23, 30, 0, 0, time.UTC)

const stepsInHistory = 60

func TestRandomHistories(t *testing.T) {
	seen := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*histories; seed++ {
		h := &history{History: seeded.New(seed, start), server: newServer(), seen: seen}
		if h.run(); h.Violation != "" {
			t.Error(h.ReportAmong(*histories))
		}
	}
	t.Logf("%d histories: %v", *histories, seen)
	for _, what := range []string{
		"hops", "hops behind a soak", "hops by a pipeline",
		"crashes", "reverts", "restores", "renamed waves", "rollouts applied anew", "records removed",
	} {
		if *histories >= 40 && seen[what] == 0 {
			t.Errorf("the histories have no %s, and are too tame to show anything", what)
		}
	}
}

// history is one run, fixed by its seed.
type history struct {
	*seeded.History
	// Now is what clocks show. elapsed is all that has passed or that they have skipped, and never goes back.
	elapsed time.Duration
	server
	operator *operator
	// ledgers are the oracle's, by rollout.
	ledgers map[string]*ledger

	clockWentBack bool

	seen map[string]int
}

func (h *history) run() {
	h.ledgers = map[string]*ledger{}
	h.startOperator()
	h.createReleases()
	for range 3 + h.Random.IntN(4) {
		h.createCluster(seeded.Pick(h, stages...)).original = true
	}
	h.createRollout("first", 30)
	h.startOperator()
	for step := 0; step < stepsInHistory && h.Violation == ""; step++ {
		h.step()
	}
	h.stopFaults()
	h.checkThatItEnds()
}

func (h *history) pass(duration time.Duration) {
	h.Now, h.elapsed = h.Now.Add(duration), h.elapsed+duration
}
