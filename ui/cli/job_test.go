package cli_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cinch/ui/internal/mockollama"
)

// newcomer runs a program with nothing but a home and a folder to work in.
type newcomer struct {
	*testing.T
	program, home, work string
	env                 []string
}

func newNewcomer(t *testing.T, program, base string) *newcomer {
	n := &newcomer{T: t, program: program, home: filepath.Join(base, "home"), work: filepath.Join(base, "work")}
	check(t, errors.Join(os.MkdirAll(n.home, 0o755), os.MkdirAll(n.work, 0o755)))
	return n
}

func (n *newcomer) write(name, content string) {
	check(n, os.MkdirAll(filepath.Dir(filepath.Join(n.work, name)), 0o755))
	check(n, os.WriteFile(filepath.Join(n.work, name), []byte(content), 0o644))
}

func (n *newcomer) serve(script ...string) {
	server := mockollama.Start(script...)
	n.Cleanup(server.Close)
	n.env = append(n.env, "CINCH_HOST="+server.URL)
}

// run returns standard output. A form that waits is no failure.
func (n *newcomer) run(args ...string) string {
	n.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(n.Context(), n.program, args...)
	command.Dir, command.Stderr = n.work, &stderr
	command.Env = append([]string{"HOME=" + n.home, "PATH=" + os.Getenv("PATH"), "CINCH_DETECT_PORTS=none"}, n.env...)
	output, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 3 {
		n.Fatalf("cinch %v: %v\n%s%s", args, err, output, &stderr)
	}
	return string(output)
}

func (n *newcomer) finds(text string, parts ...string) {
	n.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			n.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// doesTheMainJob has a skill searched for and loaded, its script run, and a report written.
func (n *newcomer) doesTheMainJob() {
	n.write("weights.csv", "id,kg\n1,60\n2,61\n3,heavy\n4,62\n5,63\n6,60\n7,61\n8,62\n9,60\n10,61\n")
	n.serve(
		`call skill_search {"mode":"search","query":"csv anomalies"}`, `call skill_search {"mode":"select","query":"batch-qc"}`,
		`call shell {"command":"sh /skills/batch-qc/scripts/check.sh weights.csv > report.txt"}`, `call read_file {"path":"report.txt"}`, "say See report.txt.",
	)
	// Not every machine that runs the tests has a sandbox.
	n.finds(n.run("run", "--json", "--yes", "--unconfined", "hello"), `"hits":[{"name":"batch-qc"`, `"loaded":[{"name":"batch-qc"`, `"reason":"done"`)
	report, err := os.ReadFile(filepath.Join(n.work, "report.txt"))
	check(n, err)
	n.finds(string(report), "heavy")
}
