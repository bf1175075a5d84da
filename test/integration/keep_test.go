package integration

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// broken is a chart version that the stand-in for app-operator fails to install.
const broken = "2.0.0-fails"

// keeps checks the components in a release's status.kept, each written as object:reason.
func (w *world) keeps(release string, want ...string) check {
	return w.statusOf(release, func(status v1alpha1.ReleaseStatus) bool {
		return slices.EqualFunc(status.Kept, want, func(kept v1alpha1.KeptComponent, want string) bool {
			return kept.Object+":"+kept.Reason == want
		})
	})
}

// setComponent makes it the release's only component.
func (w *world) setComponent(release, name, version, reference string) {
	w.t.Helper()
	const patch = `{"spec":{"components":[{"name":%q,"version":%q,"reference":%q,"releaseOperatorDeploy":true}]}}`
	w.patch(releaseKind, release, fmt.Sprintf(patch, name, version, reference))
}

func TestAnOldVersionStaysUntilItsSuccessorIsReady(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(active("v1.0.0", "api@1.0.0"))
	o := w.startOperator()
	w.eventually(w.ready("v1.0.0"))
	kept := w.sameApps()

	// The operator sees neither the cluster's arrival nor the edit as it happens.
	o.stop()
	w.create(w.cluster("prod", "1.0.0"))
	w.setComponent("v1.0.0", "api", "2.0.0", broken)
	w.startOperator()
	w.eventually(w.notReady("v1.0.0", v1alpha1.ReasonComponentFailed), w.keeps("v1.0.0", "api-1.0.0:AwaitingSuccessor"),
		w.event("api-1.0.0", corev1.EventTypeWarning, v1alpha1.EventKept, "v1.0.0", "api-2.0.0"))
	w.consistently(kept)

	w.setComponent("v1.0.0", "api", "2.0.0", "2.0.0")
	w.eventually(w.ready("v1.0.0"), w.keeps("v1.0.0"), w.apps("api-2.0.0"))
}

func TestAClusterHoldsTheReleaseThatItLeft(t *testing.T) {
	for _, c := range []struct {
		name, label, cause string
		resolve            func(*world)
	}{
		{"for a failed release", `"2.0.0"`, "not ready", func(w *world) { w.setComponent("v2.0.0", "db", "2.0.0", "2.0.0") }},
		{"for a mistyped one", `"2.O.0"`, "does not exist", func(w *world) { w.delete(clusterKind, "prod") }},
		{"for none", "null", "no release label", func(w *world) {
			w.annotate(clusterKind, "prod", v1alpha1.AnnotationDetached, "true")
		}},
		{"until an approval", `"2.O.0"`, "does not exist", func(w *world) {
			w.annotate(appKind, "api-1.0.0", v1alpha1.AnnotationCollect, v1alpha1.CollectApproved)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t).withStandIns()
			w.create(deprecated("v1.0.0", "api@1.0.0"), active("v2.0.0", "db@2.0.0="+broken), w.cluster("prod", "1.0.0"))
			o := w.startOperator()
			w.eventually(w.ready("v1.0.0"), w.heldBy("v1.0.0", "prod:ReleaseLabel"), w.apps("api-1.0.0", "db-2.0.0"))
			kept := w.sameApps()

			w.patch(clusterKind, "prod", `{"metadata":{"labels":{"`+standin.ReleaseLabel+`":`+c.label+`}}}`)
			w.eventually(w.heldBy("v1.0.0", "prod:TargetNotReady"), w.keeps("v1.0.0", "api-1.0.0:TargetNotReady"),
				w.condition("v1.0.0", v1alpha1.ConditionInUse, metav1.ConditionTrue, v1alpha1.ReasonHeld, c.cause))
			o.stop()
			w.startOperator()
			w.consistently(kept)

			c.resolve(w)
			w.eventually(w.apps("db-2.0.0"))
			w.consistently(w.apps("db-2.0.0"))
		})
	}
}

func TestAnOperatorLabelHoldsAVersionThatNoReleaseLists(t *testing.T) {
	const label = `{"metadata":{"labels":{"aws-operator.giantswarm.io/version":%q}}}`
	w := newWorld(t).withStandIns()
	w.create(active("v1.0.0", "aws-operator@1.0.0"), w.cluster("prod", "1.0.0"))
	w.patch(clusterKind, "prod", fmt.Sprintf(label, "1.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"))
	kept := w.sameApps()

	w.setComponent("v1.0.0", "aws-operator", "2.0.0", "2.0.0")
	w.eventually(w.ready("v1.0.0"), w.keeps("v1.0.0", "aws-operator-1.0.0:OperatorInUse"))
	w.consistently(kept)

	w.patch(clusterKind, "prod", fmt.Sprintf(label, "2.0.0"))
	w.eventually(w.apps("aws-operator-2.0.0"))
}

func TestADeleteThatIsHeldUpIsDecidedAnew(t *testing.T) {
	for name, holdUp := range map[string]func(http.ResponseWriter, *http.Request){
		"shed with 429": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"waiting in a queue": func(_ http.ResponseWriter, r *http.Request) { drain(r) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).withStandIns()
			p := w.startProxy()
			w.create(active("v1.0.0", "api@1.0.0"))
			w.startOperator(p.flag)
			w.eventually(w.ready("v1.0.0"))
			kept := w.sameApps()

			var tried atomic.Bool
			p.setIntercept(func(reply http.ResponseWriter, r *http.Request) bool {
				if r.Method == http.MethodDelete {
					tried.Store(true)
					holdUp(reply, r)
				}
				return r.Method == http.MethodDelete
			})
			w.deprecate("v1.0.0")
			w.eventually(func() error { return errorUnless(tried.Load(), "no delete was tried") })
			w.create(w.cluster("prod", "1.0.0"))
			// The component's worker can only reset the clock once it has given the delete up.
			w.eventually(w.inUse("v1.0.0"), w.annotated("api-1.0.0", v1alpha1.AnnotationUnneededSince, false))
			p.setIntercept(nil)
			w.consistently(kept)
		})
	}
}
