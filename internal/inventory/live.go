package inventory

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/release-operator/release-operator/internal/plan"
)

const (
	// SnapshotLifetime is how long one read past the cache may serve further deletions.
	SnapshotLifetime = 2 * time.Second
	// ConfirmRetry is when to ask again after ErrBusy.
	ConfirmRetry = 100 * time.Millisecond

	snapshotTimeout = 2 * time.Minute
)

// ErrBusy means that a read is under way or has just ended. Asking again later costs nothing.
var ErrBusy = errors.New("a read past the cache is under way")

// Snapshot is the fleet as read past the cache. Its time is when the read
// began, so nothing counts as due that became due after its holders were read.
type Snapshot struct {
	plan.View
	// GCCounts is worked out once for all who share the snapshot.
	GCCounts func() plan.GCCounts

	finished time.Time
}

// LiveReader gives a second opinion on a deletion, and shares it between deletions.
type LiveReader struct {
	read func(context.Context) *plan.Fleet
	now  func() time.Time

	mu      sync.Mutex
	reading bool
	last    *Snapshot
}

// NewLiveReader takes the function that reads past the cache.
func NewLiveReader(read func(context.Context) *plan.Fleet, now func() time.Time) *LiveReader {
	return &LiveReader{read: read, now: now}
}

// Confirm is nil if a recent snapshot, or else a new one, passes the check.
// Otherwise it is the check's error or ErrBusy. Only one caller at a time waits
// for the API server, so a hanging read does not take up every worker.
func (f *LiveReader) Confirm(ctx context.Context, check func(Snapshot) error) error {
	last := f.recent()
	if last != nil && check(*last) == nil {
		return nil
	}
	if !f.begin(last) {
		return ErrBusy
	}
	return check(f.take(ctx))
}

func (f *LiveReader) recent() *Snapshot {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.last == nil || f.now().Sub(f.last.finished) > SnapshotLifetime {
		return nil
	}
	return f.last
}

// begin rests as long after a read as the read took, which spares the API server half of the time.
func (f *LiveReader) begin(last *Snapshot) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.reading || last != nil && f.now().Sub(last.finished) < last.finished.Sub(last.Now) {
		return false
	}
	f.reading = true
	return true
}

func (f *LiveReader) take(ctx context.Context) Snapshot {
	var taken *Snapshot
	defer func() { f.end(taken) }()

	ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
	defer cancel()
	began := f.now()
	view := f.read(ctx).At(began)
	taken = &Snapshot{View: view, GCCounts: sync.OnceValue(view.GCCounts), finished: f.now()}
	return *taken
}

func (f *LiveReader) end(taken *Snapshot) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reading, f.last = false, taken
	// A snapshot is as large as the cache, so it is let go soon.
	time.AfterFunc(2*SnapshotLifetime, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.last == taken {
			f.last = nil
		}
	})
}
