package process

import "syscall"

// tiedToParent makes the kernel kill the child when its parent dies. The child gets its own process group, so Ctrl-C
// reaches only the parent, which then stops its children in order.
func tiedToParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
