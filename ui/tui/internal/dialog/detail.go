package dialog

import (
	"fmt"
	"slices"
	"strings"

	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

// prose is the syntax of a report, which is broken between words.
const prose = "prose"

// detail is all that stands above the field: the form's title, what it covers, and the
// field's label. It scrolls when it does not fit, and says so.
type detail struct {
	heading, source, syntax string

	drawnFor layout
	lines    []string
	// intro counts the lines before the label.
	intro int
	// rows is how many lines show at once, from offset. It is zero when all fit.
	rows, offset int
}

type layout struct {
	label   string
	width   int
	palette theme.Palette
}

func (d *detail) scroll(pages int) bool {
	d.offset = max(min(d.offset+pages*d.rows, len(d.lines)-d.rows), 0)
	return d.rows > 0
}

func (d *detail) view(t *theme.Theme, label string, width, height int) []string {
	if now := (layout{label, width, t.Palette}); now != d.drawnFor {
		d.draw(t, label, width)
		if d.drawnFor.label != label {
			d.offset = 0
		}
		d.drawnFor = now
	}
	if len(d.lines) <= height {
		d.rows = 0
		return d.lines
	}
	d.rows = max(height-1, 1)
	d.scroll(0)
	end := min(d.offset+d.rows, len(d.lines))
	place := fmt.Sprintf("lines %d–%d of %d · pgup/pgdn scroll", d.offset+1, end, len(d.lines))
	if end < len(d.lines) {
		place = "↓ more: " + place
	}
	return append(slices.Clone(d.lines[d.offset:end]), t.Warn.Render(place))
}

func (d *detail) draw(t *theme.Theme, label string, width int) {
	d.lines = nil
	if d.heading != "" {
		d.lines = text.Paint(t.Strong, text.Wrap(d.heading, width))
	}
	if d.source != "" {
		d.lines = append(append(d.lines, d.covered(t, width)...), "")
	}
	d.intro = len(d.lines)
	if label != "" {
		d.lines = append(d.lines, text.Paint(t.Strong, text.Wrap(label, width))...)
	}
}

func (d *detail) covered(t *theme.Theme, width int) []string {
	switch d.syntax {
	case "diff":
		return t.Diff(d.source, width)
	case prose:
		var lines []string
		for line := range strings.Lines(d.source) {
			lines = append(lines, text.Hang("", "  ", text.Wrap(line, width-2))...)
		}
		return lines
	case "sh":
		var lines []string
		mark := "$ "
		for line := range strings.Lines(d.source) {
			lines = append(lines, text.Hang(t.Muted.Render(mark), t.Muted.Render("↪ "), text.Paint(t.Accent, text.Verbatim(line, width-2)))...)
			mark = "  "
		}
		return lines
	}
	return text.Verbatim(d.source, width)
}
