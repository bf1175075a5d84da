package binaries

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
)

const (
	condaKubernetes = "1.34.3"
	condaEtcd       = "3.4.16"
)

var condaForge = installer{folder: "conda-forge-" + condaKubernetes + "-" + condaEtcd, install: installFromCondaForge}

func installFromCondaForge(ctx context.Context, dir string, progress io.Writer) error {
	for _, name := range []string{"micromamba", "conda"} {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		logf(progress, "Installing Kubernetes %s and etcd %s from conda-forge with %s", condaKubernetes, condaEtcd, name)
		cmd := exec.CommandContext(ctx, program, "create", "--yes", "--prefix", dir, "--override-channels",
			"--channel", "conda-forge", "kubernetes-server="+condaKubernetes, "etcd="+condaEtcd)
		cmd.Stdout, cmd.Stderr = progress, progress
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("conda-forge: %s failed: %w", name, err)
		}
		return nil
	}
	return errors.New("conda-forge: neither micromamba nor conda is installed")
}
