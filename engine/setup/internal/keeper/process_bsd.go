//go:build unix && !linux

package keeper

import "syscall"

// dependent gives the server a process group of its own.
func dependent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
