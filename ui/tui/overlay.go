package tui

import tea "charm.land/bubbletea/v2"

// placement is where an overlay is drawn.
type placement int

const (
	// whole covers the screen, docked stands in the composer's place, and unseen only takes the keys.
	whole placement = iota
	docked
	unseen
)

// overlay has the keys until it closes. Esc closes any.
type overlay interface {
	placement() placement
	// update takes a key or a paste.
	update(msg tea.Msg) tea.Cmd
	// view has at most height lines.
	view(width, height int) ([]string, *tea.Cursor)
	keys() []string
}

// then is a message that carries on with work which was done off the screen's goroutine.
type then func() tea.Cmd

// fetch does slow work, and hands its result on. A failure becomes a warning.
func fetch[T any](m *model, work func() (T, error), use func(T) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		result, err := work()
		return then(func() tea.Cmd {
			if err != nil {
				m.warn(err.Error())
				return nil
			}
			return use(result)
		})
	}
}

func (m *model) closeOverlay() {
	m.overlay = nil
	m.transcript.StopFinding()
}

func keyName(msg tea.Msg) string {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		return key.String()
	}
	return ""
}
