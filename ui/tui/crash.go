package tui

import (
	"os"
	"os/exec"
	"runtime/debug"
)

// mender waits for a crash report. It then leaves the alternate screen, undoes the keyboard's and the cursor's modes, and prints the report where it stays.
const mender = `trap '' INT QUIT TTOU
report=$(cat)
[ -n "$report" ] || exit 0
stty sane <&3 2>/dev/null
printf '\033[<u\033[>4m\033[?2004l\033[?1049l\033[0m\033[0 q\033[?25h\n%s\n' "$report"`

// mendAfterCrash covers a panic in any goroutine, which no deferred call can. Where there is no sh, only Bubble Tea's own are covered.
func mendAfterCrash(terminal *os.File) (stop func()) {
	reports, crashes, err := os.Pipe()
	if err != nil {
		return func() {}
	}
	defer reports.Close()
	defer crashes.Close()
	watcher := exec.Command("/bin/sh", "-c", mender)
	watcher.Stdin, watcher.Stdout, watcher.ExtraFiles = reports, terminal, []*os.File{terminal}
	if watcher.Start() != nil {
		return func() {}
	}
	_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
	return func() {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
		_ = watcher.Wait()
	}
}
