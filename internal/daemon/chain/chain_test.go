package chain_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/finalizerskeptcontext"
	"github.com/giantswarm/operatorkit/v7/pkg/controller/context/reconciliationcanceledcontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/release-operator/release-operator/internal/daemon/chain"
)

// step notes its calls in the object, and then does what it is told.
type step struct {
	name string
	then func(context.Context) error
}

func (s step) EnsureCreated(ctx context.Context, calls *[]string) error {
	*calls = append(*calls, "+"+s.name)
	return s.then(ctx)
}

func (s step) EnsureDeleted(ctx context.Context, calls *[]string) error {
	*calls = append(*calls, "-"+s.name)
	return s.then(ctx)
}

func does(act func(context.Context)) func(context.Context) error {
	return func(ctx context.Context) error {
		act(ctx)
		return nil
	}
}

func TestAResourceSet(t *testing.T) {
	errBroken := errors.New("broken")
	nothing := does(func(context.Context) {})
	for _, c := range []struct {
		why     string
		mode    chain.Mode
		first   func(context.Context) error
		calls   string
		requeue time.Duration
		err     error
	}{
		{"runs in order", chain.Create, nothing, "+a +b", time.Hour, nil},
		{"skips a paused object", chain.Skip, nothing, "", 0, nil},
		{"clears the finalizer last", chain.Delete, nothing, "-a -b clear", time.Hour, nil},
		{"keeps it when asked", chain.Delete, does(finalizerskeptcontext.SetKept), "-a -b", time.Hour, nil},
		{"keeps it when canceled", chain.Delete, does(reconciliationcanceledcontext.SetCanceled), "-a", 0, nil},
		{"keeps it on an error", chain.Delete, func(context.Context) error { return errBroken }, "-a -b", 0, errBroken},
		{"takes the earliest requeue", chain.Create, does(func(ctx context.Context) {
			chain.RequeueAfter(ctx, time.Minute)
		}), "+a +b", time.Minute, nil},
		{"retries a conflict quietly", chain.Delete, func(context.Context) error {
			return apierrors.NewConflict(schema.GroupResource{}, "x", errBroken)
		}, "-a -b", 200 * time.Millisecond, nil},
	} {
		var calls []string
		reconciler := chain.New(chain.Config[*[]string]{
			Load: func(string) (*[]string, chain.Mode) { return &calls, c.mode },
			Handlers: []chain.Handler[*[]string]{step{"a", c.first}, step{"b", does(func(ctx context.Context) {
				chain.RequeueAfter(ctx, time.Hour)
			})}},
			ClearFinalizer: func(context.Context, *[]string) error {
				calls = append(calls, "clear")
				return nil
			},
		})
		result, err := reconciler.Reconcile(t.Context(), "x")
		if got := strings.Join(calls, " "); got != c.calls || result.RequeueAfter != c.requeue || !errors.Is(err, c.err) {
			t.Errorf("%s: called %q, requeue after %s, error %v", c.why, got, result.RequeueAfter, err)
		}
	}
}

func TestTheStatusStepRunsAfterAFailure(t *testing.T) {
	errBroken := errors.New("broken")
	conflict := apierrors.NewConflict(schema.GroupResource{}, "x", errors.New("changed"))
	for _, c := range []struct {
		why           string
		first, second error
		calls         string
		failure       error
	}{
		{"nothing failed", nil, nil, "+a +b +status", nil},
		{"an error holds up no other handler", errBroken, nil, "+a +b +status", errBroken},
		{"a conflict is no failure", conflict, nil, "+a +b +status", nil},
		{"a conflict hides no later error", conflict, errBroken, "+a +b +status", errBroken},
	} {
		var calls []string
		var failure error
		reconciler := chain.New(chain.Config[*[]string]{
			Load: func(string) (*[]string, chain.Mode) { return &calls, chain.Create },
			Handlers: []chain.Handler[*[]string]{
				step{"a", func(context.Context) error { return c.first }},
				step{"b", func(context.Context) error { return c.second }},
				step{"status", does(func(ctx context.Context) { failure = chain.Failure(ctx) })},
			},
		})
		_, err := reconciler.Reconcile(t.Context(), "x")
		got := strings.Join(calls, " ")
		if got != c.calls || !errors.Is(failure, c.failure) || !errors.Is(err, c.failure) {
			t.Errorf("%s: called %q, status saw %v, and the result is %v", c.why, got, failure, err)
		}
	}
}
