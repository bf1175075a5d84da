package catalog

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

const (
	maxRedirects    = 10
	idleConnections = 30 * time.Second
)

// session holds the connections and tokens that were obtained with one Access.
type session struct {
	access Access
	client *http.Client
	tokens auth.Cache
}

// sessions keeps a catalog's session until its Access changes.
type sessions struct {
	mu      sync.Mutex
	current *session
}

func (s *sessions) get(home *url.URL, access Access) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil && s.current.access == access {
		return s.current, nil
	}
	roots, err := trustedRoots(access.CA)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		TLSClientConfig:     &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		MaxIdleConnsPerHost: pullsPerCatalog,
		IdleConnTimeout:     idleConnections,
		// Some servers declare an archive as gzip-encoded, and it must arrive as it is.
		DisableCompression: true,
	}
	guard := &credentialGuard{home: home, tokenHost: access.TokenHost, next: transport}
	s.current = &session{access, &http.Client{Transport: guard, CheckRedirect: checkRedirect}, auth.NewCache()}
	return s.current, nil
}

// trustedRoots returns the system's certificates plus the extra ones, or nil for the system's alone.
func trustedRoots(extra string) (*x509.CertPool, error) {
	if extra == "" {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM([]byte(extra)) {
		return nil, errors.New("its ca.crt in the credentials Secret holds no PEM certificate")
	}
	return roots, nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case len(via) >= maxRedirects:
		return errors.New("too many redirects")
	case via[0].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("refusing a redirect from https to http")
	}
	return nil
}

// credentialGuard strips credentials from requests to any host but the catalog's and its token service, wherever an
// index, a redirect or a registry's challenge points.
type credentialGuard struct {
	home      *url.URL
	tokenHost string
	next      http.RoundTripper
}

func (g *credentialGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", v1alpha1.Manager)
	to := origin(request.URL)
	if to != origin(g.home) && to != origin(&url.URL{Scheme: g.home.Scheme, Host: g.tokenHost}) {
		request.Header.Del("Authorization")
	}
	return g.next.RoundTrip(request)
}

func origin(u *url.URL) string {
	defaultPort := "443"
	if u.Scheme == "http" {
		defaultPort = "80"
	}
	return u.Scheme + " " + strings.ToLower(u.Hostname()) + " " + cmp.Or(u.Port(), defaultPort)
}
