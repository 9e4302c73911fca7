package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"cinch/engine/form"
	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/panel"
	"cinch/ui/tui/internal/text"
)

const (
	minWidth, minHeight   = 30, 10
	wideWidth, wideHeight = 100, 22
	minColumn, maxColumn  = 38, 58
	// minTranscript is the height below which the strip gives way.
	minTranscript = 3
)

// wide reports whether the panels fit beside the transcript.
func (m *model) wide() bool { return m.width >= wideWidth && m.height >= wideHeight }

// tabbed reports whether a panel stands in the transcript's place.
func (m *model) tabbed() bool { return !m.wide() && m.tab > 0 }

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true}
	if m.width < minWidth || m.height < minHeight {
		view.Content = text.Cut("Window too small", m.width)
		return view
	}
	width, height := m.width, m.height-1
	if m.overlay != nil && m.overlay.placement() == whole {
		lines, cursor := m.overlay.view(width, height)
		view.Content, view.Cursor = strings.Join(append(text.Rows(lines, height), m.status()), "\n"), cursor
		return view
	}
	var column []string
	if m.wide() && m.tab == 0 {
		side := min(max(m.width/3, minColumn), maxColumn)
		column, width = m.board().Column(side, height), width-side-1
	}
	bottom, cursor := m.bottom(width, height)
	if extra := len(bottom) - height; extra > 0 {
		bottom, cursor = bottom[extra:], nil
	}
	lines := append(m.top(width, height-len(bottom)), bottom...)
	if cursor != nil {
		cursor.Y += height - len(bottom)
	}
	for i, line := range column {
		lines[i] = text.Fit(lines[i], width) + " " + line
	}
	view.Content, view.Cursor = strings.Join(append(lines, m.status()), "\n"), cursor
	return view
}

func (m *model) board() panel.Board {
	board := panel.Board{Theme: m.theme, State: m.state, Library: panel.Library(m.library), Standing: m.standing}
	if cursor, ok := m.overlay.(*stepCursor); ok {
		board.Selected = cursor.step
	}
	if m.job != nil {
		board.Now = time.Now()
	}
	return board
}

// top is the transcript, under the strip or behind a tab on a narrow screen.
func (m *model) top(width, height int) []string {
	if m.tabbed() {
		return text.Rows(m.board().Tab(m.tab-1, width, height), height)
	}
	var lines []string
	if !m.wide() {
		if strip := m.board().Strip(width); height-len(strip) >= minTranscript {
			lines = strip
		}
	}
	m.transcript.Resize(width-2, max(height-len(lines)-1, 0))
	for _, line := range m.transcript.View() {
		lines = append(lines, " "+text.Cut(line, width-1))
	}
	if m.transcript.Scrolled() {
		lines = append(lines, text.Spread("", m.theme.Accent.Render("↓ more below (pgdn) "), width))
	}
	return text.Rows(lines, height)
}

// bottom is the dialog, the queue and the composer. The cursor is relative to its first line.
func (m *model) bottom(width, height int) ([]string, *tea.Cursor) {
	var above, box []string
	var cursor *tea.Cursor
	if m.overlay != nil && m.overlay.placement() == docked {
		return m.overlay.view(width, height)
	}
	above = m.letters(width)
	if !m.answering() || !m.composer.Empty() {
		box, cursor = m.composer.View(width, !m.answering() && m.overlay == nil, m.placeholder())
	}
	if m.dialog != nil {
		above = slices.Concat(m.dialog.View(width, height-len(above)-len(box), m.answering() && m.overlay == nil), above)
	}
	if cursor != nil {
		cursor.Y += len(above)
	}
	return append(above, box...), cursor
}

// letters has a line for those that steer, and one for those that wait.
func (m *model) letters(width int) (lines []string) {
	var steering, queued []string
	for _, l := range m.outbox.all() {
		if l.steers {
			steering = append(steering, l.text)
		} else {
			queued = append(queued, l.text)
		}
	}
	for i, texts := range [][]string{steering, queued} {
		if label := []string{" at the next step: ", " queued: "}[i]; len(texts) > 0 {
			lines = append(lines, m.theme.Muted.Render(label+plain.Line(strings.Join(texts, " ¶ "), width-len(label)-1)))
		}
	}
	return lines
}

func (m *model) placeholder() string {
	switch {
	case m.job != nil:
		return "Type to steer: enter joins this task, tab queues a new one"
	case m.state.Form() != nil && m.state.Form().Kind == form.Handover:
		return "What you send guides the task"
	case m.dialog != nil:
		return "A new request declines the form"
	case m.state.Unfinished():
		return "/continue goes on with the task, or ask something new"
	}
	return "Ask anything, or type / for skills"
}
