package catalog

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	throttledAttempts = 3
	// maxRetryAfter keeps a mistaken Retry-After from shutting a catalog for good.
	maxRetryAfter = time.Hour
)

// throttle leaves a host alone for as long as it asks. It remembers that between pulls, whose retries would otherwise
// use up the host's rate limit again. Requests must have no body.
type throttle struct {
	next http.RoundTripper

	mu        sync.Mutex
	notBefore map[string]time.Time
}

func (t *throttle) RoundTrip(request *http.Request) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		if err := t.wait(request.Context(), request.URL.Host); err != nil {
			return nil, err
		}
		reply, err := t.next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		delay, throttled := retryAfter(reply, time.Now())
		if throttled {
			t.mu.Lock()
			t.notBefore[request.URL.Host] = time.Now().Add(min(delay, maxRetryAfter))
			t.mu.Unlock()
		}
		if !throttled || attempt == throttledAttempts {
			return reply, nil
		}
		_ = reply.Body.Close()
	}
}

// wait returns once the host takes requests. It fails at once if that is after the context's deadline.
func (t *throttle) wait(ctx context.Context, host string) error {
	t.mu.Lock()
	until := t.notBefore[host]
	t.mu.Unlock()
	if deadline, limited := ctx.Deadline(); limited && until.After(deadline) {
		return fmt.Errorf("%s has had too many requests, and takes none before %s", host, until.UTC().Format(time.RFC3339))
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(until)):
		return nil
	}
}

// retryAfter returns how long a reply asks us to wait, if it does.
func retryAfter(reply *http.Response, now time.Time) (time.Duration, bool) {
	tooMany := reply.StatusCode == http.StatusTooManyRequests
	if !tooMany && reply.StatusCode != http.StatusServiceUnavailable {
		return 0, false
	}
	text := reply.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if at, err := http.ParseTime(text); err == nil {
		return at.Sub(now), true
	}
	return time.Second, tooMany
}
