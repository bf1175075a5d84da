package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/pprof"
	"runtime"
	"strconv"
	"strings"

	"github.com/giantswarm/micrologger"

	"github.com/release-operator/release-operator/internal/buildinfo"
)

// health and version are the response bodies of /healthz and /, in the format of v4.
type health struct {
	Description string `json:"description"`
	Failed      bool   `json:"failed"`
	Message     string `json:"message"`
	Name        string `json:"name"`
}

type version struct {
	Description string `json:"description"`
	GitCommit   string `json:"git_commit"`
	GoVersion   string `json:"go_version"`
	Name        string `json:"name"`
	OSArch      string `json:"os_arch"`
	Source      string `json:"source"`
	Version     string `json:"version"`
}

func probeRoutes(ready func() error) *http.ServeMux {
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", staticJSON(version{
		Description: buildinfo.Description,
		GitCommit:   buildinfo.Commit(),
		GoVersion:   runtime.Version(),
		Name:        buildinfo.Name,
		OSArch:      runtime.GOOS + "/" + runtime.GOARCH,
		Source:      buildinfo.Source,
		Version:     buildinfo.Version(),
	}))
	// Liveness does not depend on the API server, because a restart would not fix an outage.
	alive := health{Description: "Ensure service availability.", Message: "Service up.", Name: "service"}
	routes.Handle("GET /healthz", staticJSON([]health{alive}))
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := ready(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return routes
}

func staticJSON[Body any](body Body) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		_ = json.NewEncoder(w).Encode(body) // Only a client that has left makes this fail.
	}
}

func debugRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("/debug/pprof/", pprof.Index)
	routes.HandleFunc("/debug/pprof/profile", pprof.Profile)
	routes.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	routes.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return routes
}

type statusRecorder struct {
	http.ResponseWriter
	code int
}

func (r *statusRecorder) WriteHeader(code int) {
	r.code = code
	r.ResponseWriter.WriteHeader(code)
}

func logAccess(logger micrologger.Logger, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		recorder := &statusRecorder{ResponseWriter: w, code: http.StatusOK}
		next.ServeHTTP(recorder, r)
		logger.Log("level", "debug", "message", "answered a request",
			"code", strconv.Itoa(recorder.code), "method", strings.ToLower(r.Method), "path", r.URL.Path)
	})
}
