package drivers

import (
	"fmt"
	"testing"

	"sigs.k8s.io/yaml"
)

func parse[T any](t *testing.T, format string, args ...any) *T {
	t.Helper()
	parsed := new(T)
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestAnAppHasFailedOnlyIfItsStatusIsAboutTheNewRelease(t *testing.T) {
	const before, written, after = "2030-01-01T00:00:00Z", "2030-01-01T00:01:00Z", "2030-01-01T00:02:00Z"
	for _, c := range []struct {
		chart, status, version, reported string
		want                             bool
	}{
		{"cluster-aws", "failed", "2.0.0", after, true},
		{"cluster-aws", "failed", "2.0.0", before, false},
		{"cluster-aws", "failed", "1.0.0", after, false},
		{"cluster-aws", "values-schema-violation", "1.0.0", after, true},
		{"cluster-aws", "values-schema-violation", "2.0.0", before, false},
		{"cluster-aws", "chart-pull-failed", "2.0.0", after, false},
		{"cluster-aws", "deployed", "2.0.0", after, false},
		{"release-aws", "failed", "v2.0.0", written, true},
		{"release-aws", "failed", "1.0.0", after, false},
		{"release-aws", "invalid-manifest", "1.0.0", before, false},
		{"release-aws", "pending-upgrade", "2.0.0", after, false},
	} {
		app := parse[clusterApp](t, `
metadata:
  managedFields:
  - {manager: writer, time: %q, fieldsV1: {"f:spec": {"f:version": {}}}}
  - {manager: app-operator, time: %q, fieldsV1: {"f:status": {"f:release": {"f:status": {}}}}}
spec: {name: %s, version: 2.0.0}
status: {version: %s, release: {status: %s}}`, written, c.reported, c.chart, c.version, c.status)
		var config *userConfig
		if !app.hasReleaseChart() {
			config = parse[userConfig](t, `
metadata: {managedFields: [{manager: writer, time: %q, fieldsV1: {"f:data": {"f:values": {}}}}]}
data: {values: "global: {release: {version: 34.0.0}}"}`, written)
		}
		if got := app.targetOf(config, "34.0.0"); (got.Failure != "") != c.want || got.Manager != "writer" {
			t.Errorf("%+v: got %+v", c, got.Target)
		}
	}
}

func TestALeadingVIsKept(t *testing.T) {
	config := parse[userConfig](t, `data: {values: "global: {release: {version: v1.0.0}}"}`)
	got := config.target("2.0.0")
	if got.Version != "1.0.0" || got.patch.Data[valuesKey] != "global: {release: {version: v2.0.0}}" {
		t.Errorf("got %+v", got)
	}
}
