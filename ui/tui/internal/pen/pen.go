// Package pen draws the steps of a recorded session.
package pen

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"cinch/ui/internal/plain"
	"cinch/ui/internal/replay"
	"cinch/ui/tui/internal/markdown"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

const (
	labelWidth  = 10
	foldedLines = 8
	// leadIn is how many lines of a request show above its first new one.
	leadIn = 3
)

// Pen draws sections at one width.
type Pen struct {
	*theme.Theme
	Width    int
	Unfolded bool
}

// Ink is the style of a tone.
func (p Pen) Ink(tone replay.Tone) lipgloss.Style {
	switch tone {
	case replay.Accent:
		return p.Accent
	case replay.Skill:
		return p.Skill
	case replay.Good:
		return p.Good
	case replay.Warn:
		return p.Warn
	case replay.Bad:
		return p.Bad
	case replay.Muted:
		return p.Muted
	}
	return p.Plain
}

// heading puts the note beside the title, or under it where there is no room.
func (p Pen) heading(h replay.Heading) []string {
	title := p.Ink(h.Tone).Render(h.Mark) + " " + p.Strong.Render(strings.TrimSpace(h.Title+" "+plain.Line(h.Subject, p.Width)))
	note := text.Paint(p.Muted, text.Wrap(h.Note, p.Width-2))
	switch {
	case h.Note == "":
		return []string{title}
	case len(note) == 1 && text.Width(title+note[0])+2 <= p.Width:
		return []string{title + "  " + note[0]}
	}
	return append([]string{title}, text.Hang("  ", "  ", note)...)
}

// Step draws all that happened in one.
func (p Pen) Step(step *replay.Step) []string { return p.sections(step, step.Sections()) }

func (p Pen) sections(step *replay.Step, sections []replay.Section) (lines []string) {
	if step.Request != nil {
		lines = p.heading(step.Request.Summary())
	}
	for _, section := range sections {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, p.heading(section.Heading)...)
		for _, part := range section.Parts {
			lines = append(lines, p.part(part)...)
		}
	}
	return lines
}

// LineOf is where Step draws a call, or 0.
func (p Pen) LineOf(step *replay.Step, call string) int {
	sections := step.Sections()
	at := slices.IndexFunc(sections, func(s replay.Section) bool { return s.Call != "" && s.Call == call })
	if at < 0 {
		return 0
	}
	return len(p.sections(step, sections[:at]))
}

func (p Pen) part(part replay.Part) []string {
	if part.Label == "" {
		return text.Hang("  ", "  ", p.body(part, p.Width-2))
	}
	lines := p.body(part, p.Width-2-labelWidth)
	if !p.Unfolded && len(lines) > foldedLines+1 {
		lines = append(lines[:foldedLines], p.Muted.Render("… "+text.Count(len(lines)-foldedLines, "more line")+" (ctrl+o)"))
	}
	return text.Hang("  "+p.Muted.Render(text.Fit(part.Label, labelWidth)), strings.Repeat(" ", 2+labelWidth), lines)
}

func (p Pen) body(part replay.Part, width int) []string {
	switch part.Syntax {
	case replay.Diff:
		return p.Diff(part.Text, width)
	case replay.Markdown:
		return markdown.New(p.Theme, width).Render(part.Text)
	case replay.Code:
		return text.Paint(p.Ink(part.Tone), text.Verbatim(part.Text, width))
	}
	return text.Paint(p.Ink(part.Tone), text.Wrap(part.Text, width))
}

// Request is never folded. It starts near its first new line, which a sign marks as well as a colour.
func (p Pen) Request(request *replay.Request) (lines []string, start int) {
	if request == nil {
		return text.Paint(p.Muted, text.Wrap("Nothing was sent to the model in this step.", p.Width)), 0
	}
	lines, start = p.heading(request.Summary()), -1
	for _, section := range request.Sections() {
		lines = append(append(lines, ""), p.heading(section.Heading)...)
		for _, part := range section.Parts {
			gutter, ink := p.Line.Render("│ "), p.Muted
			if part.New {
				if gutter, ink = p.Good.Render("+ "), p.Plain; start < 0 {
					start = max(len(lines)-leadIn, 0)
				}
			}
			lines = append(lines, text.Hang(gutter, gutter, text.Paint(ink, text.Verbatim(part.Text, p.Width-2)))...)
		}
	}
	return lines, start
}
