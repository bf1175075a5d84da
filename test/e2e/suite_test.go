package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

var standInCRDs = [][]byte{standin.AppCRD, standin.ConfigCRD, standin.ClusterCRD}

// suite works through kubectl, as a user would.
type suite struct {
	target
	t *testing.T
}

func newSuite(t *testing.T) suite {
	log.SetLogger(logr.Discard())
	s := suite{findTarget(t), t}
	// The stand-ins would answer for real Apps, and the suite deletes every Release.
	if found := s.kubectl("get", "releases", "--output=name"); found != "" {
		t.Fatalf("the suite is for a throwaway cluster, and this one has Releases:\n%s", found)
	}
	for _, crd := range standInCRDs {
		s.installStandInCRD(crd)
	}

	var running sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	running.Go(func() {
		if err := standin.Run(ctx, s.config, standin.AppOperator, standin.ConfigController); err != nil {
			t.Errorf("stand-ins: %v", err)
		}
	})
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
	return s
}

// installStandInCRD never replaces a CRD, and refuses a cluster that has objects of that kind.
func (s suite) installStandInCRD(crd []byte) {
	if _, err := s.try(crd, "create", "--filename=-"); err != nil && !strings.Contains(err.Error(), "AlreadyExists") {
		s.t.Fatal(err)
	}
	name, err := s.try(crd, "get", "--filename=-", "--output=name")
	clustertest.Must(s.t, err)
	s.waitFor("", "get", path.Base(name), "--all-namespaces", "--output=name")
}

func (s suite) try(stdin []byte, args ...string) (string, error) {
	cmd := exec.Command(clustertest.Tool(s.t, "kubectl"),
		append([]string{"--kubeconfig=" + s.kubeconfig, "--cache-dir=", "--namespace=" + namespace}, args...)...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

func (s suite) kubectl(args ...string) string {
	s.t.Helper()
	output, err := s.try(nil, args...)
	clustertest.Must(s.t, err)
	return output
}

func (s suite) waitFor(want string, args ...string) {
	s.t.Helper()
	clustertest.Eventually(s.t, func() error {
		got, err := s.try(nil, args...)
		if err == nil && got != want {
			return fmt.Errorf("kubectl %s gives %q, want %q", strings.Join(args, " "), got, want)
		}
		return err
	})
}

func (s suite) serves(path, want string) {
	s.t.Helper()
	clustertest.Eventually(s.t, func() error {
		body, err := s.get(s.t.Context(), path)
		if err == nil && !bytes.Contains(body, []byte(want)) {
			return fmt.Errorf("%s lacks %q: %.500s", path, want, body)
		}
		return err
	})
}
