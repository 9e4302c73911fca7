package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"cinch/engine/event"
	"cinch/ui/tui/internal/composer"
	"cinch/ui/tui/internal/dialog"
	"cinch/ui/tui/internal/task"
	"cinch/ui/tui/internal/theme"
	"cinch/ui/tui/internal/transcript"
)

const tickInterval = 125 * time.Millisecond

// model routes messages to the parts of the screen.
type model struct {
	ctx     context.Context
	options Options
	theme   *theme.Theme
	state   *task.State
	library Library
	skills  []string

	transcript *transcript.Transcript
	composer   *composer.Composer
	// dialog is nil unless a form is open, and job unless the agent runs.
	dialog *dialog.Dialog
	job    *job
	// submitted is the dialog whose answer the job was given, in case it is refused.
	submitted *dialog.Dialog
	queue     []string

	width, height int
	// composing gives the keys to the composer although a dialog is open.
	composing bool
	// tab is 0 for the usual layout. Above that it hides the column of a wide
	// screen, and counts through the panels on a narrow one.
	tab int
	// quitArmed is set when the last key was Ctrl+C.
	quitArmed bool
}

type (
	tickMsg   struct{ job *job }
	skillsMsg struct {
		names []string
		err   error
	}
)

func newModel(ctx context.Context, o Options) *model {
	m := &model{ctx: ctx, options: o, theme: theme.New(true), state: &task.State{Window: o.Window, MaxSteps: o.MaxSteps}}
	m.transcript = transcript.New(m.theme, m.state)
	m.composer = composer.New(m.theme, m.complete)
	if len(o.History) == 0 {
		m.transcript.Welcome(o.Workspace)
	}
	for _, e := range o.History {
		m.apply(e)
		if user, ok := e.Body.(event.User); ok {
			m.composer.Remember(user.Text)
		}
	}
	for _, notice := range o.Notices {
		m.transcript.Warn(notice)
	}
	m.composer.Set(o.Draft)
	m.offer()
	return m
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.watchLibrary, m.listSkills)
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) { return m, m.route(msg) }

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		wasWide := m.wide()
		m.width, m.height = msg.Width, msg.Height
		if m.wide() != wasWide {
			m.tab = 0
		}
	case tea.BackgroundColorMsg:
		*m.theme = *theme.New(msg.IsDark())
	case tea.KeyPressMsg:
		return m.key(msg)
	case tea.PasteMsg:
		return m.input(msg)
	case dialog.Completion:
		if m.dialog != nil {
			m.dialog.Completed(msg)
		}
	case sigintMsg:
		if m.job == nil {
			return tea.Quit
		}
		m.job.interrupt()
	case progressMsg:
		return m.progress(msg)
	case tickMsg:
		if msg.job == m.job {
			return m.tick()
		}
	case Library:
		m.library = msg
		return m.watchLibrary
	case skillsMsg:
		if msg.err != nil {
			m.transcript.Warn("list skills: " + msg.err.Error())
		} else if !slices.Equal(m.skills, msg.names) {
			m.skills = msg.names
			m.composer.Suggest()
		}
	}
	return nil
}

// tick moves the clock of the current job, and lapses with it.
func (m *model) tick() tea.Cmd {
	msg := tickMsg{m.job}
	return tea.Tick(tickInterval, func(time.Time) tea.Msg { return msg })
}

func (m *model) watchLibrary() tea.Msg {
	select {
	case library, open := <-m.options.Library:
		if open {
			return library
		}
	case <-m.ctx.Done():
	}
	return nil
}

func (m *model) listSkills() tea.Msg {
	names, err := m.options.Agent.SkillNames(m.ctx)
	return skillsMsg{names, err}
}
