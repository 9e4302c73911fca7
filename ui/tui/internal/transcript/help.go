package transcript

import (
	"strings"

	"cinch/ui/tui/internal/text"
)

const helpNameWidth = 22

type helpCell struct {
	title string
	rows  [][2]string
}

func (c helpCell) render(l look) []string {
	lines := []string{l.Strong.Render(c.title)}
	for _, row := range c.rows {
		name := l.Accent.Render(text.Fit(row[0], helpNameWidth))
		lines = append(lines, text.Hang(name, strings.Repeat(" ", helpNameWidth), text.Wrap(row[1], l.width-helpNameWidth-2))...)
	}
	return text.Hang("  ", "  ", lines)
}
