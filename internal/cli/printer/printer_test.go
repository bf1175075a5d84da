package printer

import (
	"encoding/json"
	"strings"
	"testing"
)

const hostile = "a\x1b[2J\u009b\r\nb\u202e\x7f\U000e0041é"

func TestTablesAlignAndKeepTextAsText(t *testing.T) {
	var out strings.Builder
	p := New(&out)
	p.Table([]string{"NAME", "STATE"}, []Row{{Plain.Of("é\x1b"), Red.Of("x\ny")}, {Plain.Of("b"), Plain.Of("")}})
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	if want := "NAME   STATE\né\\x1b  x\\ny\nb\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestSafe(t *testing.T) {
	if got, want := Safe(hostile), `a\x1b[2J\u009b\r\nb\u202e\x7f\U000e0041é`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSafeJSONKeepsTheValue(t *testing.T) {
	encoded, err := json.Marshal(hostile)
	if err != nil {
		t.Fatal(err)
	}
	safe, decoded := SafeJSON(string(encoded)), ""
	if err := json.Unmarshal([]byte(safe), &decoded); err != nil || decoded != hostile || Safe(safe) != safe {
		t.Errorf("%q gave %q, %v", safe, decoded, err)
	}
}

func TestTextCannotEscapeACodeSpan(t *testing.T) {
	for text, want := range map[string]string{"api": "`api`", "a` <b> ``": "``` a` <b> `` ```", "a\n# b": "`a\\n# b`"} {
		if got := Code(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
