package tui

import (
	"cmp"
	"fmt"
	"time"

	"cinch/engine"
	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
)

const spinner = "◐◓◑◒"

// status is the last line: the model, what the agent is doing, and as many keys as fit.
func (m *model) status() string {
	if m.flash != "" {
		return text.Cut(" "+m.activity()+"  "+m.theme.Warn.Render(plain.Line(m.flash, m.width)), m.width-1)
	}
	left := " " + m.theme.Strong.Render(plain.Line(m.options.Model, m.width/3)) + m.mode() + "  " + m.activity()
	keys := m.hints()
	// An overlay's keys are the only way to learn of them.
	if m.overlay != nil && text.Width(left+m.theme.Keys(keys...))+3 > m.width {
		left = " " + m.activity()
	}
	for len(keys) > 0 && text.Width(left+m.theme.Keys(keys...))+3 > m.width {
		keys = keys[2:]
	}
	return text.Spread(left, m.theme.Keys(keys...), m.width-1)
}

func (m *model) mode() string {
	if _, ok := m.options.Agent.(Guarded); !ok {
		return ""
	}
	mode, ink := m.shownMode(), m.theme.Muted
	if mode != engine.AskMode {
		ink = m.theme.Warn.Bold(true)
	}
	return "  " + ink.Render("["+mode.String()+"]")
}

func spin(since time.Time) string {
	frames := []rune(spinner)
	return string(frames[int(time.Since(since)/tickInterval)%len(frames)])
}

func (m *model) activity() string {
	t := m.theme
	switch {
	case m.errand != nil:
		p := m.errand.progress.Load()
		line := t.Accent.Render(spin(m.errand.began) + " " + plain.Line(p.Label, m.width/3))
		if p.Total > 0 {
			line += " " + t.Meter(t.Accent, int(p.Done*100/p.Total), 100, 10) + fmt.Sprintf(" %d%%", p.Done*100/p.Total)
		}
		return line
	case m.job != nil:
		phase := cmp.Or(string(m.job.phase.name), "starting")
		if m.job.stopping {
			phase = "stopping"
		}
		return t.Accent.Render(spin(m.job.phase.began)+" "+phase) + " " + t.Muted.Render(m.job.phase.facts(time.Now()))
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
	case m.overlay != nil:
		return m.overlay.keys()
	case m.errand != nil:
		return []string{"esc", "cancel"}
	case m.tabbed() && m.tab == 1:
		return []string{"enter", "open", "ctrl+t", "next panel", "esc", "close"}
	case m.tabbed():
		return []string{"ctrl+t", "next panel", "esc", "close"}
	case m.answering():
		return m.dialog.Keys()
	case m.composer.Completing():
		return []string{"↑↓", "move", "tab", "complete", "esc", "close"}
	case m.dialog != nil:
		return []string{"enter", "send instead", "tab", "answer"}
	case m.job != nil:
		return []string{"ctrl+t", "panels", "ctrl+s", "steps", "ctrl+o", "unfold", "esc", "interrupt"}
	}
	return []string{"shift+tab", "mode", "ctrl+o", "unfold", "ctrl+s", "steps", "ctrl+t", "panels", "/help", "keys"}
}
