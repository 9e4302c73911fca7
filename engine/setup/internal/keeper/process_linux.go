package keeper

import "syscall"

// dependent gives the server a process group of its own, and ends it if the keeper is killed.
func dependent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
