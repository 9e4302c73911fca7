//go:build unix

package tui

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAPanicAnywhereLeavesTheAlternateScreen(t *testing.T) {
	const variable = "CINCH_TEST_PANICS"
	if os.Getenv(variable) != "" {
		defer mendAfterCrash(os.Stdout)()
		go panic("on purpose")
		select {}
	}
	crashing := exec.Command(os.Args[0], "-test.run", t.Name())
	crashing.Env = append(os.Environ(), variable+"=1")
	output, _ := crashing.Output()
	if _, after, _ := strings.Cut(string(output), "\x1b[?1049l"); !strings.Contains(after, "on purpose") {
		t.Errorf("got %q", output)
	}
}
