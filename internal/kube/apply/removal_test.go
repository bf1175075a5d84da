package apply_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

// refuseOnce puts a proxy before the API server. It answers the first request with that method itself, with the code and
// Retry-After, and would let a second one through.
func (f *fixture) refuseOnce(method string, code int) {
	target, err := url.Parse(f.user.Config().Host)
	clustertest.Must(f.t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(f.user.Config())
	clustertest.Must(f.t, err)
	var refused atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != method || refused.Swap(true) {
			proxy.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(code)
	}))
	f.t.Cleanup(server.Close)
	f.applier.Client, err = kube.NewClient(&rest.Config{Host: server.URL})
	clustertest.Must(f.t, err)
}

func TestARemovalIsSentOnce(t *testing.T) {
	held := strings.Replace(job, "{name: web}", "{name: web, finalizers: [example.com/hold]}", 1)
	remove := func(f *fixture) error { return f.applier.Delete(f.t.Context(), f.live()) }
	suspend := func(f *fixture) error {
		_, err := f.applier.Overwrite(f.t.Context(), f.live(), "/spec/suspend", []byte("true"))
		return err
	}
	change := func(from, to string) func(*fixture) error {
		return func(f *fixture) error {
			f.want(held, from, to)
			_, err := f.applier.Apply(f.t.Context(), f.desired, f.live())
			return err
		}
	}
	for name, c := range map[string]struct {
		method string
		code   int
		act    func(*fixture) error
	}{
		"a delete that is shed":           {"DELETE", 429, remove},
		"a delete that fails":             {"DELETE", 503, remove},
		"an overwrite":                    {"PATCH", 429, suspend},
		"an apply that drops a finalizer": {"PATCH", 429, change("example.com/hold", "")},
		"a recreation that is shed":       {"DELETE", 429, change("job:1", "job:2")},
		"a recreation that conflicts":     {"DELETE", 409, change("job:1", "job:2")},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, held)
			before := f.apply(apply.Created).Object
			f.refuseOnce(c.method, c.code)
			err := c.act(f)
			if refusal, ok := errors.AsType[*apierrors.StatusError](err); !ok || int(refusal.Status().Code) != c.code {
				t.Errorf("got %v", err)
			}
			f.expect(before.ResourceVersion, "metadata", "resourceVersion")
		})
	}
}

func TestAWriteThatRemovesNothingIsResent(t *testing.T) {
	f := newFixture(t, configMap)
	f.refuseOnce("PATCH", http.StatusTooManyRequests)
	f.apply(apply.Created)
}

func TestTheOldObjectStaysUnlessTheNewOneIsAdmitted(t *testing.T) {
	const (
		policy = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: NAME},
  spec: {validations: [{expression: "request.namespace != 'NAME'", message: no new jobs}], matchConstraints: {
    resourceRules: [{apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}]}}}`
		policyBinding = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding,
  metadata: {name: NAME}, spec: {policyName: NAME, validationActions: [Deny]}}`
		quota = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: NAME}, spec: {hard: {count/jobs.batch: 1}},
  status: {hard: {count/jobs.batch: 1}, used: {count/jobs.batch: 1}}}`
	)
	for cause, obstacles := range map[string][]string{"no new jobs": {policy, policyBinding}, "exceeded quota": {quota}} {
		t.Run(cause, func(t *testing.T) {
			f := newFixture(t, job)
			before := f.apply(apply.Created).Object
			for _, manifest := range obstacles {
				f.createWithStatus(strings.ReplaceAll(manifest, "NAME", f.namespace))
			}
			clustertest.Eventually(t, func() error {
				other := f.parse(strings.Replace(job, "web", "other", 1))
				err := f.Client.Create(t.Context(), other, client.DryRunAll)
				if !strings.Contains(fmt.Sprint(err), cause) {
					return errors.Join(errors.New("not yet in force"), err)
				}
				return nil
			})

			f.want(job, "job:1", "job:2")
			_, err := f.applier.Apply(t.Context(), f.desired, before)
			if !errors.Is(err, apply.ErrImmutable) || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v", err)
			}
			if live := f.live(); live == nil || live.UID != before.UID {
				t.Error("the old one is gone")
			}
		})
	}
}

func (f *fixture) createWithStatus(manifest string) {
	created := f.parse(manifest)
	status := created.Object["status"]
	clustertest.Must(f.t, f.Client.Create(f.t.Context(), created))
	if status != nil {
		created.Object["status"] = status
		clustertest.Must(f.t, f.Client.Status().Update(f.t.Context(), created))
	}
}
