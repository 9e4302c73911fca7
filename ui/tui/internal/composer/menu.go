package composer

import (
	"fmt"

	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

const menuRows = 6

// Suggestion is a whole draft, with a word on what it does. Label, if set, is shown in place of it.
type Suggestion struct{ Text, Label, About string }

func (s Suggestion) label(width int) string {
	if s.Label != "" {
		return plain.Line(s.Label, width-8)
	}
	return plain.Line(s.Text, width/2)
}

type menu struct {
	complete func(draft string) []Suggestion
	items    []Suggestion
	cursor   int
}

func (m *menu) open(draft string) { m.items, m.cursor = m.complete(draft), 0 }

func (m *menu) close() { m.items, m.cursor = nil, 0 }

func (m *menu) move(by int) { m.cursor = (m.cursor + by + len(m.items)) % len(m.items) }

func (m *menu) view(t *theme.Theme, width int) []string {
	if len(m.items) == 0 {
		return nil
	}
	first := max(m.cursor-menuRows+1, 0)
	shown := m.items[first:min(first+menuRows, len(m.items))]
	column := 0
	for _, item := range shown {
		column = max(column, text.Width(item.label(width))+2)
	}
	var rows []string
	for i, item := range shown {
		mark, ink := "  ", t.Plain
		if first+i == m.cursor {
			mark, ink = "› ", t.Accent.Bold(true)
		}
		rows = append(rows, ink.Render(mark+text.Fit(item.label(width), column))+t.Muted.Render(plain.Line(item.About, width)))
	}
	return t.Box(t.Line, "", t.Muted.Render(fmt.Sprintf("%d of %d", m.cursor+1, len(m.items))), rows, width)
}
