package watch

import (
	"context"
	"errors"
	"net/url"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 5 * time.Second
	// steadyAfter is how long a watch must last to count as a recovery.
	steadyAfter = 2 * time.Second
	// definitionsTimeout keeps a slow list of CRDs from blocking the start.
	definitionsTimeout = 3 * time.Second
)

// ErrNotSynced is the health of a mirror that has not finished its first list.
var ErrNotSynced = errors.New("not yet synced")

// Config describes a mirror. The callbacks are optional. They run one at a
// time, and may read the mirror but not write through it.
type Config[T Object] struct {
	Query  Query
	Decode Decoder[T]
	// OnChange gets the zero T as before for a new object, and as after for one that is gone.
	OnChange func(before, after T)
	// OnHealth gets each new value of Health, after the changes that came with it.
	OnHealth func(health error)
	// BeforeList runs before each list, and so after each change of the kind's CRD.
	BeforeList func(ctx context.Context)
}

// Cache is a live copy of the objects that a query selects. While it fails,
// it keeps what it last saw. Its objects are shared: never change one.
type Cache[T Object] struct {
	store[T]
	client *Client
	config Config[T]

	settled chan struct{}
	settle  func()
}

// New makes no request.
func New[T Object](client *Client, config Config[T]) *Cache[T] {
	m := &Cache[T]{client: client, config: config, settled: make(chan struct{})}
	m.config.Decode = remembering(config.Decode)
	m.settle = sync.OnceFunc(func() { close(m.settled) })
	m.objects, m.onChange, m.health = map[objectKey]T{}, config.OnChange, ErrNotSynced
	return m
}

// Health is nil while the copy is current. Otherwise it is ErrNotSynced,
// ErrNotInstalled, or the cause of the failure.
func (m *Cache[T]) Health() error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.health
}

// Settled is closed once the first attempt to sync has succeeded or failed.
func (m *Cache[T]) Settled() <-chan struct{} {
	return m.settled
}

// Run keeps the copy current until ctx ends. No failure ends it.
func (m *Cache[T]) Run(ctx context.Context) {
	if !m.config.Query.BuiltIn {
		// A CRD that came between our discovery and the first list of CRDs would go unnoticed.
		select {
		case <-m.client.definitions.Settled():
		case <-time.After(definitionsTimeout):
		case <-ctx.Done():
		}
	}
	var retry retries
	for ctx.Err() == nil {
		attempt, done := m.client.untilRedefined(ctx, m.config.Query)
		if err := m.follow(attempt, &retry); attempt.Err() == nil {
			m.rest(attempt, err, &retry)
		}
		done()
	}
}

// follow lists, then watches until that fails.
func (m *Cache[T]) follow(ctx context.Context, retry *retries) error {
	if m.config.BeforeList != nil {
		m.config.BeforeList(ctx)
	}
	listed, err := list(ctx, m.client, m.config.Query, m.config.Decode)
	if err != nil {
		return err
	}
	m.replace(listed)
	for {
		started := time.Now()
		// Only an open watch makes the copy current: a role may allow list and not watch.
		err := m.watch(ctx, listed.endpoint, func() { m.report(nil) })
		if time.Since(started) > steadyAfter {
			*retry = retries{}
		} else if err == nil {
			sleep(ctx, firstRetry)
		}
		if err != nil {
			return err
		}
	}
}

// rest reports why an attempt ended, and waits until the next is worth making.
func (m *Cache[T]) rest(ctx context.Context, cause error, retry *retries) {
	if errors.Is(cause, ErrNotInstalled) {
		m.replace(listResult[T]{})
		m.report(cause)
		*retry = retries{}
		sleep(ctx, longestRetry)
		for ctx.Err() == nil && m.client.definitions.Health() == nil {
			sleep(ctx, longestRetry)
		}
		return
	}
	// A watch breaks now and then, and discovery trails a changed CRD. One
	// quick retry keeps that out of the status of every release.
	forgiven := retry.failures == 0 && !errors.Is(m.Health(), ErrNotSynced) || apierrors.IsResourceExpired(cause)
	if !forgiven {
		m.report(withoutAddress(cause))
	}
	sleep(ctx, retry.next())
}

func (m *Cache[T]) report(health error) {
	defer m.settle()
	m.writing.Lock()
	defer m.writing.Unlock()
	m.mu.Lock()
	before := m.health
	m.health = health
	m.mu.Unlock()
	unchanged := before == nil && health == nil || before != nil && health != nil && before.Error() == health.Error()
	if !unchanged && m.config.OnHealth != nil {
		m.config.OnHealth(health)
	}
}

// withoutAddress drops the request's URL, whose changing parameters would make each failure read as news.
func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

type retries struct{ failures int }

func (r *retries) next() time.Duration {
	delay := min(firstRetry<<min(r.failures, 10), longestRetry)
	r.failures++
	return wait.Jitter(delay, 0.1)
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
}
