package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	minHeadroom = 16 << 20
	// peakLifetime is for how long the heap may go on using the memory that it has needed, as for a live read.
	peakLifetime = 5 * time.Minute
)

// heapPeak is the most that the heap has lately had to hold.
type heapPeak struct {
	bytes uint64
	at    time.Time
}

// paceGarbageCollection lets the heap grow by half, or by 16 MiB if that is more. Go's default doubles it, which wastes
// memory with a large cache and collects too often with a small one. After a live read, it may grow as far as it could
// then. GOGC overrides this.
func paceGarbageCollection(peak heapPeak) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	peak, percent := peak.next(live[0].Value.Uint64(), time.Now())
	debug.SetGCPercent(percent)
	// The next collection frees this object, which runs this function again.
	runtime.AddCleanup(new([64]byte), paceGarbageCollection, peak)
}

// next returns the peak after a collection that has left that many bytes, and by how many percent the heap may grow.
func (p heapPeak) next(live uint64, now time.Time) (heapPeak, int) {
	if live >= p.bytes || now.Sub(p.at) > peakLifetime {
		p = heapPeak{live, now}
	}
	goal := live * 3 / 2
	if p.bytes > goal { // Following a smaller peak, as that of a start, would save little CPU and raise the memory in use.
		goal = p.bytes * 3 / 2
	}
	headroom := max(minHeadroom, goal-live)
	// The runtime's minimum heap is 4 MiB at 100%, and grows with the percentage.
	return p, int(100 * headroom / max(live, 4<<20))
}

// softMemoryLimit leaves room for the program's own pages within the 512Mi that the chart gives a pod.
const softMemoryLimit = 400 << 20

// limitHeap makes garbage collection work harder near the limit, unless GOMEMLIMIT sets another. Without it, a command
// that reads a large file could take twice the memory that it needs.
func limitHeap() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
}

// collectRarely is for a command that reads a fleet and ends. It keeps most of what it allocates, so at Go's default pace
// the collector would mark the same objects again and again, for nothing.
func collectRarely() {
	if os.Getenv("GOGC") == "" {
		limitHeap()
		debug.SetGCPercent(800)
	}
}

// leaveRoom lowers the memory limit by what child processes may take, since GOMEMLIMIT is that of the whole container.
// It keeps at least half, or a small container would do little but collect garbage.
func leaveRoom(children int64) {
	limit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(max(limit-children, limit/2))
}
