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
