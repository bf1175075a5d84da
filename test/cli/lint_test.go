package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/release-operator/release-operator/internal/cli/lint"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

const (
	lintSchema = `{"type": "object", "additionalProperties": false, "required": ["token"],
		"properties": {"token": {"type": "string"}, "replicas": {"type": "integer"}}}`
	lintFixedClass = "{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}}"
	lintFixedMap   = "{apiVersion: v1, kind: ConfigMap, metadata: {name: fixed}}"
	lintCRD        = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.example.com}}"
	lintValuesFrom = "valuesFrom: [{kind: Secret, name: web}]"
)

func lintRender(t *testing.T, url, releases string, flags ...string) answer {
	return run(t, releases, append([]string{
		"release-operator", "lint", "-", "--render", "--catalogs=control-plane-catalog=" + url,
	}, flags...)...)
}

func TestLintRender(t *testing.T) {
	one := func(component string) string { return release("v1.0.0", "active", component) }
	two := func(first, second string) string {
		return one("web@1.0.0 "+first) + release("v2.0.0", "active", "web@1.1.0 "+second)
	}
	// The first release has its components on line 8, and the second on line 17.
	for name, test := range map[string]struct{ template, schema, releases, flags, want, says string }{
		"an unknown catalog": {releases: one("web@1.0.0 catalog: other"), want: "8 error catalog", says: `"other"`},
		"a missing chart":    {releases: one("db@1.0.0"), want: "8 error chart", says: "not found"},
		"a missing version":  {releases: one("web@1.0.0 \n    reference: 3.0.0"), want: "9 error chart", says: "3.0.0"},
		"a deprecated release may be unused": {
			releases: release("v1.0.0", "deprecated", "db@1.0.0"), want: "8 warning chart",
		},
		"what is not deployed has no chart": {releases: one("kubernetes@1.31.0")},
		"a refused value is found on its own line": {
			schema: lintSchema, releases: one("web@1.0.0 values: {token: a,\n    replicas: many}"),
			want: "9 error values", says: "/replicas",
		},
		"a missing value": {schema: lintSchema, releases: one("web@1.0.0"), want: "8 error values", says: "token"},
		"valuesFrom may have the missing value": {
			schema: lintSchema, releases: one("web@1.0.0 " + lintValuesFrom), want: "8 warning values", says: "valuesFrom",
		},
		"valuesFrom cannot mend a wrong value": {
			schema: lintSchema, releases: one("web@1.0.0 values: {replicas: many}, " + lintValuesFrom), want: "8 error values",
		},
		"valuesFrom cannot mend an unknown key": {
			schema: lintSchema, releases: one("web@1.0.0 values: {replica: {a: 1}}, " + lintValuesFrom), want: "8 error values",
		},
		"valuesFrom may meet another alternative": {
			schema:   `{"anyOf": [{"required": ["token"]}, {"properties": {"open": {"const": true}}}]}`,
			releases: one("web@1.0.0 values: {open: false}, " + lintValuesFrom), want: "8 warning values",
		},
		"a template fails, given the real name and namespace": {
			template: `{{ fail (print .Release.Namespace "/" .Release.Name) }}`, releases: one("web@1.0.0"),
			want: "8 error template", says: "giantswarm/web-1-0-0", flags: "--service.delivery.backend=helm",
		},
		"under app, the name keeps its dots": {
			template: `{{ fail .Release.Name }}`, releases: one("web@1.0.0"), want: "8 error template", says: "web-1.0.0",
		},
		"a template allocates without end": {
			template: `{{ $s := "x" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}`, releases: one("web@1.0.0"),
			flags: "--service.delivery.rendermemory=100Mi", want: "8 error template", says: "more than 100Mi of memory",
		},
		"a singleton has its own name and namespace": {
			template: `{{ fail (print .Release.Namespace "/" .Release.Name) }}`,
			releases: one("edge@1.0.0 chart: web, singleton: true, namespace: front, releaseName: door"),
			want:     "8 error template", says: "front/door",
		},
		"a template makes no YAML": {template: "a: b: c", releases: one("web@1.0.0"), want: "8 error template"},
		"valuesFrom may have a required value": {
			template: `# {{ required "no token" .Values.token }}`, releases: one("web@1.0.0 " + lintValuesFrom),
			want: "8 warning template",
		},
		"valuesFrom cannot mend a template's syntax": {
			template: "{{ if }}", releases: one("web@1.0.0 " + lintValuesFrom), want: "8 error template",
		},
		"the cluster may have what is looked up": {
			template: `# {{ (lookup "v1" "Secret" "a" "b").data.token }}`, releases: one("web@1.0.0"),
			want: "8 warning template", says: "looks up",
		},
		"the cluster may have an API": {
			template: `{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}{{ fail "no API" }}{{ end }}`,
			releases: one("web@1.0.0"), want: "8 warning template", says: "APIs",
		},
		"the cluster may be older": {
			template: `{{ if semverCompare ">=1.20" .Capabilities.KubeVersion.GitVersion }}{{ fail "too new" }}{{ end }}`,
			releases: one("web@1.0.0"), want: "8 warning template", says: "too new",
		},
		"two versions share an object": {
			template: lintFixedMap, releases: two("", ""), want: "17 error object",
			says: "both render ConfigMap fixed; set singleton: true",
		},
		"a singleton shares nothing":    {template: lintFixedMap, releases: two("singleton: true", "singleton: true")},
		"namespaces keep objects apart": {template: lintFixedMap, releases: two("namespace: a", "namespace: b")},
		"a singleton shares an object with a side-by-side version": {
			template: lintFixedMap, releases: two("", "singleton: true"), want: "17 warning singleton, 17 error object",
		},
		"namespaces do not keep cluster-scoped objects apart": {
			template: lintFixedClass, releases: two("namespace: a", "namespace: b"), want: "17 error object",
		},
		"valuesFrom may rename an object": {
			template: lintFixedClass, releases: two("", lintValuesFrom), want: "17 warning object",
		},
		"the cluster may lack the API of a shared object": {
			template: `{{ if .Capabilities.APIVersions.Has "policy/v1beta1" }}` + lintFixedMap + "{{ end }}",
			releases: two("", ""), want: "17 warning object",
		},
		"a custom object may be cluster-scoped": {
			template: "{apiVersion: example.com/v1, kind: Policy, metadata: {name: a}}",
			releases: two("namespace: a", "namespace: b"), want: "17 warning object", says: "cluster-scoped",
		},
		"two components share an object": {
			template: lintFixedMap, releases: release("v1.0.0", "active", "web@1.0.0", "edge@1.0.0 chart: web"),
			want: "8 error object", says: "edge 1.0.0 and web 1.0.0",
		},
		"under app, two versions cannot share a CRD": {
			template: lintCRD, releases: two("namespace: a", "namespace: b"), want: "17 error object",
			says: "both render CustomResourceDefinition a.example.com; set singleton: true",
		},
		"CRDs, Namespaces, hooks and objects named after the release can run twice": {
			flags: "--service.delivery.backend=flux",
			template: lintCRD + `
---
{apiVersion: v1, kind: Namespace, metadata: {name: a}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: a, annotations: {helm.sh/hook: pre-install}}}
---
{apiVersion: v1, kind: Service, metadata: {name: {{ .Release.Name }} }}`,
			releases: two("", ""),
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := charttest.Files{"templates/all.yaml": test.template, "templates/NOTES.txt": "not: an: object"}
			if test.schema != "" {
				files["values.schema.json"] = test.schema
			}
			url := charttest.Serve(t,
				charttest.NewCatalog(t, charttest.Of("web", "1.0.0", files), charttest.Of("web", "1.1.0", files)))
			answer := lintRender(t, url, test.releases, strings.Fields("-o json "+test.flags)...)
			var got, messages []string
			for _, finding := range decode[lint.Result](answer).Findings {
				got = append(got, fmt.Sprintf("%d %s %s", finding.Line, finding.Severity, finding.Rule))
				messages = append(messages, finding.Message)
			}
			if strings.Join(got, ", ") != test.want || !strings.Contains(strings.Join(messages, "\n"), test.says) {
				t.Errorf("got %q, want %q with %q", got, test.want, test.says)
			}
			answer.is(strings.Count(test.want, "error"))
		})
	}
}

func TestLintFetchesEachChartOnce(t *testing.T) {
	catalog := charttest.NewCatalog(t, charttest.Created(t, "web", "1.0.0"))
	releases := release("v1.0.0", "active", "web@1.0.0", "other@1.0.0 chart: web, values: {replicaCount: 2}") +
		release("v2.0.0", "active", "web@1.0.0")
	lintRender(t, charttest.Serve(t, catalog), releases).is(0, "0 errors, 0 warnings")
	if got := catalog.Requests(); !slices.Equal(got, []string{"/index.yaml", "/web-1.0.0.tgz"}) {
		t.Errorf("requests: %q", got)
	}
}

func TestLintPrivateCatalog(t *testing.T) {
	url := charttest.Serve(t,
		charttest.BasicAuth("robot", "s3cret", charttest.NewCatalog(t, charttest.Created(t, "web", "1.0.0"))))
	folder := t.TempDir()
	for key, value := range map[string]string{"username": "robot", "password": "s3cret\n"} {
		clustertest.Must(t, os.WriteFile(filepath.Join(folder, "control-plane-catalog."+key), []byte(value), 0o600))
	}
	present, missing := release("v1.0.0", "active", "web@1.0.0"), release("v1.0.0", "active", "web@2.0.0")
	for _, address := range []string{url, charttest.Registry(url)} {
		lintRender(t, address, present).is(2, "0 errors", "Could not tell: catalog control-plane-catalog")
		lintRender(t, address, present, "--credentials", folder).is(0, "0 errors, 0 warnings")
		lintRender(t, address, missing, "--credentials", folder).is(1, "not found").lacks("s3cret")
	}
}

func TestLintFolderCatalog(t *testing.T) {
	folder := t.TempDir()
	charttest.Save(t, folder, charttest.Created(t, "web", "1.0.0"))
	t.Chdir(folder)
	present := release("v1.0.0", "active", "web@1.0.0")
	lintRender(t, ".", present).is(0, "0 errors, 0 warnings")
	lintRender(t, ".", release("v1.0.0", "active", "web@2.0.0")).is(1, "not found")
	lintRender(t, filepath.Join(folder, "gone"), present).is(2, "Could not tell")
	run(t, present, "release-operator", "lint", "-", "--render").is(2, "--render needs --catalogs")
	run(t, present, "release-operator", "lint", "-", "--catalogs=a=.").is(2, "need --render")
	run(t, present, "release-operator", "lint", "-", "--service.delivery.rendermemory=100m").is(2, "is not a size such as 20Mi")
}
