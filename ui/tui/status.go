package tui

import (
	"cmp"
	"time"

	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
)

const spinner = "◐◓◑◒"

// status is the last line: the model, what the agent is doing, and as many keys as fit.
func (m *model) status() string {
	left := " " + m.theme.Strong.Render(plain.Line(m.options.Model, m.width/3)) + "  " + m.activity()
	keys := m.hints()
	for len(keys) > 0 && text.Width(left+m.theme.Keys(keys...))+3 > m.width {
		keys = keys[2:]
	}
	return text.Spread(left, m.theme.Keys(keys...), m.width-1)
}

func (m *model) activity() string {
	t := m.theme
	switch {
	case m.job != nil:
		elapsed := time.Since(m.job.phase.began)
		phase := cmp.Or(string(m.job.phase.name), "starting")
		if m.job.stopping {
			phase = "stopping"
		}
		frames := []rune(spinner)
		frame := string(frames[int(elapsed/(2*tickInterval))%len(frames)])
		return t.Accent.Render(frame+" "+phase) + " " + t.Muted.Render(m.job.phase.facts(time.Now()))
	case m.dialog != nil:
		return t.Warn.Render("? waiting for you")
	case m.state.Unfinished():
		return t.Warn.Render("■ stopped")
	}
	return t.Good.Render("● ready")
}

// hints are pairs of a key and its effect. The last are the ones to keep on a narrow screen.
func (m *model) hints() []string {
	switch {
	case m.quitArmed:
		return []string{"ctrl+c", "again to quit"}
	case m.tabbed():
		return []string{"ctrl+t", "next panel", "esc", "close"}
	case m.answering():
		return m.dialog.Keys()
	case m.composer.Completing():
		return []string{"↑↓", "move", "tab", "complete", "esc", "close"}
	case m.dialog != nil:
		return []string{"enter", "send instead", "tab", "answer"}
	case m.job != nil:
		return []string{"ctrl+o", "unfold", "ctrl+t", "panels", "esc", "interrupt"}
	}
	return []string{"ctrl+j", "new line", "ctrl+o", "unfold", "ctrl+t", "panels", "/help", "keys"}
}
