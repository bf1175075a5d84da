package connect

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsOnlyForASlowReadAndIsErased(t *testing.T) {
	for took, want := range map[time.Duration]string{
		400 * time.Millisecond:  "",
		1200 * time.Millisecond: "Reading the cluster: 2.5 MB in 1s\r\x1b[KReading the cluster: 5.0 MB in 1s\r\x1b[K",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			var received atomic.Int64
			stop := showProgress(&out, func() int64 { return received.Add(2_500_000) })
			<-time.After(took)
			stop()
			if out.String() != want {
				t.Errorf("after %s: got %q, want %q", took, out.String(), want)
			}
		})
	}
}

func TestProgressStaysOutOfPipes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		stop := new(Flags).ShowProgress(&out)
		<-time.After(time.Minute)
		stop()
		if out.Len() > 0 {
			t.Errorf("wrote %q", out.String())
		}
	})
}

func TestRepliesAreCounted(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "seven b")
	}))
	defer server.Close()
	var received atomic.Int64
	client := http.Client{Transport: countingTransport{server.Client().Transport, &received}}
	reply, err := client.Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	if body, _ := io.ReadAll(reply.Body); string(body) != "seven b" || received.Load() != 7 {
		t.Errorf("got %q, counted as %d bytes", body, received.Load())
	}
}
