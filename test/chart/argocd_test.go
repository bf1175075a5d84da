package chart

import (
	"encoding/json"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	luajson "layeh.com/gopher-json"
	"sigs.k8s.io/yaml"

	api "github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

// argoHealth runs the shipped check for the object's kind, and returns its status and message. As in Argo CD, the script
// has no string or math library.
func argoHealth(t *testing.T, object runtime.Object) string {
	var settings corev1.ConfigMap
	clustertest.Must(t, yaml.UnmarshalStrict([]byte(read(t, chartDir+"/files/argocd-health.yaml")), &settings))
	kind := object.GetObjectKind().GroupVersionKind()

	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	for _, open := range []lua.LGFunction{lua.OpenPackage, lua.OpenBase, lua.OpenTable} {
		clustertest.Must(t, state.CallByParam(lua.P{Fn: state.NewFunction(open), Protect: true}))
	}
	text, err := json.Marshal(object)
	clustertest.Must(t, err)
	value, err := luajson.Decode(state, text)
	clustertest.Must(t, err)
	state.SetGlobal("obj", value)
	clustertest.Must(t, state.DoString(settings.Data["resource.customizations.health."+kind.Group+"_"+kind.Kind]))
	result := state.Get(-1)
	return state.GetField(result, "status").String() + ", " + state.GetField(result, "message").String()
}

func typeOf(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: api.GroupVersion.String(), Kind: kind}
}

var firstGeneration = metav1.ObjectMeta{Name: "any", Generation: 1}

func is(kind string, status metav1.ConditionStatus, reason string) metav1.Condition {
	return metav1.Condition{Type: kind, Status: status, Reason: reason, Message: "because"}
}

func releaseWith(reason string, conditions ...metav1.Condition) *api.Release {
	status := api.ReleaseStatus{ObservedGeneration: 1, Reason: reason, Conditions: conditions}
	return &api.Release{TypeMeta: typeOf("Release"), ObjectMeta: firstGeneration, Status: status}
}

func readyRelease(others ...metav1.Condition) *api.Release {
	return releaseWith(api.ReasonComponentsReady, append(others, is(api.ConditionReady, "True", api.ReasonComponentsReady))...)
}

func unreadyRelease(ready metav1.ConditionStatus, marker, reason string) *api.Release {
	return releaseWith(reason, is(api.ConditionReady, ready, reason), is(marker, "True", reason))
}

func batchWith(marker, reason string) *api.ReleaseBatch {
	return &api.ReleaseBatch{TypeMeta: typeOf("ReleaseBatch"), ObjectMeta: firstGeneration, Status: api.ReleaseBatchStatus{
		ObservedGeneration: 1, Reason: reason, Message: "because", Conditions: []metav1.Condition{is(marker, "True", reason)},
	}}
}

func rolloutWith(marker, reason string) *api.ReleaseRollout {
	return &api.ReleaseRollout{TypeMeta: typeOf("ReleaseRollout"), ObjectMeta: firstGeneration, Status: api.ReleaseRolloutStatus{
		ObservedGeneration: 1, Reason: reason, Message: "because", Conditions: []metav1.Condition{is(marker, "True", reason)},
	}}
}

func TestArgoCDsHealthFollowsTheStatus(t *testing.T) {
	for _, c := range []struct {
		object         runtime.Object
		health, reason string
	}{
		{readyRelease(is(api.ConditionHealthy, "True", api.ReasonWorkloadsReady)), "Healthy", "ComponentsReady"},
		{readyRelease(is(api.ConditionSupported, "False", api.ReasonEndOfLife)), "Healthy", "ComponentsReady"},
		{readyRelease(is(api.ConditionHealthy, "Unknown", api.ReasonNotDeployed)), "Healthy", "ComponentsReady"},
		{readyRelease(is(api.ConditionHealthy, "False", api.ReasonWorkloadProgressing)), "Progressing", "WorkloadProgressing"},
		{readyRelease(is(api.ConditionHealthy, "False", api.ReasonWorkloadFailed)), "Degraded", "WorkloadFailed"},
		{readyRelease(is(api.ConditionHealthy, "Unknown", api.ReasonWorkloadsUnreadable)), "Unknown", "WorkloadsUnreadable"},
		{readyRelease(is(api.ConditionWriteRefused, "True", api.ReasonRequestRefused)), "Degraded", "RequestRefused"},
		{unreadyRelease("False", api.ConditionReconciling, api.ReasonGatePending), "Progressing", "GatePending"},
		{unreadyRelease("False", api.ConditionStalled, api.ReasonReferenceConflict), "Degraded", "ReferenceConflict"},
		{unreadyRelease("Unknown", api.ConditionReconciling, api.ReasonComponentsUnreadable), "Unknown", "ComponentsUnreadable"},
		{releaseWith(api.ReasonDormant, is(api.ConditionInUse, "False", api.ReasonNoHolders)), "Healthy", "Dormant"},
		{releaseWith(api.ReasonDormant, is(api.ConditionInUse, "Unknown", api.ReasonSourceUnreadable)), "Unknown", "SourceUnreadable"},
		{releaseWith(api.ReasonComponentFailed), "Unknown", "ComponentFailed"},

		{batchWith(api.ConditionReconciling, api.ReasonRunsInProgress), "Progressing", "RunsInProgress"},
		{batchWith(api.ConditionReconciling, api.ReasonSuspended), "Suspended", "Suspended"},
		{batchWith(api.ConditionComplete, api.ReasonRunsSucceeded), "Healthy", "RunsSucceeded"},
		{batchWith(api.ConditionStalled, api.ReasonRunsFailed), "Degraded", "RunsFailed"},

		{rolloutWith(api.ConditionReconciling, api.ReasonSoaking), "Progressing", "Soaking"},
		{rolloutWith(api.ConditionReconciling, api.ReasonPaused), "Suspended", "Paused"},
		{rolloutWith(api.ConditionReconciling, api.ReasonAwaitingApproval), "Suspended", "AwaitingApproval"},
		{rolloutWith(api.ConditionComplete, api.ReasonClustersDone), "Healthy", "ClustersDone"},
		{rolloutWith(api.ConditionStalled, api.ReasonTooManyFailures), "Degraded", "TooManyFailures"},
	} {
		if got, want := argoHealth(t, c.object), c.health+", "+c.reason+": "; !strings.HasPrefix(got, want) {
			t.Errorf("%T: got %q, want it to start with %q", c.object, got, want)
		}
	}
}

func TestArgoCDDoesNotTrustAnOldStatus(t *testing.T) {
	edited := readyRelease()
	edited.Generation++
	unseen := &metav1.PartialObjectMetadata{TypeMeta: typeOf("ReleaseRollout"), ObjectMeta: firstGeneration}
	underV4sCRD := &api.Release{TypeMeta: typeOf("Release"), ObjectMeta: firstGeneration, Status: api.ReleaseStatus{Ready: true}}
	for _, object := range []runtime.Object{edited, unseen, underV4sCRD} {
		if got := argoHealth(t, object); !strings.HasPrefix(got, "Progressing, Waiting for release-operator") {
			t.Errorf("%+v: got %q", object, got)
		}
	}
	for _, annotation := range []string{api.AnnotationOperatorPaused, api.AnnotationPaused, api.AnnotationClusterAPIPaused} {
		for value, want := range map[string]string{"true": "Suspended", "false": "Healthy"} {
			paused := readyRelease()
			paused.Annotations = map[string]string{annotation: value}
			if got := argoHealth(t, paused); !strings.HasPrefix(got, want) {
				t.Errorf("%s=%s: got %q, want %s", annotation, value, got, want)
			}
		}
	}
}
