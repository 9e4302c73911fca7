package tui

import (
	"fmt"

	"cinch/ui/tui/internal/theme"
)

// pager scrolls lines that are drawn once for each width and theme. The zero value draws anew.
type pager struct {
	lines            []string
	width, rows, top int
	palette          theme.Palette
}

// page returns the lines in view. draw also gives the line to start at.
func (p *pager) page(t *theme.Theme, width, rows int, draw func(width int) ([]string, int)) []string {
	if width != p.width || t.Palette != p.palette {
		lines, start := draw(width)
		if p.lines = lines; p.width == 0 {
			p.top = start
		}
		p.width, p.palette = width, t.Palette
	}
	p.rows, p.top = rows, max(min(p.top, len(p.lines)-rows), 0)
	return p.lines[p.top:min(p.top+rows, len(p.lines))]
}

func (p *pager) scroll(key string) {
	page := max(p.rows-2, 1)
	p.top += map[string]int{"up": -1, "down": 1, "pgup": -page, "pgdown": page, "space": page, "home": -len(p.lines), "end": len(p.lines)}[key]
}

// place is empty when all lines show.
func (p *pager) place() string {
	if len(p.lines) <= p.rows {
		return ""
	}
	return fmt.Sprintf(" · lines %d–%d of %d", p.top+1, min(p.top+p.rows, len(p.lines)), len(p.lines))
}
