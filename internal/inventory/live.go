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
func (r *LiveReader) Confirm(ctx context.Context, check func(Snapshot) error) error {
	last := r.recent()
	if last != nil && check(*last) == nil {
		return nil
	}
	if !r.begin(last) {
		return ErrBusy
	}
	return check(r.take(ctx))
}

func (r *LiveReader) recent() *Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.last == nil || r.now().Sub(r.last.finished) > SnapshotLifetime {
		return nil
	}
	return r.last
}

// begin reports whether the caller may start a read. After a read it refuses for as long as that read took, so that the
// API server is busy with them at most half of the time.
func (r *LiveReader) begin(last *Snapshot) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reading || last != nil && r.now().Sub(last.finished) < last.finished.Sub(last.Now) {
		return false
	}
	r.reading = true
	return true
}

func (r *LiveReader) take(ctx context.Context) Snapshot {
	var taken *Snapshot
	defer func() { r.end(taken) }()

	ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
	defer cancel()
	began := r.now()
	view := r.read(ctx).At(began)
	taken = &Snapshot{View: view, GCCounts: sync.OnceValue(view.GCCounts), finished: r.now()}
	return *taken
}

func (r *LiveReader) end(taken *Snapshot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reading, r.last = false, taken
	// A snapshot is as large as the cache, so free it soon.
	time.AfterFunc(2*SnapshotLifetime, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.last == taken {
			r.last = nil
		}
	})
}
