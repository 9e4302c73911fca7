package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"cinch/ui/tui/internal/theme"
)

func bare(lines []string) string { return ansi.Strip(strings.Join(lines, "\n")) }

func TestRenderLosesNoText(t *testing.T) {
	for source, want := range map[string]string{
		"put <name> here":                 "put <name> here",
		"<think>\nhm\n</think>":           "<think>\nhm\n</think>",
		"`a<b>` and a < b":                "a<b> and a < b",
		"```go\nx := <-c\n```":            "x := <-c",
		"&#27;[8mhidden &#x9b; &rlm;":     "^[[8mhidden › <U+200F>",
		"[docs](http://a.test)":           "docs http://a.test",
		"- one two three four five six 7": "• one two three four five\n  six 7",
	} {
		if got := bare(New(theme.New(true), 30).Render(source)); got != want {
			t.Errorf("%q renders as %q, want %q", source, got, want)
		}
	}
}

func TestStreamEndsAsTheWholeDoes(t *testing.T) {
	const source = "# Title\n\nSome **text**.\n\n```sh\nls\n\npwd\n```\n\n1. one\n2. two\n\nThe end."
	renderer := New(theme.New(true), 40)
	var stream Stream
	var lines []string
	for i := range len(source) {
		lines = stream.Render(renderer, source[:i+1])
	}
	if got, want := bare(lines), bare(renderer.Render(source)); got != want {
		t.Errorf("streamed:\n%s\nwhole:\n%s", got, want)
	}
	if rest := source[stream.done:]; rest != "The end." {
		t.Errorf("still re-rendering %q", rest)
	}
}

func TestLongCodeIsWrapped(t *testing.T) {
	lines := New(theme.New(true), 20).Render("```\n" + strings.Repeat("x", 70) + "\n```")
	if slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > 20 }) || strings.Count(bare(lines), "x") != 70 {
		t.Errorf("got\n%s", bare(lines))
	}
}
