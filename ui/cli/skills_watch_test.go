//go:build unix

package cli_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWatchShowsWhatMovedAndOutlivesABrokenFile(t *testing.T) {
	home, skill, temporary := t.TempDir(), t.TempDir(), t.TempDir()
	save := func(name, content string) {
		check(t, os.WriteFile(filepath.Join(skill, name+"~"), []byte(content), 0o644))
		check(t, os.Rename(filepath.Join(skill, name+"~"), filepath.Join(skill, name)))
	}
	save("SKILL.md", "---\nname: tea\ndescription: Pour a drink.\n---\n")
	save("triggers.json", `[{"query": "steep oolong leaves", "should_trigger": true}]`)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, binary, "skills", "test", "--watch")
	command.Dir, command.Env = skill, []string{"HOME=" + home, "CINCH_HOME=" + home, "TMPDIR=" + temporary, "CINCH_EMBED_MODEL=none"}
	output, err := command.StdoutPipe()
	check(t, err)
	command.Stderr = command.Stdout
	check(t, command.Start())
	lines, seen := bufio.NewScanner(output), ""
	await := func(text string) {
		t.Helper()
		for lines.Scan() {
			if seen += lines.Text() + "\n"; strings.Contains(lines.Text(), text) {
				return
			}
		}
		t.Fatalf("%q never came in:\n%s", text, seen)
	}

	await("0 passed, 1 failed")
	save("SKILL.md", "---\nname: tea\ndescription: Steep oolong leaves.\n---\n")
	await("FAIL no rank, not loaded → ok rank 1, loaded  tea: steep oolong leaves")
	save("triggers.json", `[{"should_trigger": `)
	await("triggers.json:1: this is not valid JSON")
	save("triggers.json", `[{"query": "oolong", "should_trigger": true}]`)
	await("new → ok rank 1")
	await("→ gone  tea: steep oolong leaves")

	check(t, command.Process.Signal(os.Interrupt))
	await("Interrupted.")
	_ = command.Wait()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("the trial was left behind: %v", left)
	}
}
