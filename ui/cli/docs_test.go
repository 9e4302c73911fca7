//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cinch/ui/internal/mockollama"
)

func page(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func TestTheCommandReferenceIsThatOfTheCode(t *testing.T) {
	generated, err := exec.Command(binary, "man", "--markdown").Output()
	if check(t, err); string(generated) != page(t, "../../docs/commands.md") {
		t.Error("run: go run . man --markdown > docs/commands.md")
	}
}

func TestGettingStartedWorksAsTyped(t *testing.T) {
	t.Parallel()
	server := mockollama.Start(
		`call shell {"command": "sh /skills/batch-qc/scripts/check.sh orders.csv"}`, "say Line 4 has no number.",
		`call shell {"command": "mv orders.csv sales.csv"}`, "say Renamed.",
		`call shell {"command": "rm -f ./orders.csv"}`, "say That is not allowed.",
	)
	defer server.Close()
	text, script, home := page(t, "../../docs/getting-started.md"), "", t.TempDir()
	for _, typed := range regexp.MustCompile(`(?m)^\$ (.*)`).FindAllStringSubmatch(text, -1) {
		script += typed[1] + "\n"
	}
	shell := exec.CommandContext(t.Context(), "bash", "-ec", script)
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "HOME="+home, "CINCH_HOME="+filepath.Join(home, "cinch"), "CINCH_HOST="+server.URL,
		"CINCH_MODEL=", "CINCH_EMBED_MODEL=none", "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// These lines are the harness's own, so any model's run has them.
	promised := regexp.MustCompile(`(?m)^(facts: (created|removed|no file)|Skills: |1 skill: |✗ shell rm).*?($|\()`).FindAllString(text, -1)
	for _, line := range promised {
		if !strings.Contains(string(output), line) {
			t.Errorf("%q is not in: %s", line, output)
		}
	}
	if len(promised) < 4 {
		t.Errorf("the page promises only %q", promised)
	}
}

func TestEveryLinkOfTheDocsLeadsSomewhere(t *testing.T) { checkLinks(t, "../..") }

func checkLinks(t *testing.T, root string) {
	top, _ := filepath.Glob(filepath.Join(root, "*.md"))
	docs, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, file := range append(top, docs...) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(page(t, file), -1) {
			target := file
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(file), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", file, err)
			} else if link[2] != "" && !hasAnchor(page(t, target), link[2]) {
				t.Errorf("%s: %s has no heading %s", file, target, link[2])
			}
		}
	}
}

func hasAnchor(text, anchor string) bool {
	plain := regexp.MustCompile(`[^\w\n #-]`).ReplaceAllString(strings.ToLower(text), "")
	return strings.Contains(strings.ReplaceAll(plain, " ", "-"), "#-"+anchor+"\n")
}
