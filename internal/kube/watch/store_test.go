package watch

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestWritesAndWatchEventsInAnyOrder(t *testing.T) {
	type testStore = store[*metav1.ObjectMeta]
	at := func(version string) *metav1.ObjectMeta {
		return &metav1.ObjectMeta{Name: "x", ResourceVersion: version}
	}
	for _, c := range []struct {
		why, want string
		happen    func(*testStore)
	}{
		{"a write shows at once", "11", func(s *testStore) { s.Observe(at("11")) }},
		{"an older event does not undo it", "12", func(s *testStore) {
			s.Observe(at("12"))
			s.apply(at("11"), false)
		}},
		{"nor does the deletion of a predecessor", "12", func(s *testStore) {
			s.Observe(at("12"))
			s.apply(at("11"), true)
		}},
		{"a late reply does not revive a deleted object", "", func(s *testStore) {
			s.apply(at("12"), true)
			s.Observe(at("11"))
		}},
		{"a list wins after etcd is restored", "3", func(s *testStore) {
			s.replace(listResult[*metav1.ObjectMeta]{objects: []*metav1.ObjectMeta{at("3")}, resourceVersion: "3"})
		}},
		{"a list drops what it lacks", "", func(s *testStore) {
			s.replace(listResult[*metav1.ObjectMeta]{resourceVersion: "20"})
		}},
	} {
		told := "9"
		s := &testStore{objects: map[objectKey]*metav1.ObjectMeta{{name: "x"}: at("9")}, watched: "10"}
		s.onChange = func(_, after *metav1.ObjectMeta) {
			told = ""
			if after != nil {
				told = after.ResourceVersion
			}
		}
		c.happen(s)
		held, found := s.Get("", "x")
		if told != c.want || found != (c.want != "") || found && held.ResourceVersion != c.want {
			t.Errorf("%s: holds %+v and told of %q", c.why, held, told)
		}
	}
}
