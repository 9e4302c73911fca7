package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// platform is the parent's Linux-only state.
type platform struct {
	abi    int // Landlock's version; 0 where there is none
	bridge bridge
}

func (l *launcher) probe(s scratch) (Level, error) {
	l.abi = landlockABI()
	weakness := l.try(Namespaces, s)
	if weakness == nil {
		return Namespaces, nil
	}
	weakness = fmt.Errorf("cannot use namespaces (the system may forbid unprivileged user namespaces): %w", weakness)
	if err := l.try(Landlock, s); err != nil {
		return None, errors.Join(weakness, fmt.Errorf("cannot use Landlock: %w", err))
	}
	return Landlock, weakness
}

// try runs a real command, because a system may allow a namespace and yet
// refuse the mounts in it.
func (l *launcher) try(level Level, s scratch) error {
	r := request{Argv: []string{"/bin/sh", "-c", ":"}, Dir: "/"}
	process, err := startProcess(context.Background(), Command{}, func(streams [3]*os.File) (tree, error) {
		return l.launch(level, s, r, streams)
	})
	if err != nil {
		return err
	}
	code, err := process.Wait()
	if err == nil && code != 0 {
		return fmt.Errorf("a confined /bin/sh exited with %d", code)
	}
	return err
}

// complete adds what only the parent, in the host's network, can find out.
func (p *platform) complete(o *order, h *helperConn) (err error) {
	o.ABI = p.abi
	if o.Level == Namespaces {
		if o.Sockets, err = hostSockets(); err != nil {
			return err
		}
	}
	if o.Level == None || o.Request.Policy.Network != Loopback {
		return nil
	}
	services, err := hostServices()
	if err != nil {
		return err
	}
	if o.Level == Namespaces {
		p.bridge.mirror(services, h.control)
	}
	for _, service := range services {
		o.Ports = append(o.Ports, service.Port())
	}
	return nil
}

// forget drops what belonged to a helper that has ended.
func (p *platform) forget(key helperKey) {
	if key.network == Loopback {
		p.bridge.mirror(nil, nil)
	}
}

func helperCommand(key helperKey) (*exec.Cmd, error) {
	attr := &syscall.SysProcAttr{Setsid: true}
	if key.level == Namespaces {
		attr.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
		if key.network != AnyNetwork {
			attr.Cloneflags |= unix.CLONE_NEWNET
		}
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_PTRACE, unix.CAP_SYS_RESOURCE}
	}
	// This path still leads to the running program after an upgrade.
	return &exec.Cmd{Path: "/proc/self/exe", SysProcAttr: attr}, nil
}
