// Package player is the full-screen view of a recorded session.
package player

import (
	"context"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"cinch/ui/internal/replay"
	"cinch/ui/tui/internal/theme"
)

// The bounds of Options.Speed.
const (
	MinSpeed = 0.125
	MaxSpeed = 32.0
)

// A step is held as long as it took, within these bounds: long enough to be seen, and no wait for a user who had gone away.
const (
	shortestHold = time.Second
	longestHold  = 5 * time.Second
)

// Options say how the view opens.
type Options struct {
	// Step counts from 1.
	Step int
	// Speed is a multiple of the recorded pace.
	Speed    float64
	Play     bool
	Requests bool
}

// Run shows steps until the user quits or ctx ends.
func Run(ctx context.Context, steps []*replay.Step, o Options) error {
	program := tea.NewProgram(newModel(steps, o), tea.WithoutSignalHandler())
	defer context.AfterFunc(ctx, program.Quit)()
	if _, err := program.Run(); err != nil {
		return fmt.Errorf("run the terminal interface: %w", err)
	}
	return ctx.Err()
}

type model struct {
	theme *theme.Theme
	steps []*replay.Step
	// at is the index of the step on screen.
	at    int
	scene *scene
	pane  pane

	speed   float64
	playing bool
	// timer numbers the one tick that counts. Any other was set before a key changed the plan.
	timer int

	width, height int
}

type tickMsg struct{ timer int }

func newModel(steps []*replay.Step, o Options) *model {
	m := &model{theme: theme.Neutral(), steps: steps, speed: o.Speed, playing: o.Play}
	if o.Requests {
		m.pane.tab = requestTab
	}
	m.seek(o.Step - 1)
	return m
}

func (m *model) Init() tea.Cmd { return tea.Batch(tea.RequestBackgroundColor, m.schedule()) }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var next tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.pane.tab %= m.tabs()
		m.pane.stale = true
	case tea.BackgroundColorMsg:
		*m.theme = *theme.New(msg.IsDark())
		m.pane.stale = true
	case tea.KeyPressMsg:
		next = m.key(msg.String())
	case tickMsg:
		if msg.timer == m.timer {
			m.seek(m.at + 1)
			next = m.schedule()
		}
	}
	m.refresh()
	return m, next
}

func (m *model) seek(index int) {
	index = min(max(index, 0), len(m.steps)-1)
	if m.scene != nil && index == m.at {
		return
	}
	if m.scene == nil || index < m.at {
		m.scene = newScene(m.theme, m.pane.unfolded)
	}
	m.at = index
	m.scene.advance(m.steps[:index+1])
	m.pane.open(m.pane.tab)
}

// schedule sets the timer for the next step, if one is to be played.
func (m *model) schedule() tea.Cmd {
	m.timer++
	if m.playing = m.playing && m.at < len(m.steps)-1; !m.playing {
		return nil
	}
	tick := tickMsg{m.timer}
	return tea.Tick(m.hold(), func(time.Time) tea.Msg { return tick })
}

func (m *model) hold() time.Duration {
	recorded := m.steps[m.at+1].Time.Sub(m.steps[m.at].Time)
	return time.Duration(float64(min(max(recorded, shortestHold), longestHold)) / m.speed)
}
