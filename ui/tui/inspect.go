package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"cinch/ui/internal/replay"
	"cinch/ui/tui/internal/pen"
	"cinch/ui/tui/internal/task"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

// stepCursor gives the keys to the Steps panel.
type stepCursor struct {
	m    *model
	step *task.Step
}

func (m *model) focusSteps() tea.Cmd {
	if len(m.state.Steps) == 0 {
		m.inspect("", nil)
		return nil
	}
	if m.tab = 1; m.wide() {
		m.tab = 0
	}
	m.overlay = &stepCursor{m, m.state.Steps[len(m.state.Steps)-1]}
	return nil
}

func (*stepCursor) placement() placement { return unseen }

func (*stepCursor) view(int, int) ([]string, *tea.Cursor) { return nil, nil }

func (c *stepCursor) update(msg tea.Msg) tea.Cmd {
	steps := c.m.state.Steps
	switch name := keyName(msg); {
	case name == "enter":
		c.m.inspect(c.step.Call.ID, c)
	case (name == "up" || name == "down") && len(steps) > 0:
		to := slices.Index(steps, c.step) + map[string]int{"up": -1, "down": 1}[name]
		c.step = steps[max(min(to, len(steps)-1), 0)]
	default:
		// Any other key was meant for the screen.
		c.m.closeOverlay()
		if name != "ctrl+s" {
			return c.m.route(msg)
		}
	}
	return nil
}

func (*stepCursor) keys() []string { return []string{"↑↓", "move", "enter", "open", "esc", "back"} }

// inspector shows one step of the session as a replay does: what happened, and the exact request.
type inspector struct {
	theme   *theme.Theme
	steps   []*replay.Step
	at      int
	request bool
	// call is the one to scroll to, and under is the overlay that Esc returns to.
	call  string
	under overlay
	pager
}

// inspect opens the step of a call, or else the last.
func (m *model) inspect(call string, under overlay) {
	steps := replay.Steps(m.events)
	if len(steps) == 0 {
		m.warn("There is no step to show yet.")
		return
	}
	at := slices.IndexFunc(steps, func(step *replay.Step) bool {
		return slices.ContainsFunc(step.Calls, func(c *replay.Call) bool { return c.ID == call })
	})
	m.overlay = &inspector{theme: m.theme, steps: steps, at: (at + len(steps)) % len(steps), call: call, under: under}
}

func (*inspector) placement() placement { return whole }

func (i *inspector) update(msg tea.Msg) tea.Cmd {
	switch name := keyName(msg); name {
	case "tab", "shift+tab":
		i.request, i.pager = !i.request, pager{}
	case "left":
		i.at, i.pager = max(i.at-1, 0), pager{}
	case "right":
		i.at, i.pager = min(i.at+1, len(i.steps)-1), pager{}
	default:
		i.scroll(name)
	}
	return nil
}

func (i *inspector) view(width, height int) ([]string, *tea.Cursor) {
	t, step := i.theme, i.steps[i.at]
	lines := i.page(t, width-theme.BoxFrame, height-2, func(width int) ([]string, int) {
		p := pen.Pen{Theme: t, Width: width, Unfolded: true}
		if i.request {
			return p.Request(step.Request)
		}
		return p.Step(step), p.LineOf(step, i.call)
	})
	tabs := []string{t.Accent.Bold(true).Render("[Step]"), t.Muted.Render("Request")}
	if i.request {
		tabs = []string{t.Muted.Render("Step"), t.Accent.Bold(true).Render("[Request]")}
	}
	note := fmt.Sprintf("step %d of %d%s", i.at+1, len(i.steps), i.place())
	return t.Box(t.Accent, strings.Join(tabs, "  "), t.Muted.Render(note), text.Rows(lines, height-2), width), nil
}

func (*inspector) keys() []string {
	return []string{"↑↓", "scroll", "←→", "other steps", "tab", "step or request", "esc", "back"}
}
