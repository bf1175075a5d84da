package command

import (
	"runtime/debug"
	"testing"
	"time"
)

func TestChildrenGetTheirShareOfTheMemoryLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for container, want := range map[int64]int64{512 << 20: 336 << 20, 200 << 20: 100 << 20} {
		debug.SetMemoryLimit(container)
		leaveRoom(176 << 20)
		if got := debug.SetMemoryLimit(-1); got != want {
			t.Errorf("in %d bytes the limit is %d, want %d", container, got, want)
		}
	}
}

func TestTheHeapMayUseWhatItHasLatelyNeeded(t *testing.T) {
	var peak heapPeak
	for _, collection := range []struct {
		minute, mebibytes, percent int
	}{{0, 8, 200}, {1, 120, 50}, {1, 100, 50}, {2, 200, 50}, {3, 100, 200}, {7, 100, 200}, {8, 100, 50}} {
		var percent int
		peak, percent = peak.next(uint64(collection.mebibytes)<<20, time.Unix(int64(60*collection.minute), 0))
		if percent != collection.percent {
			t.Errorf("after %+v, it may grow by %d%%", collection, percent)
		}
	}
}
