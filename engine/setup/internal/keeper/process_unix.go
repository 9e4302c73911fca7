//go:build unix

package keeper

import (
	"os"
	"syscall"
	"time"
)

// detached puts a process out of reach of the terminal's signals.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// stop ends the server and the runners in its process group. Signalling fails only when they have already gone.
func stop(p *os.Process, exited <-chan struct{}) {
	_ = p.Signal(syscall.SIGTERM)
	select {
	case <-exited:
	case <-time.After(stopLimit):
	}
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
	<-exited
}
