package tui

import (
	tea "charm.land/bubbletea/v2"

	"cinch/ui/tui/internal/panel"
)

func keyHelp() [][2]string {
	return [][2]string{
		{"enter", "Send; during a run, queue"},
		{"ctrl+j, \\ enter", "New line (also shift+enter, alt+enter)"},
		{"↑ ↓", "Earlier requests"},
		{"tab", "Complete; switch between form and composer"},
		{"esc", "Interrupt; decline a form"},
		{"pgup, pgdn", "Scroll (shift+↑↓ by a line)"},
		{"ctrl+o", "Unfold tool output and reasoning"},
		{"ctrl+t", "Switch panels"},
		{"ctrl+c", "Clear or interrupt; twice, quit"},
	}
}

// key handles the keys that work everywhere, and passes the others on.
func (m *model) key(key tea.KeyPressMsg) tea.Cmd {
	armed := m.quitArmed
	m.quitArmed = false
	switch name := key.String(); {
	case name == "ctrl+c" && armed, name == "ctrl+d" && m.composer.Empty() && m.job == nil && m.dialog == nil:
		return tea.Quit
	case name == "ctrl+c":
		m.cancel()
	case name == "ctrl+z":
		return tea.Suspend
	case name == "ctrl+o":
		m.transcript.ToggleFold()
	case name == "ctrl+t" && m.wide():
		m.tab = 1 - m.tab
	case name == "ctrl+t":
		m.tab = (m.tab + 1) % (panel.Count + 1)
	case name == "pgup":
		m.page(-1)
	case name == "pgdown":
		m.page(1)
	case name == "shift+up":
		m.transcript.Scroll(-1)
	case name == "shift+down":
		m.transcript.Scroll(1)
	case m.composer.Completing() && !m.answering():
		return m.input(key)
	case name == "tab" && m.answering() && m.dialog.Completes():
		return m.dialog.Complete(m.options.Workspace)
	case name == "tab" && m.dialog != nil:
		m.composing = !m.composing
	case name == "esc" && m.tabbed():
		m.tab = 0
	case name == "esc" && m.job != nil:
		m.job.interrupt()
	case name == "esc" && !m.answering():
		m.composing = false
		m.transcript.Follow()
	default:
		return m.input(key)
	}
	return nil
}

// cancel is a first Ctrl+C.
func (m *model) cancel() {
	m.quitArmed = true
	switch {
	case !m.composer.Empty():
		m.composer.Clear()
		m.composing = false
	case m.job != nil:
		m.job.interrupt()
	}
}

func (m *model) page(pages int) {
	if m.dialog == nil || !m.dialog.Scroll(pages) {
		m.transcript.Page(pages)
	}
}

// answering reports whether the dialog has the keys.
func (m *model) answering() bool { return m.dialog != nil && !m.composing }

// input gives a key or a paste to the dialog or to the composer.
func (m *model) input(msg tea.Msg) tea.Cmd {
	if m.answering() && m.dialog.Takes(msg) {
		outcome := m.dialog.Update(msg)
		switch {
		case outcome == nil:
		case outcome.Input == nil:
			m.dialog = nil
		default:
			return m.start(*outcome.Input)
		}
		return nil
	}
	wasEmpty := m.composer.Empty()
	var sent string
	switch msg := msg.(type) {
	case tea.PasteMsg:
		m.composer.Paste(msg.Content)
	case tea.KeyPressMsg:
		sent = m.composer.Key(msg)
	}
	m.composing = !m.composer.Empty()
	switch {
	case sent != "":
		return m.send(sent)
	case wasEmpty && m.composer.Completing():
		return m.listSkills
	}
	return nil
}
