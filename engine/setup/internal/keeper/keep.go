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
	deserted := make(chan error, 1)
	go func() { deserted <- clients.Lock() }()

	address, err := freeAddress()
	if err != nil {
		return err
	}
	cmd := exec.Command(binary, "serve")
	// Pruning at start would delete an interrupted pull.
	cmd.Env = append(os.Environ(), "OLLAMA_HOST="+address, "OLLAMA_MODELS="+models, "OLLAMA_NO_CLOUD=1", "OLLAMA_NOPRUNE=1")
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, dependent()
	// Linux signals the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	exited, err := start(cmd)
	if err != nil {
		return err
	}
	defer stop(cmd.Process, exited)
	defer os.Remove(dir.address())

	published := make(chan error, 1)
	go func() { published <- dir.publish(ctx, address) }()
	for {
		select {
		case err := <-published:
			if err != nil {
				return err
			}
		case err := <-deserted:
			return err
		case <-exited:
			return fmt.Errorf("ollama ended: %s", cmd.ProcessState)
		case <-ctx.Done():
			return nil
		}
	}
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
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	if err := os.WriteFile(f.address()+".new", []byte(address), 0o600); err != nil {
		return err
	}
	return os.Rename(f.address()+".new", f.address())
}
