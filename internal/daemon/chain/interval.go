package chain

import (
	"sync"
	"time"
)

// starts remembers when each object's last reconcile began.
type starts struct {
	mu   sync.Mutex
	last map[string]time.Time
}

// begin returns what is left of the interval since the last reconcile. If nothing is, a new one begins now.
func (s *starts) begin(name string, now time.Time, interval time.Duration) (wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A last start in the future means that the clock was set back.
	if passed := now.Sub(s.last[name]); passed >= 0 && passed < interval {
		return interval - passed
	}
	if s.last == nil {
		s.last = map[string]time.Time{}
	}
	s.last[name] = now
	return 0
}

func (s *starts) forget(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.last, name)
}
