package server

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/giantswarm/micrologger"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/util/cert"
)

func anyPort(scheme string) *url.URL { return &url.URL{Scheme: scheme, Host: "127.0.0.1:0"} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// testConfig logs to the file that it names.
func testConfig(t *testing.T, settings Settings) (Config, string) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	t.Cleanup(func() { log.Close() })
	logger, err := micrologger.New(micrologger.Config{IOWriter: log})
	must(t, err)
	ready := func() error { return nil }
	return Config{Settings: settings, Logger: logger, Metrics: prometheus.DefaultGatherer, Ready: ready}, log.Name()
}

func start(t *testing.T, config Config) (hosts []string) {
	server, err := Listen(config)
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- server.Run(ctx) }()
	t.Cleanup(func() {
		cancel()
		must(t, <-stopped)
	})
	for _, bound := range server.endpoints {
		hosts = append(hosts, bound.listener.Addr().String())
	}
	return hosts
}

func expect(t *testing.T, client *http.Client, address string, code int, text string) {
	t.Helper()
	response, err := client.Get(address)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	if response.StatusCode != code || !strings.Contains(string(body), text) {
		t.Errorf("%s: got %d %q, want %d with %q", address, response.StatusCode, body, code, text)
	}
}

func TestAnOutageFailsReadinessButNotLiveness(t *testing.T) {
	config, log := testConfig(t, Settings{Address: anyPort("http"), LogAccess: true})
	var down atomic.Bool
	config.Ready = func() error {
		if down.Load() {
			return errors.New("cannot read Cluster")
		}
		return nil
	}
	base := "http://" + start(t, config)[0]

	expect(t, http.DefaultClient, base+"/readyz", 200, "ok")
	down.Store(true)
	expect(t, http.DefaultClient, base+"/readyz", 503, "cannot read Cluster")
	expect(t, http.DefaultClient, base+"/healthz", 200, `"failed":false`)
	expect(t, http.DefaultClient, base+"/", 200, `"name":"release-operator"`)
	expect(t, http.DefaultClient, base+"/metrics", 200, "go_goroutines")
	expect(t, http.DefaultClient, base+"/debug/pprof/", 404, "")

	logged, err := os.ReadFile(log)
	must(t, err)
	if !strings.Contains(string(logged), `"code":"503"`) {
		t.Errorf("the access log lacks the 503:\n%s", logged)
	}
}

func TestMetricsAndProfilerHaveTheirOwnAddresses(t *testing.T) {
	config, _ := testConfig(t, Settings{
		Address: anyPort("http"), MetricsAddress: anyPort("http"), DebugAddress: anyPort("http"),
	})
	hosts := start(t, config)
	expect(t, http.DefaultClient, "http://"+hosts[0]+"/metrics", 404, "")
	expect(t, http.DefaultClient, "http://"+hosts[1]+"/metrics", 200, "go_goroutines")
	expect(t, http.DefaultClient, "http://"+hosts[2]+"/debug/pprof/", 200, "heap")
}

func TestOnlyTheProfilerMayFindItsPortTaken(t *testing.T) {
	config, _ := testConfig(t, Settings{Address: anyPort("http")})
	taken := &url.URL{Scheme: "http", Host: start(t, config)[0]}

	config.DebugAddress = taken
	start(t, config)
	config.MetricsAddress = taken
	if _, err := Listen(config); err == nil || !strings.Contains(err.Error(), taken.Host) {
		t.Errorf("got %v, want an error that names %s", err, taken.Host)
	}
}

func TestARenewedCertificateIsServedWithoutARestart(t *testing.T) {
	dir := t.TempDir()
	config, _ := testConfig(t, Settings{
		Address: anyPort("https"), CertificateFile: filepath.Join(dir, "crt"), KeyFile: filepath.Join(dir, "key"),
	})
	if _, err := Listen(config); err == nil || !strings.Contains(err.Error(), config.CertificateFile) {
		t.Fatalf("got %v, want an error that names the missing file", err)
	}
	issue := func() *http.Client {
		certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
		must(t, err)
		must(t, os.WriteFile(config.CertificateFile, certificate, 0o600))
		must(t, os.WriteFile(config.KeyFile, key, 0o600))
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(certificate)
		return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	}

	trustsFirst := issue()
	address := "https://" + start(t, config)[0] + "/healthz"
	expect(t, trustsFirst, address, 200, "Service up.")
	expect(t, issue(), address, 200, "Service up.")
}
