package drivers

import (
	"strings"
	"testing"
)

// In each text, @ stands for the one place that may change.
func TestOnlyTheReleaseChanges(t *testing.T) {
	for name, text := range map[string]string{
		"block":             "global:\n  release:\n    version: @\n",
		"no final newline":  "global:\n  release:\n    version: @",
		"comments":          "# 1.2.3\nglobal: # 1.2.3\n\n    release:\n        version:   @   # was 1.2.3\n",
		"double quotes":     `global: {release: {version: "@"}}`,
		"single quotes":     "global:\n  'release': {version: '@', other: '1.2.3'}\n",
		"JSON":              `{"a":"1.2.3","global":{"release":{"version":"@"}},"z":"1.2.3"}`,
		"CRLF":              "a: 1.2.3\r\nglobal:\r\n  release:\r\n    version: @\r\n",
		"wide characters":   "\ufeffglobal: {größe: 日本語, a: 1.2.3, release: {version: @}}",
		"other line breaks": "a: \"x\u2028y\u0085 1.2.3\"\nglobal: {release: {version: @}}",
		"on the next line":  "global:\n  release:\n    version:\n      # 1.2.3\n      @\n",
		"a tag":             "global: {release: {version: !!str @}}",
		"a literal block":   "global:\n  release:\n    version: |\n      @\n",
		"the same path": "app: {global: {release: {version: 1.2.3}}}\nglobal: {release: {version: @}}\n" +
			"release: {version: 1.2.3}",
		"longer versions":    "a: [1.2.3-1, 11.2.30, 1.2.31.2.3]\nglobal: {release: {version: @}}",
		"unrelated anchors":  "a: &a {b: 1.2.3}\nglobal: {<<: *a, release: {version: @}}",
		"a second document":  "---\nglobal: {release: {version: @}}\n---\nglobal: {release: {version: 1.2.3}}\n",
		"a key with the dot": "global.release.version: 1.2.3\nglobal: {release: {version: @}}",
	} {
		got, err := withRelease(strings.Replace(text, "@", "1.2.3", 1), "10.0.0")
		if want := strings.Replace(text, "@", "10.0.0", 1); err != nil || got != want {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, want)
		}
	}
}

func TestValuesThatCannotBeChanged(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "have no global.release.version",
		"# global: {release: {version: 1.2.3}}": "have no",
		"global: 1.2.3":                         "have no",
		"global: {release: [version]}":          "have no",
		"global: {release: {version: null}}":    "have no",
		"global: {release: {version: {a: b}}}":  "have no",
		"global: {release: {":                   "not YAML",

		"global: {release: {version: 1.2.3, version: 1.2.4}}":    "already defined",
		"global: {release: {version: &v 1.2.3}}\ntag: *v":        "anchor",
		"tag: &v 1.2.3\nglobal: {release: {version: *v}}":        "anchor",
		"global: {release: &r {version: 1.2.3}}\napp: *r":        "anchor",
		"app: &r {version: 1.2.3}\nglobal: {release: {<<: *r}}":  "anchor",
		`{tag: 1.2.3, global: {release: {version: "1.2.\x33"}}}`: "plain or quoted text",
	} {
		if got, err := withRelease(text, "2.0.0"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
		}
	}
}
