package inventory

import (
	"fmt"
	"testing"
	"time"
)

func TestNoDateMakesAReleaseUnreadable(t *testing.T) {
	day := time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)
	for why, c := range map[string]struct {
		date string
		want time.Time
	}{
		"an ordinary date":                       {"2030-01-31T00:00:00Z", day},
		"the API server accepts lower case":      {"2030-01-31t00:00:00z", day},
		"what cannot be parsed is the zero time": {"soon", time.Time{}},
	} {
		t.Run(why, func(t *testing.T) {
			release, err := decodeRelease(fmt.Appendf(nil, `{"metadata":{"name":"v1.0.0","managedFields":[{}]},
				"spec":{"date":%q,"components":[{"name":"api"}]},"status":{"ready":true}}`, c.date))
			if err != nil {
				t.Fatal(err)
			}
			if spec := release.Spec; !spec.Date.Time.Equal(c.want) || spec.EndOfLifeDate != nil {
				t.Errorf("the dates are %v and %v", spec.Date, spec.EndOfLifeDate)
			}
			if release.Name != "v1.0.0" || len(release.Spec.Components) != 1 || !release.Status.Ready {
				t.Errorf("fields were lost: %+v", release)
			}
			if release.ManagedFields != nil {
				t.Error("the managed fields were kept")
			}
		})
	}
	if _, err := decodeRelease([]byte(`{"spec":{"components":"none"}}`)); err == nil {
		t.Error("a release with malformed components was accepted")
	}
}
