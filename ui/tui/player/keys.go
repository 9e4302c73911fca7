package player

import (
	tea "charm.land/bubbletea/v2"
)

func keyHelp() [][2]string {
	return [][2]string{
		{"← →, h l", "A step back or forth"},
		{"shift+← →", "Ten steps"},
		{"home, end", "The first or the last step"},
		{"space", "Play or pause"},
		{"+ -", "Twice or half as fast"},
		{"tab, 1 to 4", "Switch the view"},
		{"↑ ↓, k j", "Scroll by a line"},
		{"pgup, pgdn", "Scroll by a page"},
		{"g, G", "Scroll to the top or the end"},
		{"n", "Back to what is new in the request"},
		{"ctrl+o", "Unfold long output"},
		{"q, esc", "Quit"},
	}
}

func (m *model) key(name string) tea.Cmd {
	switch name {
	case "?":
		m.pane.help = !m.pane.help
		m.pane.open(m.pane.tab)
	case "q", "esc":
		if m.pane.help {
			return m.key("?")
		}
		return tea.Quit
	case "ctrl+c", "ctrl+d":
		return tea.Quit
	case "ctrl+z":
		return tea.Suspend
	case "space":
		if m.playing = !m.playing; m.playing && m.at == len(m.steps)-1 {
			m.seek(0)
		}
		return m.schedule()
	case "+", "=":
		m.speed = min(m.speed*2, MaxSpeed)
		return m.schedule()
	case "-", "_":
		m.speed = max(m.speed/2, MinSpeed)
		return m.schedule()
	case "tab", "ctrl+t":
		m.show((m.pane.tab + 1) % m.tabs())
	case "shift+tab":
		m.show((m.pane.tab + m.tabs() - 1) % m.tabs())
	case "1", "2", "3", "4":
		m.show(min(tab(name[0]-'1'), m.tabs()-1))
	case "n":
		m.show(requestTab)
	case "ctrl+o":
		m.pane.unfolded, m.pane.stale = !m.pane.unfolded, true
		m.scene.transcript.ToggleFold()
	default:
		return m.move(name)
	}
	return nil
}

func (m *model) show(t tab) {
	m.pane.help = false
	m.pane.open(t)
}

// move steps or scrolls. Either pauses, since the user wants to read.
func (m *model) move(name string) tea.Cmd {
	const far = 1 << 30
	_, rows := m.paneSize()
	page := max(rows-2, 1)
	steps := map[string]int{"left": -1, "h": -1, "right": 1, "l": 1, "shift+left": -10, "shift+right": 10, "home": -len(m.steps), "end": len(m.steps)}[name]
	lines := map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -page, "pgdown": page, "g": -far, "G": far}[name]
	switch {
	case steps != 0:
		m.pane.help = false
		m.seek(m.at + steps)
		m.pane.stale = true
	case lines == 0:
		return nil
	case m.showsTranscript():
		m.scene.transcript.Scroll(lines)
	default:
		m.pane.top += lines
	}
	m.playing = false
	return m.schedule()
}
