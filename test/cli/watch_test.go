package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/release-operator/release-operator/internal/cli/command"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

// kubeconfigThrough returns the path of a copy of the user's kubeconfig, which names the relay as its server.
func (w *world) kubeconfigThrough(relay *clustertest.Relay) string {
	config, err := clientcmd.LoadFromFile(w.user.Kubeconfig)
	w.must(err)
	for _, cluster := range config.Clusters {
		cluster.Server = relay.URL
	}
	path := filepath.Join(w.t.TempDir(), "kubeconfig")
	w.must(clientcmd.WriteToFile(*config, path))
	return path
}

func TestStatusWatchSaysWhenItIsNotLive(t *testing.T) {
	w := newWorld(t).configure("")
	w.apply(release("v1.0.0", "deprecated", "api@1.0.0"))
	w.app("api", "1.0.0", "deployed", "")
	w.cluster("a", "1.0.0", "")
	screen, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	w.must(err)
	defer screen.Close()
	link := clustertest.NewRelay(t, w.user.Config().Host)
	kubeconfig := w.kubeconfigThrough(link)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	code := make(chan int, 1)
	go func() {
		args := []string{"release-operator", "status", "--watch", "--kubeconfig=" + kubeconfig}
		code <- command.Run(ctx, args, nil, screen, screen)
	}()
	lastShows := func(want string) {
		t.Helper()
		clustertest.Eventually(t, func() error {
			all, err := os.ReadFile(screen.Name())
			last := string(all[max(0, strings.LastIndex(string(all), "RELEASE ")):])
			if err == nil && !strings.Contains(strings.Join(strings.Fields(last), " "), want) {
				return fmt.Errorf("the last answer lacks %q: %s", want, last)
			}
			return err
		})
	}

	lastShows("Ready 1/1 1 - -")
	w.cluster("b", "1.0.0", "")
	lastShows("Ready 1/1 2 - -")

	link.Stall()
	w.cluster("c", "1.0.0", "")
	lastShows("the API server does not answer: no answer in 8s")
	lastShows("v1.0.0 deprecated - Ready 1/1 2 - -")
	link.Resume()
	lastShows("Ready 1/1 3 - -")

	link.Close()
	lastShows("Could not tell: this is the last known state, from 20")
	lastShows("v1.0.0 deprecated - Ready 1/1")
	interrupt()
	if got := <-code; got != 2 {
		t.Errorf("it exited %d after the last known state", got)
	}
}
