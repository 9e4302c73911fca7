package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"cinch/engine"
	"cinch/ui/tui/internal/composer"
)

const (
	unloadPrefix = "/unload "
	skillPrefix  = "/skill:"
	quitAlias    = "/exit"
)

type command struct {
	name, about string
	// run is nil for a command of the engine's.
	run func(*model) tea.Cmd
}

func commands() []command {
	quit := func(*model) tea.Cmd { return tea.Quit }
	return []command{
		{"/help", "List keys and commands", (*model).help},
		{"/continue", "Go on with an unfinished task", (*model).goOn},
		{"/undo", "Restore the files that the last turn changed", nil},
		{"/unload", "Drop a loaded skill", nil},
		{"/quit", "Leave cinch", quit},
		{quitAlias, "Leave cinch", quit},
	}
}

// send runs a command of the screen's own, or gives the text to the agent.
func (m *model) send(request string) tea.Cmd {
	name := strings.Fields(request)[0]
	for _, c := range commands() {
		if c.name == name && c.run != nil {
			return c.run(m)
		}
	}
	if m.job != nil {
		m.queue = append(m.queue, request)
		return nil
	}
	return m.start(engine.Input{Text: request})
}

func (m *model) help() tea.Cmd {
	rows := [][2]string{{"/NAME request", "Load a skill and run the request"}}
	for _, c := range commands() {
		if c.name != quitAlias {
			rows = append(rows, [2]string{c.name, c.about})
		}
	}
	m.transcript.Help("Keys and commands", append(keyHelp(), rows...))
	m.transcript.Follow()
	return nil
}

func (m *model) goOn() tea.Cmd {
	switch {
	case m.job != nil:
		m.transcript.Warn("The task is still running.")
	case m.state.Form() != nil:
		m.transcript.Warn("Answer or decline the form first.")
	case !m.state.Unfinished():
		m.transcript.Warn("There is no unfinished task.")
	default:
		return m.start(engine.Input{})
	}
	return nil
}

// complete lists what a draft could become: an exact match, then prefixes, then the rest.
func (m *model) complete(draft string) []composer.Suggestion {
	var exact, prefixed, others []composer.Suggestion
	for _, s := range m.candidates(draft) {
		switch {
		case s.Text == draft:
			exact = append(exact, s)
		case strings.HasPrefix(s.Text, draft):
			prefixed = append(prefixed, s)
		case strings.Contains(s.Text, draft[1:]):
			others = append(others, s)
		}
	}
	return slices.Concat(exact, prefixed, others)
}

func (m *model) candidates(draft string) []composer.Suggestion {
	var all []composer.Suggestion
	if strings.HasPrefix(draft, unloadPrefix) {
		for _, name := range m.state.Loaded {
			all = append(all, composer.Suggestion{Text: unloadPrefix + name})
		}
		return all
	}
	if !strings.HasPrefix(draft, "/") || strings.ContainsAny(draft, " \n") {
		return nil
	}
	taken, briefs := map[string]bool{}, map[string]string{}
	for _, c := range commands() {
		if c.name != quitAlias || draft != "/" {
			all = append(all, composer.Suggestion{Text: c.name, About: c.about})
		}
		taken[c.name] = true
	}
	for _, entry := range m.library.Menu {
		briefs[entry.Name] = entry.Brief
	}
	for _, name := range m.skills {
		call := "/" + name
		if taken[call] || strings.HasPrefix(draft, skillPrefix) {
			call = skillPrefix + name
		}
		all = append(all, composer.Suggestion{Text: call, About: briefs[name]})
	}
	return all
}
