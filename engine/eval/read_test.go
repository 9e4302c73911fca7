package eval

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFolderPassesOverNoCaseFile(t *testing.T) {
	for content, problem := range map[string]string{
		"id: a\rrequest: Go\r":                         "",
		"id: a\nrequets: Go\nexpected_end: handoff\n":  `unknown key "requets"`,
		`{"id": "a\n::error::b", "request": "Go"}`:     "one line",
		`{"version": 1, "results": [{"id": "other"}]}`: "holds no eval case",
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "cases.yaml"), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(folder); (err == nil) != (problem == "") || err != nil && !strings.Contains(err.Error(), problem) {
			t.Errorf("%q: got %v, want %q", content, err, problem)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("- id: a\n  request: Go\n  files: {a: b}\n  faults: {tool: shell, times: 2}\n  checks: ['size(files) == 1', {command: ls}]\n  script: [{shell: {command: ls}}, Done.]\n")
	f.Add(`{"cases": [{"id": 1, "request": "Go", "expected_constraints": {"a.b": 2}, "forbidden": [{"tool": "a", "when": "true"}], "answers": {"a": 1}}]}`)
	f.Add(`{"evals": [{"id": 1, "prompt": "Go", "assertions": ["It goes."]}]}`)
	path := filepath.Join(f.TempDir(), "cases.yaml")
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if cases, err := Read(path); err == nil && len(cases) == 0 || err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("got %d cases and %v", len(cases), err)
		}
	})
}
