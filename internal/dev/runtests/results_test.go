package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The events come from the real `go test`, so a change in their format shows here.
func TestPrintResults(t *testing.T) {
	cases := []struct{ name, body, want string }{
		{"a pass prints one line", `t.Log("noise"); println("noise")`, `^ok  \tsample\t\S+\n\nSkipped tests: 0\n$`},
		{
			"a skipped subtest is listed with its reason", `t.Run("sub", func(t *testing.T) { t.Skip("no tool") })`,
			`^ok  \tsample\t\S+\n\nSkipped tests: 1\n  sample TestIt/sub\n +\S+ no tool\n$`,
		},
		{
			"a failure keeps its log, and not that of a pass",
			`t.Run("good", func(t *testing.T) { t.Log("noise") }); t.Error("wrong")`,
			`^ +\S+ wrong\n--- FAIL: TestIt .*\nFAIL\nFAIL\tsample\t\S+\n\nSkipped tests: 0\n$`,
		},
		{"a crash keeps its stack", `go panic("boom"); select {}`, `(?s)panic: boom.*goroutine.*FAIL\tsample`},
		{"a build error is shown", `missing()`, `(?s)undefined: missing.*FAIL\tsample \[build failed\]`},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			cmd := exec.Command("go", "test", "-json", "-vet=off", "./...")
			cmd.Dir = t.TempDir()
			for name, text := range map[string]string{
				"go.mod":     "module sample\n",
				"it_test.go": "package sample\nimport \"testing\"\nfunc TestIt(t *testing.T) {" + c.body + "}\n",
			} {
				if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			events, testErr := cmd.Output()
			var got strings.Builder
			err := printResults(&got, bytes.NewReader(events))
			if err != nil || !regexp.MustCompile(c.want).MatchString(got.String()) {
				t.Errorf("got %q (%v; go test: %v), want a match of %s", &got, err, testErr, c.want)
			}
		})
	}
}
