package service

import (
	"sync"
	"time"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// The operator is busy while burstSize components change within burstWindow.
const (
	burstSize   = 16
	burstWindow = 500 * time.Millisecond
)

// activity notices a burst of changes to components.
type activity struct {
	mu      sync.Mutex
	changes [burstSize]time.Time
	oldest  int
}

func (a *activity) note() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.changes[a.oldest] = time.Now()
	a.oldest = (a.oldest + 1) % burstSize
}

func (a *activity) busy() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Since(a.changes[a.oldest]) < burstWindow
}

// notingObserver counts each component that a back end reports as activity.
type notingObserver struct {
	delivery.Observer
	activity *activity
}

func (o notingObserver) PutObserved(observed component.Observed) {
	o.activity.note()
	o.Observer.PutObserved(observed)
}
