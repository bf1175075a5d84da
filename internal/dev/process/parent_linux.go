package process

import "syscall"

// tiedToParent has the kernel kill the child when its parent dies. The child's
// own process group keeps Ctrl-C from it, so that the parent can stop things in order.
func tiedToParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
