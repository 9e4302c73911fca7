package builtin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cinch/engine/harness"
)

func TestScriptOf(t *testing.T) {
	workspace, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"script", "data"} {
		if err := os.WriteFile(filepath.Join(workspace, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	own := &harness.Harness{Source: filepath.Join(workspace, ".cinch", "harness.yaml")}
	for want, runs := range map[string][]string{
		filepath.Join(workspace, "script"): {
			"./script data", "python3 script data", "python3 -u script", "python3.12 -W ignore -Wignore script", "bash -euo pipefail script",
			"sh -e script", "node --require data --no-warnings script", "env A=1 python3 -u script", "/usr/bin/perl -w script",
		},
		"": {"cat data", "python3", "python3 -m json.tool data", "sh -ec code data", "perl -ne code data", "python3 missing data"},
	} {
		for _, run := range runs {
			if got := (Config{Workspace: workspace}).scriptOf(own, harness.Tool{Run: strings.Fields(run)}); got != want {
				t.Errorf("%s: got %q, want %q", run, got, want)
			}
		}
	}
}
