//go:build !linux

package process

import "syscall"

// tiedToParent leaves the child in its parent's process group: without Linux's
// parent-death signal, that is what makes Ctrl-C or a closed terminal end both.
func tiedToParent() *syscall.SysProcAttr { return nil }
