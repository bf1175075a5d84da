package yamlsize_test

import (
	"bytes"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/release-operator/release-operator/internal/yamlsize"
)

func TestDashesInNamesAreNotCounted(t *testing.T) {
	if got := yamlsize.Entries([]byte("- cert-manager: 1.0.0-rc-1\n")); got != 2 {
		t.Errorf("got %d, want one item and one key", got)
	}
}

func countNodes(node *yaml.Node) int {
	count := 1
	for _, inner := range node.Content {
		count += countNodes(inner)
	}
	return count
}

func FuzzEachEntryMakesAtMostTwoNodes(f *testing.F) {
	for _, part := range []string{
		"- ", "? ", "-\n", "a:\n", "--- a\n", "-\u2028", "a: {b,c}\r", `- {"a":[{"b":1}]}` + "\n",
	} {
		f.Add([]byte(strings.Repeat(part, 20)))
	}
	f.Add([]byte(strings.Repeat("[", 50) + strings.Repeat("]", 50)))
	f.Add([]byte("[" + strings.Repeat(`"a":1,`, 20) + "]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		nodes := 0
		for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
			var document yaml.Node
			if decoder.Decode(&document) != nil {
				break
			}
			nodes += countNodes(&document)
		}
		if entries := yamlsize.Entries(text); nodes > 2*(entries+1) {
			t.Errorf("%q has %d nodes, and counts as %d entries", text, nodes, entries)
		}
	})
}
