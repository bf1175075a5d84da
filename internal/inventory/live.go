package inventory

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/release-operator/release-operator/internal/plan"
)

const (
	// SnapshotLifetime is how long one live read may be reused for further deletions.
	SnapshotLifetime = 2 * time.Second
	// ConfirmRetry is when to ask again after ErrBusy.
	ConfirmRetry = 100 * time.Millisecond

	snapshotTimeout = 2 * time.Minute
)

// ErrBusy means that a live read is under way or has just ended. Ask again after ConfirmRetry.
var ErrBusy = errors.New("a read past the cache is under way")

// Snapshot is the result of a live read. Its time is when the read began, so that a deletion does not count as due if
// it became due only after the holders were read.
type Snapshot struct {
	plan.View
	// GCCounts is computed once for all users of the snapshot.
	GCCounts func() plan.GCCounts

	finished time.Time
}

// LiveReader checks deletions against a live read, as the watch cache may be stale. Deletions share recent reads.
type LiveReader struct {
	read func(context.Context) *plan.Fleet
	now  func() time.Time

	mu      sync.Mutex
	reading bool
	last    *Snapshot
}

// NewLiveReader returns a LiveReader that calls read for each live read.
func NewLiveReader(read func(context.Context) *plan.Fleet, now func() time.Time) *LiveReader {
	return &LiveReader{read: read, now: now}
}

// Confirm returns nil if a recent snapshot, or else a new one, passes the check. Otherwise it returns the check's error
// or ErrBusy. Only one caller at a time waits for the API server, so a hanging read does not block every worker.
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

// begin reports whether the caller may start a read. After a read it refuses for as long as that read took, so that the
// API server is busy with them at most half of the time.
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
	// A snapshot is as large as the cache, so free it soon.
	time.AfterFunc(2*SnapshotLifetime, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.last == taken {
			f.last = nil
		}
	})
}
