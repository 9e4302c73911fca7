// Package markdown renders a model's Markdown, whole or as it streams.
package markdown

import (
	"strings"

	"charm.land/glamour/v2"
	"github.com/charmbracelet/x/ansi"

	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

// Renderer renders for one width and theme.
type Renderer struct {
	glamour *glamour.TermRenderer
	width   int
}

// New makes a Renderer.
func New(t *theme.Theme, width int) *Renderer {
	// These options cannot fail.
	renderer, _ := glamour.NewTermRenderer(glamour.WithStyles(style(t)), glamour.WithWordWrap(max(width-hangRoom, 1)),
		glamour.WithPreservedNewLines(), glamour.WithInlineTableLinks(true))
	return &Renderer{renderer, width}
}

// Render takes untrusted text. No line of the result is wider than the width.
func (r *Renderer) Render(source string) []string {
	rendered, err := r.glamour.Render(literal(text.Safe(source)))
	if err != nil {
		return text.Wrap(source, r.width)
	}
	var lines []string
	for _, line := range hangItems(strings.Split(onlyStyles(rendered), "\n"), r.width-hangRoom) {
		width := text.Width(strings.TrimRight(ansi.Strip(line), " "))
		switch {
		case width > 0:
			lines = append(lines, strings.Split(ansi.Hardwrap(ansi.Truncate(line, width, ""), r.width, true), "\n")...)
		case len(lines) > 0 && lines[len(lines)-1] != "":
			lines = append(lines, "")
		}
	}
	if len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// Stream renders a text that only grows. Finished blocks are rendered once.
type Stream struct {
	renderer *Renderer
	done     int
	lines    []string
}

// Render takes all of the text so far.
func (s *Stream) Render(r *Renderer, source string) []string {
	if s.renderer != r {
		*s = Stream{renderer: r}
	}
	if n := finished(source[s.done:]); n > 0 {
		if block := r.Render(source[s.done : s.done+n]); len(block) > 0 {
			s.lines = append(append(s.lines, block...), "")
		}
		s.done += n
	}
	return append(s.lines[:len(s.lines):len(s.lines)], r.Render(source[s.done:])...)
}

// finished is the length of the blocks that later text cannot change: up to the
// last unindented line that follows a blank one, outside a code fence.
func finished(source string) int {
	end, offset, fence, afterBlank := 0, 0, "", false
	for line := range strings.Lines(source) {
		trimmed := strings.TrimSpace(line)
		if fence == "" && afterBlank && trimmed != "" && line[0] == trimmed[0] {
			end = offset
		}
		switch marks := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]; {
		case fence == "" && len(marks) >= 3:
			fence = marks
		case fence != "" && marks == trimmed && strings.HasPrefix(marks, fence):
			fence = ""
		}
		afterBlank = trimmed == ""
		offset += len(line)
	}
	return end
}
