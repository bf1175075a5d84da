package report_test

import (
	"testing"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/report"
)

func TestWhatAffectsClustersNeedsAttentionFirst(t *testing.T) {
	view := viewOf(release("v0.9.0", v1alpha1.StateActive, "0.9.0"), active, failed,
		release("v2.0.0", v1alpha1.StateActive, "1.0.0"), cluster("a", "2.0.0"), cluster("lost", "9.0.0"))
	var got []string
	for _, item := range report.Overview(view).Attention {
		got = append(got, item.Name+" "+string(item.Severity))
	}
	same(t, "order", got, []string{"v2.0.0 critical", "org/lost critical", "v1.0.0 error", "v0.9.0 info"})
}
