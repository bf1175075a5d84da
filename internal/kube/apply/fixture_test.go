package apply_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/kube"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

const widgetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              size: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf, message: size is immutable}]}
`

const (
	deployment = `{apiVersion: apps/v1, kind: Deployment,
  metadata: {name: web, labels: {tier: front}, creationTimestamp: null}, spec: {
  replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}, annotations: {}}, spec: {
    hostNetwork: false, nodeSelector: {disk: ssd}, volumes: [], securityContext: null,
    containers: [{name: web, image: "web:1", args: [serve], ports: [{containerPort: 80}],
      env: [{name: MODE, value: fast}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}],
      resources: {limits: {cpu: 0.5, memory: 1024Mi}}}]}}}}`
	service = `{apiVersion: v1, kind: Service, metadata: {name: web},
  spec: {selector: {app: web}, ports: [{port: 80}]}}`
	configMap = `{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {a: "1", b: "2"}}`
	secret    = `{apiVersion: v1, kind: Secret, metadata: {name: web}, type: Opaque, stringData: {password: one}}`
	widget    = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: web},
  spec: {size: 1, open: {nested: {colour: red}}}}`
	job = `{apiVersion: batch/v1, kind: Job, metadata: {name: web},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: "job:1"}]}}}}`
	claim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: web},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
	binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: web},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: one}}`
	stateful = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web},
  spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}}}`
)

var shared = clustertest.Shared(clustertest.Options{CRDs: [][]byte{[]byte(widgetCRD)}})

func TestMain(m *testing.M) { shared.Main(m) }

type (
	object = apply.Object[map[string]any]
	result = apply.Result[map[string]any]
)

// fixture is one object, named web, in a namespace of its own.
type fixture struct {
	*clustertest.Env
	t         *testing.T
	namespace string
	user      localcluster.Identity
	applier   apply.Applier[map[string]any]
	desired   apply.Desired
}

func newFixture(t *testing.T, manifest string) *fixture {
	t.Parallel()
	f := &fixture{Env: shared.Get(t), t: t}
	f.namespace = f.Namespace(t)
	var err error
	f.user, err = f.User(f.namespace, localcluster.GroupAdmins)
	clustertest.Must(t, err)
	f.applier.Client, err = kube.NewClient(f.user.Config())
	clustertest.Must(t, err)
	f.applier.Resource, _ = meta.UnsafeGuessKindToResource(f.parse(manifest).GroupVersionKind())
	f.want(manifest)
	return f
}

func (f *fixture) parse(manifest string) *unstructured.Unstructured {
	f.t.Helper()
	parsed := &unstructured.Unstructured{}
	clustertest.Must(f.t, yaml.Unmarshal([]byte(manifest), &parsed.Object))
	parsed.SetNamespace(f.namespace)
	return parsed
}

// want sets the desired state: the manifest, with pairs of old and new text replaced.
func (f *fixture) want(manifest string, replacements ...string) {
	f.desired.Object = f.parse(strings.NewReplacer(replacements...).Replace(manifest))
}

// live reads the object from the API server, as after a restart.
func (f *fixture) live() *object {
	f.t.Helper()
	live, err := f.applier.Get(f.t.Context(), f.namespace, "web")
	clustertest.Must(f.t, err)
	return live
}

func (f *fixture) applyTo(live *object, want apply.Outcome) result {
	f.t.Helper()
	got, err := f.applier.Apply(f.t.Context(), f.desired, live)
	clustertest.Must(f.t, err)
	if got.Outcome != want {
		f.t.Fatalf("the outcome is %s, want %s", got.Outcome, want)
	}
	return got
}

func (f *fixture) apply(want apply.Outcome) result {
	f.t.Helper()
	return f.applyTo(f.live(), want)
}

// expectNoRequest checks that an apply makes no request at all.
func (f *fixture) expectNoRequest() {
	f.t.Helper()
	live := f.live()
	requests := f.RecordRequests(f.t, f.user)
	f.applyTo(live, apply.Unchanged)
	if made := requests(); len(made) > 0 {
		f.t.Fatalf("nothing differs, yet: %s", made)
	}
}

func (f *fixture) stub() *unstructured.Unstructured {
	return f.desired.Object.(*unstructured.Unstructured).DeepCopy()
}

// edit applies a merge patch, or a JSON patch if it is a list.
func (f *fixture) edit(patch string) {
	f.t.Helper()
	kind := types.MergePatchType
	if strings.HasPrefix(patch, "[") {
		kind = types.JSONPatchType
	}
	raw := client.RawPatch(kind, []byte(patch))
	clustertest.Must(f.t, f.Client.Patch(f.t.Context(), f.stub(), raw, client.FieldOwner("kubectl-edit")))
}

func (f *fixture) field(path ...string) string {
	value, _, _ := unstructured.NestedFieldNoCopy(f.live().Body, path...)
	return fmt.Sprint(value)
}

func (f *fixture) expect(want string, path ...string) {
	f.t.Helper()
	if got := f.field(path...); got != want {
		f.t.Fatalf("%s is %s, want %s", strings.Join(path, "."), got, want)
	}
}
