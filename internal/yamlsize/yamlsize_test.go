package yamlsize_test

import (
	"bytes"
	"math"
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

func TestACommentCountsOnce(t *testing.T) {
	if got := yamlsize.Entries([]byte("#### a\nb: c # d\n")); got != 3 {
		t.Errorf("got %d, want two comments and one key", got)
	}
}

func TestAliasedBytes(t *testing.T) {
	doubling := "- &a x\n" + strings.Repeat("- &b [*a, *a]\n- &a [*b, *b]\n", 100)
	for text, want := range map[string]int64{
		"a: b && *.c": 0, "[&a four, *a, *a]": 10, "a\n---\n[&a four, &b [*a], *b]": 11, "&a [*a]": 0,
		doubling: math.MaxInt64 / 4,
	} {
		if got := yamlsize.AliasedBytes([]byte(text)); got != want {
			t.Errorf("%.40q: got %d, want %d", text, got, want)
		}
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
