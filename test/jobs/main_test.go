// Package jobs tests batches and gates against a real API server and Job controller.
package jobs

import (
	"testing"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

var shared = clustertest.Shared(clustertest.Options{
	CRDs:        clustertest.DefaultCRDs(),
	Controllers: []string{"job", "garbagecollector"},
})

func TestMain(m *testing.M) { shared.Main(m) }
