package logging

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"strings"
	"testing"

	"github.com/giantswarm/microerror"
	"github.com/giantswarm/micrologger"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

func chartValues(t *testing.T, text string) common.Values {
	values, err := common.ReadValues([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func TestLibrariesLogErrorsButNoChatter(t *testing.T) {
	var output bytes.Buffer
	logger, err := micrologger.New(micrologger.Config{IOWriter: &output})
	if err != nil {
		t.Fatal(err)
	}
	Capture(logger)

	wrapped := fmt.Errorf("listing: %w", microerror.Mask(errors.New("forbidden")))
	ctrllog.Log.WithName("manager").WithValues("kind", "App").Error(wrapped, "watch failed")
	klog.Errorf("lease lost")
	klog.InfoS("lease acquired", "lock", "a/b")
	ctrllog.Log.V(1).Info("chatter")
	klog.V(4).Info("chatter")
	log.Print("http: panic serving")
	// Helm warns of this conflict by quoting the value.
	util.CoalesceTables(chartValues(t, "login: {user: ada}"), chartValues(t, "login: correct-horse"))
	slog.Warn("chatter")

	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	want := [][]string{
		{`"level":"error"`, `"message":"watch failed"`, `"logger":"manager"`, `"kind":"App"`, "listing: forbidden"},
		{`"level":"error"`, `"message":"lease lost"`},
		{`"level":"info"`, `"lock":"a/b"`},
		{`"level":"error"`, `"message":"http: panic serving"`},
	}
	if len(lines) != len(want) {
		t.Fatalf("got %d lines, want %d:\n%s", len(lines), len(want), &output)
	}
	for i, parts := range want {
		for _, part := range parts {
			if !strings.Contains(lines[i], part) {
				t.Errorf("%s lacks %s", lines[i], part)
			}
		}
	}
}
