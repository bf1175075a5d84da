package connect

import (
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/release-operator/release-operator/internal/cli/printer"
)

// progressInterval is also the wait for the first line, so that a quick read shows nothing.
const progressInterval = 500 * time.Millisecond

// ShowProgress keeps one line on a terminal up to date with how much has been read, until stop erases it. Anywhere
// else it writes nothing.
func (f *Flags) ShowProgress(out io.Writer) (stop func()) {
	if !printer.IsTerminal(out) {
		return func() {}
	}
	return showProgress(out, f.received.Load)
}

func showProgress(out io.Writer, received func() int64) (stop func()) {
	const eraseLine = "\r\x1b[K"
	began, stopping, stopped := time.Now(), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for erase := ""; ; erase = eraseLine {
			select {
			case <-time.After(progressInterval):
				fmt.Fprintf(out, "%sReading the cluster: %.1f MB in %s", erase, float64(received())/1e6,
					time.Since(began).Round(time.Second))
			case <-stopping:
				fmt.Fprint(out, erase)
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// countingTransport adds up the bytes of the replies.
type countingTransport struct {
	next     http.RoundTripper
	received *atomic.Int64
}

func (t countingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := t.next.RoundTrip(request)
	if err == nil {
		reply.Body = countingBody{reply.Body, t.received}
	}
	return reply, err
}

// WrappedRoundTripper lets client-go reach the transport, to cancel a request or close idle connections.
func (t countingTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

type countingBody struct {
	io.ReadCloser
	received *atomic.Int64
}

func (b countingBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.received.Add(int64(n))
	return n, err
}
