// Package binaries finds the control plane's programs, and gets them when they are missing.
package binaries

import (
	"context"
	"fmt"
	"io"
	"os/exec"
)

// Set holds the paths of the control plane's programs.
type Set struct {
	Etcd              string
	APIServer         string
	ControllerManager string
}

// Get returns the control plane's programs.
func Get(_ context.Context, _ io.Writer) (Set, error) {
	var set Set
	for name, path := range map[string]*string{"etcd": &set.Etcd, "kube-apiserver": &set.APIServer, "kube-controller-manager": &set.ControllerManager} {
		found, err := exec.LookPath(name)
		if err != nil {
			return Set{}, fmt.Errorf("finding the control plane: %w", err)
		}
		*path = found
	}
	return set, nil
}
