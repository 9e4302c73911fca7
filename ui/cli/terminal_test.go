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
	*testing.T
	server     *mockollama.Server
	home, work string
}

func newTerminal(t *testing.T, script ...string) *terminal {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	t.Parallel()
	// A socket's path must be short.
	home, err := os.MkdirTemp("", "tmux")
	check(t, err)
	term := &terminal{t, mockollama.Start(script...), home, t.TempDir()}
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

func (t *terminal) signal(signal syscall.Signal) {
	t.Helper()
	written, err := os.ReadFile(filepath.Join(t.home, "pid"))
	check(t.T, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	check(t.T, err)
	check(t.T, syscall.Kill(pid, signal))
}

func (t *terminal) write(name, content string) {
	check(t.T, os.MkdirAll(filepath.Dir(filepath.Join(t.work, name)), 0o755))
	check(t.T, os.WriteFile(filepath.Join(t.work, name), []byte(content), 0o644))
}

func (t *terminal) sent(text string) {
	t.Helper()
	if requests := t.server.Requests(); !strings.Contains(requests[len(requests)-1], text) {
		t.Errorf("%s is not in the last request:\n%s", text, requests[len(requests)-1])
	}
}

func TestATaskFromRequestToReport(t *testing.T) {
	term := newTerminal(t, `call ask_user {"question":"How strict?","options":["Strict","Lenient"]}`,
		`call shell {"command":"sh /skills/batch-qc/scripts/check.sh a.csv"}`, `say **Line 3** is a duplicate.`)
	term.write("a.csv", "id,n\n1,2\n1,2\n")
	term.start()
	term.sees("Things to try", "─ Steps", "─ State", "─ Skills", "job-runner", "mock")
	term.keys("check a.csv for anomalies", "Enter")
	term.sees("Loaded batch-qc", "How strict?", "waiting for you")
	term.keys("Down", "Enter")
	term.sees("─ Approval", "check.sh a.csv")
	term.sent("Lenient\\n")
	term.keys("Enter")
	term.sees("Line 3 is a duplicate.", "3 of 15", "● ready")
	term.sent("duplicate of line 2")
	term.keys("C-d")
	term.sees("cinch --resume ")
}

func TestTheModelIsWarmedBeforeTheFirstRequest(t *testing.T) {
	term := newTerminal(t)
	term.start()
	term.sees("● ready")
	term.keys("hel")
	term.until("a warm-up", func(string) bool { return term.server.Warmups.Load() > 0 })
}

func TestAFormIsBackAfterAKill(t *testing.T) {
	term := newTerminal(t, `call write_file {"path":"new.txt","content":"fresh\n"}`, `say Written.`)
	term.start()
	term.sees("● ready")
	term.keys("hello", "Enter")
	term.sees("+fresh")
	term.signal(syscall.SIGKILL)
	term.sees("status 137")
	term.start("--continue")
	term.sees("─ Approval", "+fresh")
	if sent := len(term.server.Requests()); sent != 1 {
		t.Errorf("%d requests were sent", sent)
	}
	term.keys("Enter")
	term.sees("Written.")
	term.sent("Created new.txt")
}

func TestEscInterruptsAndTheStepLimitOffersToGoOn(t *testing.T) {
	term := newTerminal(t, `hang Once upon a time`, `call note {"text":"a remark"}`, `say The end.`)
	term.start("--max-steps", "1")
	term.sees("● ready")
	term.keys("hello", "Enter")
	term.sees("Once upon a time")
	term.keys("Escape")
	term.sees("Interrupted")
	term.keys("/continue", "Enter")
	term.sees("Go on for 1 more", "a remark")
	term.keys("Enter")
	term.sees("The end.")
}

func TestTheSkillsPanelFollowsTheLibrary(t *testing.T) {
	term := newTerminal(t)
	term.start()
	term.sees("batch-qc")
	term.write(".agents/skills/aardvark/SKILL.md", "---\nname: aardvark\ndescription: Digs holes.\ndomain: animals\n---\nDig.")
	term.sees("aardvark", "Digs holes")
	check(t, term.command(binary, "skills", "brief", "aardvark", "Eats ants").Run())
	term.sees("Eats ants")
	check(t, term.command(binary, "skills", "archive", "aardvark").Run())
	term.until("the menu without it", func(screen string) bool { return !strings.Contains(screen, "aardvark") })
}

func TestRunAsksOnATerminalAndSIGINTExits130(t *testing.T) {
	term := newTerminal(t, `call ask_user {"fields":[{"name":"n","label":"How many?","type":"number"}]}`, `hang Well`)
	term.start("run", "hello")
	term.sees("How many?")
	term.keys("x", "Enter")
	term.sees("not a number")
	term.keys("BSpace", "7", "Enter")
	term.until("a second request", func(string) bool { return len(term.server.Requests()) == 2 })
	term.sent("n: 7")
	term.signal(syscall.SIGINT)
	term.sees("Interrupted", "status 130")
}

func TestTheDemoDrawsItsFlowAndAsksBeforeARefund(t *testing.T) {
	term := newTerminal(t, `call create_refund {"order_id":"A-1001","amount":89.5,"reason":"damaged"}`, `say Refunded as R-2.`)
	term.start("demo")
	term.sees("A scratch shop", "/refund order A-1001")
	term.keys("Enter")
	term.sees("Call create_refund?", "query_policy", "restock")
	term.keys("Enter")
	term.sees("Refunded as R-2.", "● ready")
	term.keys("C-d")
	term.sees("The shop is in", "status 0")
}
