// Package keeper shares one Ollama server between processes, and stops it when the last has gone, however it ended.
//
// A detached process, the keeper, owns the server, and restarts it if it dies. Three file locks, which the system
// releases when a process dies, carry the whole protocol:
//
//	clients  held shared by every client; the keeper stops the server when it gets it exclusively
//	keeper   held by the keeper for as long as the server may be running
//	door     held by a client while it joins or leaves
package keeper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	pollInterval = 10 * time.Millisecond
	startLimit   = 2 * time.Minute
	stopLimit    = 5 * time.Second
)

// folder holds the locks, the server's address and its log.
type folder string

func (f folder) lock(name string) *flock.Flock {
	return flock.New(filepath.Join(string(f), name+".lock"))
}
func (f folder) address() string { return filepath.Join(string(f), "address") }
func (f folder) log() string     { return filepath.Join(string(f), "ollama.log") }

// kept reports whether a keeper is alive.
func (f folder) kept() bool {
	probe := f.lock("keeper")
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Server says what to start if nothing is running. All paths are absolute.
type Server struct {
	// Command is the subcommand by which this program reaches Keep.
	Command string
	// Dir identifies the shared server.
	Dir, Binary, Models string
}

// Lease keeps the server running.
type Lease struct {
	// Address is the server's host and port.
	Address string

	dir     folder
	clients *flock.Flock
}

// Join returns a lease on the shared server once it answers, starting it if need be.
func Join(ctx context.Context, s Server) (*Lease, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	dir := folder(s.Dir)
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("no answer in %s; see %s", startLimit, dir.log()))
	defer cancel()
	door := dir.lock("door")
	if _, err := door.TryLockContext(ctx, pollInterval); err != nil {
		return nil, err
	}
	defer door.Close()
	// This waits out a keeper that is stopping.
	l := &Lease{dir: dir, clients: dir.lock("clients")}
	if _, err := l.clients.TryRLockContext(ctx, pollInterval); err != nil {
		return nil, err
	}
	var err error
	if l.Address, err = dir.await(ctx, s); err != nil {
		l.clients.Close()
		return nil, err
	}
	return l, nil
}

func (f folder) await(ctx context.Context, s Server) (string, error) {
	var exited <-chan struct{}
	for {
		kept := f.kept()
		if address, err := os.ReadFile(f.address()); kept && err == nil {
			return string(address), nil
		}
		if !kept && exited == nil {
			var err error
			if exited, err = f.spawn(s); err != nil {
				return "", err
			}
		}
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case <-time.After(pollInterval):
		}
		select {
		case <-exited:
			if !f.kept() {
				return "", fmt.Errorf("it stopped with %q; see %s", f.lastWords(), f.log())
			}
		default:
		}
	}
}

func (f folder) spawn(s Server) (exited <-chan struct{}, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(f.address()); err != nil {
		return nil, err
	}
	log, err := os.Create(f.log())
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(self, s.Command, s.Dir, s.Binary, s.Models)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = s.Dir, log, log, detached()
	return start(cmd)
}

// start returns a channel that is closed when cmd has ended.
func start(cmd *exec.Cmd) (<-chan struct{}, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // Why it ended is in the log.
		close(exited)
	}()
	return exited, nil
}

func (f folder) lastWords() string {
	log, _ := os.ReadFile(f.log())
	words := strings.Fields(string(log))
	return strings.Join(words[max(0, len(words)-30):], " ")
}

// Close gives up the lease. If it was the last, Close returns when the server has gone.
func (l *Lease) Close() error {
	if !l.clients.RLocked() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*stopLimit)
	defer cancel()
	door := l.dir.lock("door")
	_, err := door.TryLockContext(ctx, pollInterval)
	defer door.Close()
	if err := errors.Join(err, l.clients.Close()); err != nil {
		return fmt.Errorf("leave the Ollama server: %w", err)
	}
	if l.dir.hasClients() {
		return nil
	}
	keeper := l.dir.lock("keeper")
	if _, err := keeper.TryRLockContext(ctx, pollInterval); err != nil {
		return fmt.Errorf("wait for the Ollama server at %s to stop: %w", l.Address, err)
	}
	return keeper.Close()
}

// hasClients tells a shared hold on the lock from none, and from the keeper's exclusive one.
func (f folder) hasClients() bool {
	probe := f.lock("clients")
	defer probe.Close()
	if free, _ := probe.TryLock(); free {
		return false
	}
	shared, _ := probe.TryRLock()
	return shared
}
