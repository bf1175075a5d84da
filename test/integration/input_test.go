package integration

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

func TestOddNamesAndVersionsRun(t *testing.T) {
	w := newWorld(t).withStandIns()
	long := strings.Repeat("long-", 50)
	w.create(active("v1.0.0", "api@1.0.0+build.1", "api@1.0.0+build.2",
		"api@1.0.0-RC.1", "api@1.0.0-rc.1", "api@1.0.0-a-",
		"My_Operator@1.0.0", "ünï/../code @1.0.0", long+"a@1.0.0", long+"b@1.0.0", "big@99999999999999999999.0.0"))
	w.startOperator()
	w.eventually(w.ready("v1.0.0"), w.runsChart("api-1.0.0-rc.1", "1.0.0-rc.1"), func() error {
		apps, err := w.list(appKind)
		return errorUnless(err == nil && len(apps) == 10, "%d Apps for 10 components (%v)", len(apps), err)
	})
}

func TestADateThatOnlyTheAPIServerAcceptsHoldsUpNothing(t *testing.T) {
	w := newWorld(t).withStandIns()
	w.create(active("v1.0.0", "api@1.0.0"), active("v2.0.0", "api@2.0.0"), active("v3.0.0", "api@3.0.0"))
	w.patch(releaseKind, "v1.0.0", `{"spec":{"date":"2020-01-01t00:00:00z","endOfLifeDate":"2020-02-01t00:00:00z"}}`)
	w.patch(releaseKind, "v2.0.0", `{"spec":{"endOfLifeDate":"2020-02-01T00:00:00+99:99"}}`)
	w.startOperator()
	w.eventually(w.ready("v3.0.0"), w.apps("api-1.0.0", "api-2.0.0", "api-3.0.0"))

	// The test's own client cannot decode these releases until the dates are corrected, so it reads them raw.
	for name, reason := range map[string]string{
		"v1.0.0": v1alpha1.ReasonEndOfLife, "v2.0.0": v1alpha1.ReasonInvalidDate,
	} {
		w.eventually(func() error {
			status := fmt.Sprint(w.mustGet(releaseKind, name).Object["status"])
			return errorUnless(containsAll(status, []string{"reason:" + reason, "ready:true"}),
				"%s has status %s", name, status)
		})
	}
}

func TestTheCRDRefusesWhatIsPlainlyWrong(t *testing.T) {
	w := newWorld(t)
	many := func(count, nameLength, versionLength int) (components []string) {
		for i := range count {
			components = append(components,
				fmt.Sprintf("%s@1.0.0-%sp%03d", strings.Repeat("n", nameLength),
					strings.Repeat("p", versionLength-10), i))
		}
		return components
	}
	w.create(active("largest", many(200, 253, 256)...), active("costliest", many(200, 41, 39)...))

	undated := active("v1.0.0", "api@1.0.0")
	undated.Spec.Date = &metav1.Time{}
	for phrase, release := range map[string]*v1alpha1.Release{
		"listed twice":          active("v1.0.0", "api@1.0.0", "api@1.0.0=1.0.1"),
		"at most 200 items":     active("v1.0.0", many(201, 1, 10)...),
		"at least 1 chars":      active("v1.0.0", "@1.0.0"),
		"more than 253":         active("v1.0.0", strings.Repeat("n", 254)+"@1.0.0"),
		"components[0].version": active("v1.0.0", "api@latest"),
		"spec.date":             undated,
	} {
		if err := w.Client.Create(t.Context(), release); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want an error with %q, got %v", phrase, err)
		}
	}
}
