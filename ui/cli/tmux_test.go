//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"cinch/ui/internal/mockollama"
)

// terminal is the real program in a tmux of its own.
type terminal struct {
	testing.TB
	env        []string
	server     *mockollama.Server
	home, work string
}

func newTerminal(t testing.TB, script ...string) *terminal {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	// A socket's path must be short.
	home, err := os.MkdirTemp("", "tmux")
	check(t, err)
	term := &terminal{TB: t, server: mockollama.Start(script...), home: home, work: t.TempDir()}
	t.Cleanup(func() {
		_ = term.command("tmux", "-S", filepath.Join(home, "socket"), "kill-server").Run()
		term.server.CloseClientConnections()
		term.server.Close()
		_ = os.RemoveAll(home)
	})
	return term
}

func (t *terminal) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Dir = t.work
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.home, "TMPDIR=" + t.home, "LANG=C.UTF-8",
		"CINCH_HOST=" + t.server.URL, "CINCH_MODEL=" + mockollama.Model, "CINCH_EMBED_MODEL=none", "CINCH_UNCONFINED=true",
	}
	command.Env = append(command.Env, t.env...)
	return command
}

func (t *terminal) tmux(args ...string) string {
	t.Helper()
	output, err := t.command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(t.home, "socket")}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("tmux %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// start runs cinch in a new window. A shell reports its exit status, since tmux can miss the death of a pane.
func (t *terminal) start(args ...string) {
	t.Helper()
	const report = `sh -c 'echo $$ >"$HOME/pid" && exec "$@"' sh "$@"; echo "status $?"; read -r _`
	t.tmux(slices.Concat([]string{"new-session", "-d", "-x", "120", "-y", "36", "sh", "-c", report, "sh", binary}, args)...)
}

func (t *terminal) keys(keys ...string) { t.tmux(append([]string{"send-keys"}, keys...)...) }

func (t *terminal) until(what string, holds func(screen string) bool) {
	t.Helper()
	screen := ""
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); <-time.After(20 * time.Millisecond) {
		if screen = t.tmux("capture-pane", "-p", "-S", "-5"); holds(screen) {
			return
		}
	}
	t.Fatalf("the screen never showed %s:\n%s", what, screen)
}

func (t *terminal) sees(texts ...string) {
	t.Helper()
	t.until(strings.Join(texts, " and "), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

func (t *terminal) pid() int {
	t.Helper()
	written, err := os.ReadFile(filepath.Join(t.home, "pid"))
	check(t.TB, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	check(t.TB, err)
	return pid
}

func (t *terminal) signal(signal syscall.Signal) { check(t.TB, syscall.Kill(t.pid(), signal)) }

func (t *terminal) write(name, content string) {
	check(t.TB, os.MkdirAll(filepath.Dir(filepath.Join(t.work, name)), 0o755))
	check(t.TB, os.WriteFile(filepath.Join(t.work, name), []byte(content), 0o644))
}

func (t *terminal) sent(text string) {
	t.Helper()
	if requests := t.server.Requests(); !strings.Contains(requests[len(requests)-1], text) {
		t.Errorf("%s is not in the last request:\n%s", text, requests[len(requests)-1])
	}
}
