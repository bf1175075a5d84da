// Package logging sends the logs of client-go and controller-runtime to micrologger.
package logging

import (
	"context"
	"log"
	"strings"

	"github.com/giantswarm/micrologger"
	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// Capture redirects klog, controller-runtime and the standard logger. Call it before anything that logs has started.
func Capture(logger micrologger.Logger) {
	library := logr.New(sink{logger: logger})
	klog.SetLoggerWithOptions(library, klog.ContextualLogger(true))
	ctrllog.SetLogger(library)
	log.SetFlags(0)
	log.SetOutput(serverErrors{logger})
}

// serverErrors passes on what net/http writes to the standard logger, and drops the rest: Helm writes warnings there
// that quote a chart's values, which may come from a Secret.
type serverErrors struct{ logger micrologger.Logger }

func (s serverErrors) Write(line []byte) (int, error) {
	if text := strings.TrimSpace(string(line)); strings.HasPrefix(text, "http: ") || strings.HasPrefix(text, "http2: ") {
		s.logger.Log("level", "error", "message", text)
	}
	return len(line), nil
}

// Error logs an error with its full text. micrologger's own Error omits an error that was masked and then wrapped.
func Error(ctx context.Context, logger micrologger.Logger, err error, message string) {
	if err != nil {
		logger = logger.With("error", err.Error())
	}
	logger.WithIncreasedCallerDepth().LogCtx(ctx, "level", "error", "message", message)
}

// controller-runtime logs these when a clean stop releases the lease. It exports no error value to match.
const (
	lateError    = "error received after stop sequence was engaged"
	leaseGivenUp = "leader election lost"
)

// sink is a logr.LogSink that drops verbose logs. micrologger's own sink would drop the errors with them.
type sink struct {
	logger micrologger.Logger
	name   string
}

func (sink) Init(logr.RuntimeInfo) {}

func (sink) Enabled(level int) bool { return level == 0 }

func (s sink) Info(_ int, message string, keysAndValues ...any) {
	s.with(keysAndValues).Log("level", "info", "message", strings.TrimSpace(message))
}

func (s sink) Error(err error, message string, keysAndValues ...any) {
	if message == lateError && err != nil && err.Error() == leaseGivenUp {
		return
	}
	Error(context.Background(), s.with(keysAndValues), err, strings.TrimSpace(message))
}

func (s sink) WithValues(keysAndValues ...any) logr.LogSink {
	s.logger = s.logger.With(keysAndValues...)
	return s
}

func (s sink) WithName(name string) logr.LogSink {
	s.name = strings.TrimPrefix(s.name+"."+name, ".")
	return s
}

func (s sink) with(keysAndValues []any) micrologger.Logger {
	if s.name == "" {
		return s.logger.With(keysAndValues...)
	}
	return s.logger.With("logger", s.name).With(keysAndValues...)
}
