// Package theme holds the colours, marks and frames that the whole screen shares.
package theme

import (
	"math"
	"strings"

	"charm.land/lipgloss/v2"

	"cinch/ui/tui/internal/text"
)

// Palette names each colour by its role, as hex.
type Palette struct{ Accent, Skill, Good, Warn, Bad, Muted, Line string }

// Theme is shared by pointer, and replaced in place once the terminal tells its background.
// Body text keeps the terminal's own colours.
type Theme struct {
	Palette Palette

	Plain, Strong, Accent, Skill, Good, Warn, Bad, Muted, Line lipgloss.Style
}

// New makes the theme for a dark or a light background.
func New(dark bool) *Theme {
	p := Palette{Accent: "#1f5fd0", Skill: "#7a3fc8", Good: "#1a7f37", Warn: "#9a6700", Bad: "#cf222e", Muted: "#666666", Line: "#b8b8b8"}
	if dark {
		p = Palette{Accent: "#82aaff", Skill: "#c8a2ff", Good: "#7fd18b", Warn: "#f0c674", Bad: "#ff8484", Muted: "#9c9c9c", Line: "#505050"}
	}
	return of(p)
}

// Neutral can be read on either background. It stays where the terminal does not tell its own, as under tmux 3.3.
func Neutral() *Theme {
	return of(Palette{Accent: "#3b82f6", Skill: "#a265e8", Good: "#259a48", Warn: "#b57d00", Bad: "#ec4c52", Muted: "#808080", Line: "#808080"})
}

func of(p Palette) *Theme {
	ink := func(hex string) lipgloss.Style { return lipgloss.NewStyle().Foreground(lipgloss.Color(hex)) }
	return &Theme{
		Palette: p,
		Plain:   lipgloss.NewStyle(), Strong: lipgloss.NewStyle().Bold(true),
		Accent: ink(p.Accent), Skill: ink(p.Skill), Good: ink(p.Good), Warn: ink(p.Warn),
		Bad: ink(p.Bad), Muted: ink(p.Muted), Line: ink(p.Line),
	}
}

// BoxFrame is the width that a Box takes from its content.
const BoxFrame = 4

// Box frames lines. The title and the note, both already styled, sit in the top edge.
func (t *Theme) Box(edge lipgloss.Style, title, note string, lines []string, width int) []string {
	if title != "" {
		title = " " + text.Cut(title, width-6) + " "
	}
	if note != "" {
		note = " " + note + " "
	}
	if text.Width(title+note) > width-BoxFrame {
		note = ""
	}
	rule := func(n int) string { return strings.Repeat("─", max(n, 0)) }
	side := edge.Render("│")
	box := []string{edge.Render("╭─") + title + edge.Render(rule(width-BoxFrame-text.Width(title+note))) + note + edge.Render("─╮")}
	for _, line := range lines {
		box = append(box, side+" "+text.Fit(line, width-BoxFrame)+" "+side)
	}
	return append(box, edge.Render("╰"+rule(width-2)+"╯"))
}

// Meter draws part of whole as a bar.
func (t *Theme) Meter(ink lipgloss.Style, part, whole, width int) string {
	width = max(width, 0)
	filled := 0
	if whole > 0 {
		// In floats, since a replayed file can hold numbers whose product overflows.
		filled = min(width, int(math.Ceil(float64(min(max(part, 0), whole))*float64(width)/float64(whole))))
	}
	return ink.Render(strings.Repeat("━", filled)) + t.Line.Render(strings.Repeat("─", width-filled))
}

// Diff colours a unified diff. Long lines are wrapped, never cut.
func (t *Theme) Diff(diff string, width int) []string {
	var lines []string
	inHunk := false
	for line := range strings.SplitSeq(strings.TrimSuffix(diff, "\n"), "\n") {
		ink := t.Plain
		switch {
		case strings.HasPrefix(line, "@@"):
			ink, inHunk = t.Accent, true
		case !inHunk && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")):
			ink = t.Muted
		case strings.HasPrefix(line, "+"):
			ink = t.Good
		case strings.HasPrefix(line, "-"):
			ink = t.Bad
		}
		// The hook keeps a wrapped tail from passing for a line of its own.
		lines = append(lines, text.Hang("", t.Muted.Render("↪"), text.Paint(ink, text.Verbatim(line+"\n", width-1)))...)
	}
	return lines
}

// Keys lists pairs of a key and what it does.
func (t *Theme) Keys(pairs ...string) string {
	var hints []string
	for i := 0; i+1 < len(pairs); i += 2 {
		hints = append(hints, pairs[i]+" "+t.Muted.Render(pairs[i+1]))
	}
	return strings.Join(hints, t.Line.Render(" · "))
}
