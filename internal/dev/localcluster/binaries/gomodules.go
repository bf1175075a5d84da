package binaries

import (
	"context"
	"crypto/sha256"
	_ "embed" // for go:embed
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/giantswarm/microerror"
)

// `make generate` copies the module in tools/controlplane here, so that an installed binary can build it too.
var (
	//go:embed recipe/go.mod.txt
	goMod []byte
	//go:embed recipe/go.sum.txt
	goSum []byte
)

var goModules = installer{folder: fmt.Sprintf("go-%.4x", sha256.Sum256(goMod)), install: buildFromGoModules}

func buildFromGoModules(ctx context.Context, dir string, progress io.Writer) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("a build from Go modules: go is not installed")
	}
	if err := errors.Join(
		os.MkdirAll(dir, 0o750),
		os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o600),
		os.WriteFile(filepath.Join(dir, "go.sum"), goSum, 0o600),
	); err != nil {
		return microerror.Mask(err)
	}

	logf(progress, "Building the control plane from Go modules. That takes several minutes; "+
		"with micromamba or conda installed it takes seconds")
	version, err := runGo(ctx, dir, progress, "list", "-m", "-f", "{{.Version}}", "k8s.io/kubernetes")
	if err != nil {
		return microerror.Mask(err)
	}
	for _, program := range []struct{ name, main string }{
		{etcd, "go.etcd.io/etcd/server/v3"},
		{apiServer, "k8s.io/kubernetes/cmd/" + apiServer},
		{controllerManager, "k8s.io/kubernetes/cmd/" + controllerManager},
	} {
		logf(progress, "  building %s", program.name)
		// Without its version, the API server calls itself v0.0.0, and charts that ask for a kubeVersion refuse it.
		flags := "-ldflags=-s -w -X k8s.io/component-base/version.gitVersion=" + version
		args := []string{"build", "-buildvcs=false", flags, "-o", filepath.Join("bin", program.name), program.main}
		if _, err := runGo(ctx, dir, progress, args...); err != nil {
			return microerror.Mask(err)
		}
	}
	return nil
}

func runGo(ctx context.Context, dir string, stderr io.Writer, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, stderr, append(os.Environ(), "GOWORK=off")
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("a build from Go modules: go %s failed: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}
