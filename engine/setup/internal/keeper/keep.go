package keeper

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// A server that dies is started again, at growing intervals until one has lasted.
// The longest is well within the half minute for which a client retries.
const (
	firstPause   = 100 * time.Millisecond
	lastPause    = 5 * time.Second
	steadyAfter  = time.Minute
	restartTries = 5
)

// Keep is the keeper process, whose arguments come from Join. The process must exit when it returns.
func Keep(ctx context.Context, args []string) error {
	if len(args) != 3 {
		return errors.New("this command is for cinch's own use")
	}
	dir, binary, models := folder(args[0]), args[1], args[2]
	ctx, cancel := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer cancel()

	// Clients probe this lock, so one failed try does not mean that there is another keeper.
	alive := dir.lock("keeper")
	brief, cancelBrief := context.WithTimeout(ctx, time.Second)
	defer cancelBrief()
	if _, err := alive.TryLockContext(brief, pollInterval); err != nil {
		return fmt.Errorf("another process keeps the server: %w", err)
	}
	clients := dir.lock("clients")
	// The hold on clients lasts until exit: a newcomer must not get in while the server is stopping.
	defer runtime.KeepAlive(clients)
	defer alive.Close()
	needed, dismiss := context.WithCancel(ctx)
	defer dismiss()
	deserted := make(chan error, 1)
	go func() {
		deserted <- clients.Lock()
		dismiss()
	}()

	address, err := freeAddress()
	if err != nil {
		return err
	}
	// Linux signals the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := dir.supervise(needed, address, binary, models); !errors.Is(err, context.Canceled) {
		return err
	}
	select {
	case err := <-deserted:
		return err
	case <-ctx.Done():
		return nil
	}
}

// supervise keeps a server at address until ctx ends or none will start. The address never changes, since clients retry it.
func (f folder) supervise(ctx context.Context, address, binary, models string) error {
	// A server that has never worked gets one try, so that the user hears of it at once.
	tries, pause := 1, firstPause
	for {
		began := time.Now()
		answered, err := f.serve(ctx, address, binary, models)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if tries--; answered {
			tries = restartTries
		}
		if tries == 0 {
			return err
		}
		if time.Since(began) > steadyAfter {
			pause = firstPause
		}
		fmt.Fprintf(os.Stderr, "cinch: %v; starting it again in %s\n", err, pause)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		pause = min(2*pause, lastPause)
	}
}

// serve runs one server until it or ctx ends, and returns why. It leaves no runner behind to hold on to a model's memory.
func (f folder) serve(ctx context.Context, address, binary, models string) (answered bool, _ error) {
	cmd := exec.Command(binary, "serve")
	// Pruning at start would delete an interrupted pull.
	cmd.Env = append(os.Environ(), "OLLAMA_HOST="+address, "OLLAMA_MODELS="+models, "OLLAMA_NO_CLOUD=1", "OLLAMA_NOPRUNE=1")
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, dependent()
	exited, err := start(cmd)
	if err != nil {
		return false, err
	}
	defer stop(cmd.Process, exited)
	// With no address, a newcomer waits for the next server.
	defer os.Remove(f.address())

	running, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		<-exited
		cancel(fmt.Errorf("ollama ended: %s", cmd.ProcessState))
	}()
	if err := f.publish(running, address); err != nil {
		return false, err
	}
	<-running.Done()
	return true, context.Cause(running)
}

func freeAddress() (string, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return l.Addr().String(), l.Close()
}

// publish writes the address down once the server answers there.
func (f folder) publish(ctx context.Context, address string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/api/version", nil)
	if err != nil {
		return err
	}
	for {
		if resp, err := http.DefaultClient.Do(req); err == nil {
			resp.Body.Close()
			break
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
	if err := os.WriteFile(f.address()+".new", []byte(address), 0o600); err != nil {
		return err
	}
	return os.Rename(f.address()+".new", f.address())
}
