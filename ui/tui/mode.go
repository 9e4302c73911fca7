package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"cinch/engine"
)

var modes = []engine.Mode{engine.AskMode, engine.AutoMode, engine.ReadOnlyMode}

// autoDelay keeps a call from slipping through while the key only passes auto on its way to read-only.
const autoDelay = 2 * time.Second

// setMode takes the next one if it is given no name. It answers no form that already waits.
func (m *model) setMode(name string) tea.Cmd {
	mode, known := engine.ParseMode(name)
	if name == "" {
		mode = modes[(slices.Index(modes, m.shownMode())+1)%len(modes)]
	} else if !known {
		m.warn("The modes are read-only, ask and auto.")
		return nil
	}
	m.flash = "[" + mode.String() + "] " + [...]string{"Writes and commands ask first", "Writes and sandboxed commands run unasked", "Writes and commands are refused"}[mode]
	if m.autoSince = (time.Time{}); name != "" || mode != engine.AutoMode {
		m.options.Agent.(Guarded).SetMode(mode)
		return nil
	}
	since := time.Now()
	m.autoSince = since
	return tea.Tick(autoDelay, func(time.Time) tea.Msg {
		return then(func() tea.Cmd {
			if m.autoSince.Equal(since) {
				m.settleMode()
			}
			return nil
		})
	})
}

// settleMode starts the auto mode that the key has rested on.
func (m *model) settleMode() {
	if !m.autoSince.IsZero() {
		m.options.Agent.(Guarded).SetMode(engine.AutoMode)
		m.autoSince = time.Time{}
	}
}

func (m *model) shownMode() engine.Mode {
	if !m.autoSince.IsZero() {
		return engine.AutoMode
	}
	return m.options.Agent.(Guarded).Mode()
}
