package engine_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/internal/delivery"
	"github.com/release-operator/release-operator/internal/delivery/helm/engine"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

var errNeeded = errors.New("needed again")

// refuseAt returns a Recheck that refuses only that call, counted from 1.
func refuseAt(call int) delivery.Recheck {
	return func(context.Context) error {
		call--
		if call == 0 {
			return errNeeded
		}
		return nil
	}
}

func TestAnUninstallStopsAtAnyStepAndADeployRepairsIt(t *testing.T) {
	for i, left := range []struct{ history, configMaps, repaired string }{
		{"deployed", "a=red b=red", "superseded deployed"},
		{"uninstalling", "a=red b=red", "deployed"},
		{"uninstalling", "b=red", "deployed"},
		{"uninstalled", "", "superseded deployed"},
	} {
		t.Run(fmt.Sprint("step ", i+1), func(t *testing.T) {
			f := newFixture(t)
			clustertest.Must(t, f.deploy(a, b))
			removal := engine.Removal{Release: helmRelease, Component: helmRelease, Recheck: refuseAt(i + 1)}
			err := f.Uninstall(t.Context(), removal)
			expectError(t, err, errNeeded.Error())
			f.expect(left.history, left.configMaps)
			clustertest.Must(t, f.deploy(a, b))
			f.expect(left.repaired, "a=red b=red")
		})
	}
}

func TestAnOutdatedUpgradeDeletesNothing(t *testing.T) {
	f := newFixture(t)
	clustertest.Must(t, f.deploy(a, b))
	upgrade := f.deployment(helmRelease, "2.0.0", a)
	upgrade.Recheck = refuseAt(2) // The first is for the write to a.
	expectError(t, f.Deploy(t.Context(), upgrade), errNeeded.Error())
	f.expect("deployed failed", "a=red b=red")
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func TestADeleteIsNotResentAfter429(t *testing.T) {
	for resource, left := range map[string][2]string{
		"configmaps": {"uninstalling", "a=red"}, "secrets": {"uninstalled", ""},
	} {
		t.Run(resource, func(t *testing.T) {
			f := newFixture(t)
			var shed atomic.Bool
			config := rest.CopyConfig(f.env.Config())
			config.Wrap(func(next http.RoundTripper) http.RoundTripper {
				return roundTripper(func(request *http.Request) (*http.Response, error) {
					if request.Method != http.MethodDelete || !strings.Contains(request.URL.Path, "/"+resource+"/") ||
						shed.Swap(true) {
						return next.RoundTrip(request)
					}
					header := http.Header{"Retry-After": {"0"}}
					return &http.Response{StatusCode: http.StatusTooManyRequests, Header: header, Body: http.NoBody}, nil
				})
			})
			f.connect(config)
			clustertest.Must(t, f.deploy(a))
			expectError(t, f.uninstall(helmRelease), "too many requests")
			f.expect(left[0], left[1])
		})
	}
}
