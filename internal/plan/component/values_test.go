package component

import (
	"strings"
	"testing"
)

func TestDifferingKeys(t *testing.T) {
	for why, test := range map[string]struct{ a, b, want string }{
		"order and spacing do not count": {`{"a":[{"x":1,"y":2}],"b":2}`, `{"b": 2, "a": [{"y":2,"x":1}]}`, ""},
		"no values are empty values":     {``, `{}`, ""},
		"nested keys":                    {`{"image":{"tag":"1","name":"x"}}`, `{"image":{"tag":"2","name":"x"}}`, "image.tag"},
		"added and removed keys":         {`{"b":{"c":1}}`, `{"a":1}`, "a b.c"},
		"a list is one value":            {`{"a":[1,2]}`, `{"a":[2,1]}`, "a"},
		"another type":                   {`{"a":{"b":1},"c":1}`, `{"a":1,"c":"1"}`, "a c"},
		"null and {} are values":         {`{"a":null,"b":{}}`, ``, "a b"},
		"large integers":                 {`{"a":9007199254740993}`, `{"a":9007199254740992}`, "a"},
		"a dot within a key":             {`{"labels":{"a.io/b":"1"}}`, ``, `labels."a.io/b"`},
	} {
		if got := strings.Join(DifferingKeys([]byte(test.a), []byte(test.b)), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", why, got, test.want)
		}
	}
}
