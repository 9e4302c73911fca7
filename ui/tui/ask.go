package tui

import (
	"context"
	"io"
	"strings"

	tea "charm.land/bubbletea/v2"

	"cinch/engine/form"
	"cinch/ui/tui/internal/dialog"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

// Ask shows one form below the cursor, outside the full interface. Ctrl+C leaves it unanswered, with context.Canceled.
func Ask(ctx context.Context, f form.Form, in io.Reader, out io.Writer) (form.Answer, error) {
	look := theme.Neutral()
	p := &lone{look: look, dialog: dialog.New(look, f)}
	if _, err := tea.NewProgram(p, tea.WithContext(ctx), tea.WithInput(in), tea.WithOutput(out), tea.WithoutSignalHandler()).Run(); err != nil {
		return form.Answer{}, err
	}
	if p.outcome == nil {
		return form.Answer{}, context.Canceled
	}
	return *p.outcome.Input.Answer, nil
}

// lone is a dialog as a program of its own.
type lone struct {
	look          *theme.Theme
	dialog        *dialog.Dialog
	outcome       *dialog.Outcome
	width, height int
}

func (*lone) Init() tea.Cmd { return tea.RequestBackgroundColor }

func (p *lone) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.width, p.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		*p.look = *theme.New(msg.IsDark())
	case tea.PasteMsg:
		return p, p.pass(msg)
	case dialog.Completion:
		p.dialog.Completed(msg)
	case tea.KeyPressMsg:
		switch msg.String() {
		case "ctrl+c":
			return p, tea.Quit
		case "tab":
			if p.dialog.Completes() {
				return p, p.dialog.Complete(".")
			}
		case "pgup":
			p.dialog.Scroll(-1)
		case "pgdown":
			p.dialog.Scroll(1)
		default:
			return p, p.pass(msg)
		}
	}
	return p, nil
}

func (p *lone) pass(msg tea.Msg) tea.Cmd {
	if p.outcome == nil && p.dialog.Takes(msg) {
		if p.outcome = p.dialog.Update(msg); p.outcome != nil {
			return tea.Quit
		}
	}
	return nil
}

func (p *lone) View() tea.View {
	const minWidth, minHeight = 20, 8
	if p.outcome != nil || p.width == 0 {
		return tea.NewView("")
	}
	lines := p.dialog.View(max(p.width, minWidth), max(p.height-2, minHeight), true)
	keys := " " + p.look.Keys(append(p.dialog.Keys(), "ctrl+c", "leave it waiting")...)
	return tea.NewView(strings.Join(append(lines, text.Cut(keys, p.width)), "\n"))
}
