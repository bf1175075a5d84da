// Package server serves the operator's probes, metrics and profiler over HTTP.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/giantswarm/micrologger"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"

	"github.com/release-operator/release-operator/internal/daemon/logging"
)

const (
	headerTimeout   = 30 * time.Second
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 3 * time.Second
)

// Settings are the server's command-line options.
type Settings struct {
	// Address serves the probes, and the metrics too unless MetricsAddress is set.
	Address, MetricsAddress *url.URL
	// DebugAddress serves Go's profiler. It may be nil.
	DebugAddress *url.URL
	// CertificateFile and KeyFile are for every https address.
	CertificateFile, KeyFile string
	LogAccess                bool
}

// Config is what a server needs.
type Config struct {
	Settings
	Logger  micrologger.Logger
	Metrics prometheus.Gatherer
	// Ready returns why the operator is not ready, or nil.
	Ready func() error
}

// Server holds the bound listeners. It answers requests once Run is called.
type Server struct {
	config    Config
	endpoints []endpoint
}

type endpoint struct {
	listener net.Listener
	handler  http.Handler
}

// Listen binds the addresses, so that a taken port stops the operator before it changes anything.
func Listen(config Config) (*Server, error) {
	s := &Server{config: config}
	probes := probeRoutes(config.Ready)
	metrics := probes
	if config.MetricsAddress != nil {
		metrics = http.NewServeMux()
	}
	options := promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}
	metrics.Handle("GET /metrics", promhttp.HandlerFor(config.Metrics, options))

	err := s.listen("probes", config.Address, probes)
	if err == nil && config.MetricsAddress != nil {
		err = s.listen("metrics", config.MetricsAddress, metrics)
	}
	if err != nil {
		for _, bound := range s.endpoints {
			err = errors.Join(err, bound.listener.Close())
		}
		return nil, err
	}
	if config.DebugAddress != nil {
		if err := s.listen("debug", config.DebugAddress, debugRoutes()); err != nil {
			logging.Error(context.Background(), config.Logger, err, "going on without the debug server")
		}
	}
	return s, nil
}

func (s *Server) listen(purpose string, address *url.URL, handler http.Handler) error {
	secure := address.Scheme == "https"
	if secure {
		if _, err := s.certificate(nil); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme)))
	if err != nil {
		return fmt.Errorf("serving %s: %w", purpose, err)
	}
	if secure {
		listener = tls.NewListener(listener, &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: s.certificate})
	}
	if s.config.LogAccess {
		handler = logAccess(s.config.Logger, handler)
	}
	s.endpoints = append(s.endpoints, endpoint{listener, handler})
	bound := address.Scheme + "://" + listener.Addr().String()
	s.config.Logger.Log("level", "info", "message", "serving "+purpose, "address", bound)
	return nil
}

// certificate loads the key pair for each handshake, so that a renewal needs no restart. Handshakes are rare here.
func (s *Server) certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(s.config.CertificateFile, s.config.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("loading the server's certificate: %w", err)
	}
	return &pair, nil
}

// Run serves until the context ends or a listener fails.
func (s *Server) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, bound := range s.endpoints {
		group.Go(func() error { return Serve(ctx, bound.listener, bound.handler) })
	}
	return group.Wait()
}

// Serve serves requests on the listener until ctx ends, which also cancels the requests' contexts.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving on %s: %w", listener.Addr(), err)
	case <-ctx.Done():
	}

	shutdown, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(shutdown) != nil {
		return server.Close()
	}
	return nil
}
