package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

const maxEventSize = 1 << 24

// event is one line of `go test -json`. Test is empty for an event of the whole package.
type event struct{ Action, Package, Test, Output string }

// printResults turns the events of `go test -json` into the usual output of `go test`, and then lists the skips.
func printResults(out io.Writer, events io.Reader) error {
	// pending holds each package's output until the package ends. A test's part is dropped when it passes or skips,
	// so what is left belongs to tests that failed, or that a panic or timeout cut short.
	pending := map[string][]event{}
	var skips []string
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, maxEventSize)
	for lines.Scan() {
		var e event
		err := json.Unmarshal(lines.Bytes(), &e)
		switch {
		case err != nil:
			fmt.Fprintln(out, lines.Text())
		case e.Action == "build-output":
			fmt.Fprint(out, e.Output)
		case e.Action == "output" && !strings.HasPrefix(e.Output, "=== "):
			pending[e.Package] = append(pending[e.Package], e)
		case e.Test == "" && slices.Contains([]string{"pass", "skip", "fail"}, e.Action):
			printPackage(out, pending[e.Package], e.Action == "fail")
		case e.Action == "skip":
			skips = append(skips, fmt.Sprintf("  %s %s\n%s", e.Package, e.Test, logOf(e.Test, pending[e.Package])))
			fallthrough
		case e.Action == "pass":
			pending[e.Package] = slices.DeleteFunc(pending[e.Package], func(p event) bool { return p.Test == e.Test })
		}
	}
	slices.Sort(skips)
	fmt.Fprintf(out, "\nSkipped tests: %d\n%s", len(skips), strings.Join(skips, ""))
	return lines.Err()
}

// printPackage prints the output of a package that failed. Of any other it prints only the last line, "ok" or "?".
func printPackage(out io.Writer, output []event, failed bool) {
	for i, e := range output {
		if failed || i == len(output)-1 {
			fmt.Fprint(out, e.Output)
		}
	}
}

// logOf returns what a skipped test logged, which ends with its reason.
func logOf(test string, output []event) (log string) {
	for _, e := range output {
		if e.Test == test && !strings.Contains(e.Output, "--- SKIP: ") {
			log += e.Output
		}
	}
	return log
}
