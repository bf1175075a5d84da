package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/release-operator/release-operator/internal/cli/command"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

func TestStatusWatchSaysWhenItIsNotLive(t *testing.T) {
	w := populate(t, clustertest.Start(t, clustertest.Options{CRDs: clustertest.DefaultCRDs()})).configure("")
	w.apply(release("v1.0.0", "deprecated", "api@1.0.0"))
	w.app("api", "1.0.0", "deployed", "")
	w.cluster("a", "1.0.0", "")
	screen, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	w.must(err)
	defer screen.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	code := make(chan int, 1)
	go func() {
		args := []string{"release-operator", "status", "--watch", "--kubeconfig=" + w.user.Kubeconfig}
		code <- command.Run(ctx, args, nil, screen, screen)
	}()
	lastShows := func(want string) {
		t.Helper()
		clustertest.Eventually(t, func() error {
			all, err := os.ReadFile(screen.Name())
			last := string(all[max(0, strings.LastIndex(string(all), "RELEASE ")):])
			if !strings.Contains(strings.Join(strings.Fields(last), " "), want) {
				return fmt.Errorf("the last answer lacks %q: %s (%w)", want, last, err)
			}
			return nil
		})
	}

	lastShows("Ready 1/1 1 - -")
	w.cluster("b", "1.0.0", "")
	lastShows("Ready 1/1 2 - -")
	w.StopAPIServer()
	lastShows("Could not tell: this is the last known state, from 20")
	lastShows("v1.0.0 deprecated - Ready 1/1")
	w.must(w.StartAPIServer(t.Context()))
	w.cluster("c", "1.0.0", "")
	lastShows("Ready 1/1 3 - -")
	interrupt()
	if got := <-code; got != 0 {
		t.Errorf("it exited %d after a good answer", got)
	}
}
