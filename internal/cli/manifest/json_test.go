package manifest

import "testing"

func TestScalarsInAJSONStreamAreNotKept(t *testing.T) {
	documents, problem := parse("a.json", []byte(`{} 1 "a" null [] true`+" \n"))
	if problem != nil || len(documents) != 2 {
		t.Errorf("got %d documents and %v, want the object and the list", len(documents), problem)
	}
}
