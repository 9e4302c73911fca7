package keeper

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached puts a process out of reach of the console's Ctrl+C.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func dependent() *syscall.SysProcAttr { return nil }

// stop ends the server and its runners.
func stop(p *os.Process, exited <-chan struct{}) {
	select {
	case <-exited:
		return
	default:
	}
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() != nil {
		_ = p.Kill()
	}
	<-exited
}
