package player

import (
	"cinch/ui/tui/internal/panel"
	"cinch/ui/tui/internal/pen"
	"cinch/ui/tui/internal/text"
)

type tab int

const (
	stepTab tab = iota
	requestTab
	transcriptTab
	// stateTab is only on a narrow screen, where the panel has no column.
	stateTab
)

func (t tab) String() string { return [...]string{"Step", "Request", "Transcript", "State"}[t] }

// pane is the scrolling part of the screen. Its lines are drawn once for each step, tab and size.
type pane struct {
	tab            tab
	help, unfolded bool
	lines          []string
	top            int
	// stale is set when lines must be drawn again, and opened when they must also be scrolled to their start.
	stale, opened bool
}

func (p *pane) open(t tab) { p.tab, p.stale, p.opened = t, true, true }

func (m *model) tabs() tab {
	if m.wide() {
		return stateTab
	}
	return stateTab + 1
}

func (m *model) showsTranscript() bool { return m.pane.tab == transcriptTab && !m.pane.help }

func (m *model) refresh() {
	if m.tooSmall() {
		return
	}
	p := &m.pane
	width, rows := m.paneSize()
	if p.stale {
		var start int
		if p.lines, start = m.draw(width, rows); p.opened {
			p.top = start
		}
		p.stale, p.opened = false, false
	}
	p.top = max(min(p.top, len(p.lines)-rows), 0)
}

// draw gives the pane's lines, and the one to show first.
func (m *model) draw(width, rows int) (lines []string, start int) {
	step, pen := m.steps[m.at], pen.Pen{Theme: m.theme, Width: width, Unfolded: m.pane.unfolded}
	switch {
	case m.pane.help:
		for _, row := range keyHelp() {
			lines = append(lines, m.theme.Accent.Render(text.Fit(row[0], 14))+row[1])
		}
		return lines, 0
	case m.pane.tab == transcriptTab:
		m.scene.transcript.Resize(width, rows)
		return nil, 0
	case m.pane.tab == stateTab:
		// The pane scrolls, so the panel need leave nothing out.
		const room = 1000
		return m.board().StateLines(width, room), 0
	case m.pane.tab == requestTab:
		return pen.Request(step.Request)
	}
	return pen.Step(step), 0
}

func (m *model) board() panel.Board { return panel.Board{Theme: m.theme, State: m.scene.state} }
