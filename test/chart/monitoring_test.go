package chart

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

type rule struct {
	Record string `json:"record,omitempty"`
	Alert  string `json:"alert,omitempty"`
	Expr   string `json:"expr"`
}

type ruleGroup struct {
	Name  string `json:"name"`
	Rules []rule `json:"rules"`
}

type ruleFile struct {
	Groups []ruleGroup `json:"groups"`
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	clustertest.Must(t, err)
	return string(text)
}

func promtool(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.Command(clustertest.Tool(t, "promtool"), args...).CombinedOutput(); err != nil {
		t.Errorf("promtool: %v\n%s", err, output)
	}
}

func TestTheAlertsPassTheirRuleTests(t *testing.T) {
	promtool(t, "test", "rules", "testdata/alerts_test.yaml")
}

func TestEachAlertHasARuleTestAndAdvice(t *testing.T) {
	tests, manual := read(t, "testdata/alerts_test.yaml"), read(t, "../../docs/reference/monitoring.md")
	shipped := only[struct {
		Spec ruleFile `json:"spec"`
	}](t, render(t, "alerts: {enabled: true}"), "PrometheusRule")
	for _, alert := range shipped.Spec.Groups[0].Rules {
		if !regexp.MustCompile(`alertname: ` + alert.Alert + `\n\s+exp_alerts:\n`).MatchString(tests) {
			t.Errorf("no test makes %s fire", alert.Alert)
		}
		if !strings.Contains(manual, "**"+alert.Alert+"**") {
			t.Errorf("docs/reference/monitoring.md has no paragraph on %s", alert.Alert)
		}
	}
}

func TestTheDashboardsQueriesParse(t *testing.T) {
	var dashboard struct{ Panels []struct{ Targets []rule } }
	for _, configMap := range all[corev1.ConfigMap](t, render(t, "dashboard: {enabled: true}"), "ConfigMap") {
		if configMap.Labels["grafana_dashboard"] == "1" {
			text := strings.ReplaceAll(configMap.Data["release-operator.json"], "$__rate_interval", "5m")
			clustertest.Must(t, json.Unmarshal([]byte(text), &dashboard))
		}
	}
	queries := ruleGroup{Name: "dashboard"}
	for _, panel := range dashboard.Panels {
		queries.Rules = append(queries.Rules, rule{Record: "panel", Expr: panel.Targets[0].Expr})
	}
	if len(queries.Rules) == 0 {
		t.Fatal("the chart has no dashboard")
	}
	text, err := json.Marshal(ruleFile{[]ruleGroup{queries}})
	clustertest.Must(t, err)
	path := filepath.Join(t.TempDir(), "rules.json")
	clustertest.Must(t, os.WriteFile(path, text, 0o600))
	promtool(t, "check", "rules", "--lint=none", path)
}
