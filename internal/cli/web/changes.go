package web

import (
	"fmt"
	"net/http"
	"time"

	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
)

const (
	// burstWindow batches many changes into one redraw.
	burstWindow = 300 * time.Millisecond
	// clockInterval refreshes answers that change with time alone, such as the end of an upgrade hold.
	clockInterval = 15 * time.Second
)

// changes streams server-sent events. An event carries no data: it tells the page to fetch its answers again.
func changes(cache *inventory.Cache) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		changed := make(chan struct{}, 1)
		cache.Subscribe(r.Context(), func(plan.Touched) {
			select {
			case changed <- struct{}{}:
			default:
			}
		})
		w.Header().Set("Content-Type", "text/event-stream")
		for {
			select {
			case <-changed:
			case <-time.After(clockInterval):
			case <-r.Context().Done():
				return
			}
			fmt.Fprint(w, "retry: 1000\ndata: changed\n\n")
			if http.NewResponseController(w).Flush() != nil {
				return
			}
			time.Sleep(burstWindow)
		}
	}
}
