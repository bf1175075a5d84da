package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	leastHeadroom  = 16 << 20
	leastGCPercent = 50
)

// paceGarbageCollection lets the heap grow by half, or by 16 MiB if that is
// more. Go's default doubles it, which costs a large cache too much memory and
// a small one too many collections. GOGC overrides this.
func paceGarbageCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// The runtime's own least heap is 4 MiB at 100%, and grows with the percentage.
	debug.SetGCPercent(max(leastGCPercent, int(100*leastHeadroom/max(live[0].Value.Uint64(), 4<<20))))
	// The next collection frees this object, and so calls again.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceGarbageCollection() }, struct{}{})
}
