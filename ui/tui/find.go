package tui

import (
	tea "charm.land/bubbletea/v2"

	"cinch/ui/tui/internal/picker"
	"cinch/ui/tui/internal/theme"
)

// finder searches the transcript, from its end backwards.
type finder struct {
	m     *model
	query picker.Query
	// note says why the view did not move.
	note string
}

func (m *model) find(query string) tea.Cmd {
	f := &finder{m: m, query: picker.Query(query)}
	m.overlay = f
	if m.tabbed() {
		m.tab = 0
	}
	f.restart()
	return nil
}

func (f *finder) restart() {
	f.m.transcript.StartFinding(string(f.query))
	if f.note = ""; f.query != "" {
		f.next(-1, "no match")
	}
}

func (f *finder) next(direction int, otherwise string) {
	if f.note = ""; !f.m.transcript.FindNext(direction) {
		f.note = otherwise
	}
}

func (*finder) placement() placement { return docked }

func (f *finder) update(msg tea.Msg) tea.Cmd {
	switch keyName(msg) {
	case "enter", "up", "ctrl+f":
		f.next(-1, "no earlier match")
	case "down":
		f.next(1, "no later match")
	case "pgup":
		f.m.transcript.Page(-1)
	case "pgdown":
		f.m.transcript.Page(1)
	default:
		if f.query.Edit(msg) {
			f.restart()
		}
	}
	return nil
}

func (f *finder) view(width, _ int) ([]string, *tea.Cursor) {
	t, note := f.m.theme, ""
	if f.note != "" {
		note = t.Warn.Render(f.note)
	}
	line, column := f.query.View(t, "Search the transcript, folded output too", width-theme.BoxFrame)
	return t.Box(t.Accent, t.Strong.Render("Find"), note, []string{line}, width), tea.NewCursor(theme.BoxFrame/2+column, 1)
}

func (*finder) keys() []string {
	return []string{"↓", "later", "enter ↑", "earlier", "esc", "close"}
}
