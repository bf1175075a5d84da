package catalog_test

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/release-operator/release-operator/internal/delivery/helm/catalog"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
)

const listedWeb = "  web:\n  - version: 1.0.0\n    urls: [web-1.0.0.tgz]\n"

// longIndex returns an index with a chart of about that many bytes between two others.
func longIndex(before string, size int, after string) string {
	version := "  - digest: " + strings.Repeat("x", 1000) + "\n"
	return "apiVersion: v1\nentries:\n" + before + "  filler:\n" + strings.Repeat(version, size/len(version)) + after
}

// serveIndex serves web 1.0.0 and 2.0.0 beside an index.
func serveIndex(t *testing.T, index http.HandlerFunc) string {
	routes := http.NewServeMux()
	routes.Handle("/", charttest.NewCatalog(t, empty("1.0.0"), empty("2.0.0")))
	routes.Handle("/index.yaml", index)
	return charttest.Serve(t, routes)
}

func TestLargeIndexes(t *testing.T) {
	const anchored, aliased = "  a:\n  - urls: &u [web-1.0.0.tgz]\n", "  web:\n  - {version: 1.0.0, urls: *u}\n"
	for why, test := range map[string]struct{ index, refusal string }{
		"larger than a chart may be":        {index: longIndex("", 2<<20, listedWeb)},
		"an alias far from its anchor":      {index: longIndex(anchored, 200<<10, aliased)},
		"the same, too large to read whole": {longIndex(anchored, 2<<20, aliased), "cannot be read in pieces"},
		"a fault far into it":               {longIndex("", 200<<10, "  web: a: b\n"), "mapping values are not allowed"},
	} {
		t.Run(why, func(t *testing.T) {
			set := newSet(t, serveIndex(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, test.index) }), nil)
			if test.refusal == "" {
				mustPull(t, set, "web", "1.0.0")
			} else {
				mustRefuse(t, set, "web", "1.0.0", test.refusal)
			}
		})
	}
}

func TestARetryDoesNotReadTheIndexAgain(t *testing.T) {
	const lost = "  - {version: 1.5.0, urls: [lost.tgz]}\n"
	for header, values := range map[string][2]string{
		"ETag":          {`"a"`, `"b"`},
		"Last-Modified": {"Mon, 01 Jan 2024 00:00:00 GMT", "Tue, 02 Jan 2024 00:00:00 GMT"},
		"X-Nothing":     {"a", "b"},
	} {
		t.Run(header, func(t *testing.T) {
			var edition, sent atomic.Int32
			set := newSet(t, serveIndex(t, func(w http.ResponseWriter, request *http.Request) {
				current := values[edition.Load()]
				w.Header().Set(header, current)
				if cmp.Or(request.Header.Get("If-None-Match"), request.Header.Get("If-Modified-Since")) == current {
					w.WriteHeader(http.StatusNotModified)
					return
				}
				sent.Add(1)
				added := strings.Repeat("  - {version: 2.0.0, urls: [web-2.0.0.tgz]}\n", int(edition.Load()))
				fmt.Fprint(w, longIndex("", 1100<<10, listedWeb+lost+added))
			}), nil)
			for range 3 {
				mustRefuse(t, set, "web", "2.0.0", "not found")
				mustRefuse(t, set, "web", "1.5.0", "lost.tgz : 404")
			}
			if sent.Load() != 1 {
				t.Errorf("the index was sent %d times", sent.Load())
			}
			if header != "X-Nothing" {
				edition.Store(1)
				mustPull(t, set, "web", "2.0.0")
			}
		})
	}
}

func TestABrokenIndexIsNotParsedAgainUntilItChanges(t *testing.T) {
	for why, size := range map[string]int{"mapping values are not allowed": 1 << 10, "cannot be read in pieces": 2 << 20} {
		var mended atomic.Bool
		var sent atomic.Int32
		set := newSet(t, serveIndex(t, func(w http.ResponseWriter, request *http.Request) {
			tag, last := `"broken"`, "  web: a: b\n"
			if mended.Load() {
				tag, last = `"mended"`, listedWeb
			}
			if request.Header.Get("If-None-Match") != tag {
				sent.Add(1)
			}
			w.Header().Set("ETag", tag)
			http.ServeContent(w, request, "", time.Time{}, strings.NewReader(longIndex("", size, last)))
		}), nil)
		for range 3 {
			mustRefuse(t, set, "web", "1.0.0", why)
		}
		if sent.Load() != 2 {
			t.Errorf("%s: the index was sent %d times, want once as a stream and once whole", why, sent.Load())
		}
		mended.Store(true)
		mustPull(t, set, "web", "1.0.0")
	}
}

func TestARepublishedChartIsPulledAtOnce(t *testing.T) {
	var digest atomic.Pointer[string]
	set := newSet(t, serveIndex(t, func(w http.ResponseWriter, request *http.Request) {
		indexOf("web-1.0.0.tgz", *digest.Load()).ServeHTTP(w, request)
	}), nil)
	digest.Store(new("0123"))
	mustRefuse(t, set, "web", "1.0.0", "does not have the digest")
	digest.Store(new(""))
	mustPull(t, set, "web", "1.0.0")
}

func TestRelativeURLsKeepAnEscapedPath(t *testing.T) {
	url := charttest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch request.RequestURI {
		case "/group%2Fproject/stable/index.yaml":
			indexOf("../files/web-1.0.0.tgz", "").ServeHTTP(w, request)
		case "/group%2Fproject/files/web-1.0.0.tgz":
			_, _ = w.Write(charttest.Pack(t, empty("1.0.0")))
		}
	}))
	mustPull(t, newSet(t, url+"/group%2Fproject/stable/", nil), "web", "1.0.0")
}

func TestASignedQueryGoesOnlyToTheCatalog(t *testing.T) {
	other := charttest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.Contains(request.RequestURI+request.Referer(), "hush") {
			t.Error("the query went to another host")
		}
		_, _ = w.Write(charttest.Pack(t, empty("1.0.0")))
	}))
	url := charttest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch request.RequestURI {
		case "/index.yaml?sig=hush":
			indexOf("web.tgz", "").ServeHTTP(w, request)
		case "/web.tgz?sig=hush":
			http.Redirect(w, request, other, http.StatusFound)
		}
	}))
	access := catalog.ReadAccess(map[string][]byte{"stable.query": []byte("?sig=hush\n")}, "stable")
	mustPull(t, newSet(t, url, &access), "web", "1.0.0")
}

func TestAClientCertificateIsPresented(t *testing.T) {
	server := httptest.NewUnstartedServer(charttest.NewCatalog(t, empty("1.0.0")))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	t.Cleanup(server.Close)
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	must(t, err)

	access := catalog.Access{CA: certificateOf(server)}
	set := newSet(t, server.URL, &access)
	mustRefuse(t, set, "web", "1.0.0", "cannot be reached")
	access.Certificate = access.CA
	mustRefuse(t, set, "web", "1.0.0", "tls.key")
	access.Key = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	mustPull(t, set, "web", "1.0.0")
}

func TestOnlyAMissingChartIsNotFound(t *testing.T) {
	eachServer(t, func(t *testing.T, urlOf func(string) string) {
		url := urlOf(charttest.Serve(t, charttest.BasicAuth("ada", password, charttest.NewCatalog(t, empty("1.0.0")))))
		for access, want := range map[catalog.Access]bool{login: true, {}: false} {
			_, err := pull(t, newSet(t, url, &access), "web", "2.0.0")
			if _, missing := errors.AsType[catalog.NotFoundError](err); missing != want {
				t.Errorf("as %q: got %v", access.Username, err)
			}
		}
	})
}

func TestRetryAfterIsObeyed(t *testing.T) {
	eachServer(t, func(t *testing.T, urlOf func(string) string) {
		t.Parallel()
		var requests atomic.Int32
		throttling := func(wait string) *catalog.Set {
			requests.Store(0)
			served := charttest.NewCatalog(t, empty("1.0.0"))
			return newSet(t, urlOf(charttest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				if requests.Add(1) > 1 {
					served.ServeHTTP(w, request)
					return
				}
				w.Header().Set("Retry-After", wait)
				w.WriteHeader(http.StatusTooManyRequests)
			}))), nil)
		}
		began := time.Now()
		mustPull(t, throttling("1"), "web", "1.0.0")
		if time.Since(began) < time.Second {
			t.Error("it asked again too early")
		}

		for _, wait := range []string{"600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
			set := throttling(wait)
			for range 2 {
				mustRefuse(t, set, "web", "1.0.0", "too many requests, and takes none before")
			}
			if requests.Load() != 1 {
				t.Errorf("%s: the server got %d requests", wait, requests.Load())
			}
		}
	})
}
