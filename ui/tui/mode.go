package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"cinch/engine"
)

var modes = []engine.Mode{engine.AskMode, engine.AutoMode, engine.ReadOnlyMode}

// autoDelay keeps a call from slipping through while the key only passes auto on its way to read-only.
const autoDelay = 2 * time.Second

// setMode takes the next one if it is given no name. It answers no form that already waits.
func (m *model) setMode(name string) tea.Cmd {
	at := slices.IndexFunc(modes, func(mode engine.Mode) bool { return strings.EqualFold(mode.String(), name) })
	if name == "" {
		at = (slices.Index(modes, m.shownMode()) + 1) % len(modes)
	}
	if at < 0 {
		m.warn("The modes are read-only, ask and auto.")
		return nil
	}
	m.flash = "[" + modes[at].String() + "] " + [...]string{"Writes and commands ask first", "Writes and sandboxed commands run unasked", "Writes and commands are refused"}[at]
	if m.autoSince = (time.Time{}); name != "" || modes[at] != engine.AutoMode {
		m.options.Agent.(Guarded).SetMode(modes[at])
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
