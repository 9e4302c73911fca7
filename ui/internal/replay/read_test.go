package replay

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"cinch/ui/internal/replay/replaytest"
)

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	lines := replaytest.Lines(replaytest.Session(" é<"))
	clean := strings.Join(lines, "\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	var formatted bytes.Buffer
	for _, line := range lines {
		_ = json.Indent(&formatted, []byte(strings.ReplaceAll(line, `\u003c`, "<")+"\n"), "", "  ")
	}
	for name, file := range map[string]string{
		"no last newline": clean, "BOM": "\ufeff" + clean + "\n", "UTF-16": wide, "formatted": formatted.String(),
		"CRLF": strings.Join(lines, "\r\n") + "\r\n", "blank lines": "\n" + strings.Join(lines, "\n \n") + "\n\n",
	} {
		events, err := Read(strings.NewReader(file))
		if err != nil || !slices.Equal(replaytest.Lines(events), lines) {
			t.Fatalf("%s: read differently: %v", name, err)
		}
		if got := string(Steps(events)[2].Calls[0].Args); got != `{"path":"a.txt é\u003c"}` {
			t.Errorf("%s: the arguments are spelled %s", name, got)
		}
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	lines := replaytest.Lines(replaytest.Session(""))
	edited := func(line int, old, now string) []string {
		return slices.Replace(slices.Clone(lines), line-1, line, strings.Replace(lines[line-1], old, now, 1))
	}
	for want, file := range map[string][]string{
		"it holds no events":                             {"", " "},
		"line 1: this is not JSON":                       {"# Session"},
		"line 2: this is not an event of a cinch":        {"", `{"role":"user","content":"hi"}`},
		"line 1: this is not an event of a cinch":        {"null"},
		"line 3: the file ends in the middle":            {lines[0], lines[1], lines[2][:40]},
		"line 2: this is not JSON":                       {lines[0], lines[1][:40], lines[2]},
		"line 2: this is not UTF-8":                      edited(2, "bill", "caf\xe9"),
		"line 1: event 1 has format version 2":           edited(1, `"version":1`, `"version":2`),
		`line 3: event 3: unknown type "dream"`:          edited(3, "notice", "dream"),
		`line 1: the field "window" cannot hold`:         edited(1, "8000", `"wide"`),
		`line 1: the time "2026-01-02 03:04:00Z" is not`: edited(1, "02T03", "02 03"),
		"line 1: the file starts at event 2":             lines[1:],
		"line 3: event 4 follows event 2":                slices.Delete(slices.Clone(lines), 2, 3),
		`line 2: session "s2" starts here`:               edited(2, "s1", "s2"),
		"line 8: a reply comes before any frame":         edited(1, `"frame"`, `"notice"`),
		"line 9: a call needs an id of its own":          edited(9, "c2", "c1"),
		`line 6: this result is of call "c9", which was`: edited(6, "c1", "c9"),
		`line 10: this verdict is of call "c1", which a`: edited(10, "c2", "c1"),
	} {
		if _, err := Read(strings.NewReader(strings.Join(file, "\n"))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// endless is a file that never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	if _, err := Read(io.MultiReader(strings.NewReader("{}\n"), endless{})); err == nil || !strings.Contains(err.Error(), "larger than 128 MiB") {
		t.Errorf("got %v", err)
	}
}
