package clustertest

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
)

// Relay passes TCP connections on to a server, and can stall them as a lost VPN does.
type Relay struct {
	// URL is the server's, with the relay's address.
	URL string
	// Close ends all connections, and refuses new ones. The end of the test does so too.
	Close func()

	mu sync.Mutex
	// flowing is closed unless the relay is stalled.
	flowing chan struct{}
}

// NewRelay starts a relay on loopback to the server of a URL.
func NewRelay(t *testing.T, server string) *Relay {
	address, err := url.Parse(server)
	Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	r := &Relay{URL: address.Scheme + "://" + listener.Addr().String(), Close: cancel, flowing: make(chan struct{})}
	r.Resume()
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go r.pass(ctx, client, address.Host)
		}
	}()
	return r
}

// Stall keeps the connections open, and lets nothing through until Resume.
func (r *Relay) Stall() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flowing = make(chan struct{})
}

// Resume ends a stall.
func (r *Relay) Resume() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.flowing)
}

func (r *Relay) pass(ctx context.Context, client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	for to, from := range map[net.Conn]net.Conn{client: server, server: client} {
		go func() {
			defer hangUp()
			_, _ = io.Copy(stallingWriter{to, r, ctx.Done()}, from) // Either end sees a failure as a lost connection.
		}()
	}
	<-ctx.Done()
}

type stallingWriter struct {
	to    io.Writer
	relay *Relay
	ended <-chan struct{}
}

func (w stallingWriter) Write(data []byte) (int, error) {
	w.relay.mu.Lock()
	flowing := w.relay.flowing
	w.relay.mu.Unlock()
	select {
	case <-flowing:
		return w.to.Write(data)
	case <-w.ended:
		return 0, net.ErrClosed
	}
}
