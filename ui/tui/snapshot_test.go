package tui

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/prompt"
)

var (
	update   = flag.Bool("update", false, "write the screen snapshots anew")
	someTime = time.Unix(1e9, 0)
)

func TestSnapshots(t *testing.T) {
	const diff = "--- a.ini\n+++ a.ini\n@@ -1 +1 @@\n-port = 1\n+port = 2\n"
	framed := slices.Concat([]event.Body{event.Frame{Model: "tiny", Window: 8000, System: "Be careful."}}, finishedTask())
	standing := engine.Standing{Tokens: prompt.Shares{Prompt: 400, Tools: 700, Skills: 200, Talk: 700}, Ledger: prompt.Ledger{
		Changed: []string{"a.csv"},
	}}
	for name, state := range map[string]struct {
		history []event.Body
		keys    []string
	}{
		"empty":    {},
		"answered": {history: framed},
		"approval": {history: asking(form.Approve("Change a.ini?", diff, "diff", "this file"))},
		"review":   {asking(fields(form.Field{Name: "who", Type: form.Text}, form.Field{Name: "sure", Type: form.Confirm})), []string{"Ada", "enter", "enter"}},
		"step":     {framed, []string{"ctrl+s", "enter"}},
		"browser":  {keys: []string{"ctrl+p"}},
		"help":     {keys: []string{"f1"}},
	} {
		for _, size := range [][2]int{{80, 24}, {120, 36}} {
			s := open(t, state.history...).resize(size[0], size[1])
			if s.options.Shelf = shelfOf("Brews a drink.", "coffee", "tea"); name == "answered" {
				s.standing = standing
			}
			var got strings.Builder
			for line := range strings.SplitSeq(s.do(state.keys...).text(), "\n") {
				got.WriteString(strings.TrimRight(line, " ") + "\n")
			}
			file := filepath.Join("testdata", fmt.Sprintf("%s-%dx%d.txt", name, size[0], size[1]))
			if *update {
				if err := os.WriteFile(file, []byte(got.String()), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, _ := os.ReadFile(file); got.String() != strings.ReplaceAll(string(want), "\r\n", "\n") {
				t.Errorf("%s differs; if that is right, run with -update:\n%s", file, &got)
			}
		}
	}
}
