package web

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/release-operator/release-operator/internal/cli/connect"
)

const (
	// burstWindow batches many changes into one redraw.
	burstWindow = 300 * time.Millisecond
	// clockInterval refreshes answers that change with time alone, such as the end of an upgrade hold.
	clockInterval = 15 * time.Second
	// heartbeatInterval is the longest silence on a working connection.
	heartbeatInterval = 2 * time.Second
)

// heartbeat tells the page whether the API server answers.
type heartbeat struct {
	Problem string `json:"problem"`
	// Age is that of the last known state, in milliseconds. A time would depend on the browser's clock.
	Age int64 `json:"age"`
}

// changes streams server-sent events: heartbeats, and an event without a name that tells the page to fetch its answers
// again.
func changes(fleet *connect.Source) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		var announced uint64
		var changedAt, beatAt time.Time
		for {
			revision := fleet.Revision()
			changed := revision != announced || time.Since(changedAt) > clockInterval
			if changed || time.Since(beatAt) > heartbeatInterval {
				sendHeartbeat(w, fleet)
				beatAt = time.Now()
			}
			if changed {
				fmt.Fprint(w, "retry: 1000\ndata: changed\n\n")
				announced, changedAt = revision, time.Now()
			}
			if http.NewResponseController(w).Flush() != nil {
				return
			}
			select {
			case <-time.After(burstWindow):
			case <-r.Context().Done():
				return
			}
		}
	}
}

func sendHeartbeat(w io.Writer, fleet *connect.Source) {
	lastKnown, problem := fleet.Contact()
	encoded, _ := json.Marshal(heartbeat{problem, time.Since(lastKnown.Now).Milliseconds()}) // These types always encode.
	fmt.Fprintf(w, "event: heartbeat\ndata: %s\n\n", encoded)
}
