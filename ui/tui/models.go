package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize"

	"cinch/engine/setup"
	"cinch/ui/tui/internal/dialog"
	"cinch/ui/tui/internal/picker"
)

func (m *model) pickModel(name string) tea.Cmd {
	switch {
	case !m.idle():
		return nil
	case name != "":
		return m.useModel(name, false)
	}
	c := m.choose("Models", "use", nil, func(item picker.Item) tea.Cmd { return m.useModel(item.Key, false) })
	var pulls bool
	return fetch(m, func() (models []setup.Installed, err error) {
		models, pulls, err = m.options.Models.List(m.ctx)
		return models, err
	}, func(models []setup.Installed) tea.Cmd {
		var items []picker.Item
		for _, one := range models {
			item := picker.Item{Key: one.Name, Mark: markIf(one.Name == m.options.Model), Title: one.Name}
			if one.Size > 0 {
				item.Note = humanize.Bytes(uint64(one.Size))
			}
			items = append(items, item)
		}
		if pulls {
			c.Placeholder = "Type to search, or the name of one to pull"
			c.Last = func(name string) (picker.Item, bool) {
				listed := slices.ContainsFunc(models, func(one setup.Installed) bool { return strings.EqualFold(one.Name, name) })
				return picker.Item{Key: name, Mark: "↓ ", Title: "Pull " + name, Note: "asks first"}, name != "" && !listed
			}
		}
		c.Set(items)
		return nil
	})
}

// useModel runs a second time once the user has agreed to a download.
func (m *model) useModel(name string, agreed bool) tea.Cmd {
	return m.startErrand("opening the model", func(ctx context.Context, e *errand) (then, error) {
		g := &guide{errand: e, agreed: agreed}
		using, err := m.options.Models.Use(ctx, name, g)
		if g.question != "" {
			return func() tea.Cmd {
				m.overlay = &confirmation{m, dialog.Confirm(m.theme, "Download", g.question, g.detail), func() tea.Cmd { return m.useModel(name, true) }}
				return nil
			}, nil
		}
		return func() tea.Cmd {
			m.options.Model, m.options.Window, m.state.Window = using.Model, using.Window, using.Window
			m.transcript.Say("The model is now " + using.Model + ".")
			for _, notice := range using.Notices {
				m.transcript.Warn(notice)
			}
			return nil
		}, err
	})
}

// guide says no to a question that the user has not seen, and keeps it for them.
type guide struct {
	errand           *errand
	agreed           bool
	question, detail string
}

func (g *guide) Confirm(_ context.Context, question, detail string) (bool, error) {
	if !g.agreed {
		g.question, g.detail = question, detail
	}
	return g.agreed, nil
}

func (*guide) Choose(context.Context, string, []string) (int, error) { return 0, nil }

func (g *guide) Progress(p setup.Progress) { g.errand.progress.Store(&p) }

// confirmation is a question of the screen's own.
type confirmation struct {
	m      *model
	dialog *dialog.Dialog
	yes    func() tea.Cmd
}

func (*confirmation) placement() placement { return docked }

func (c *confirmation) update(msg tea.Msg) tea.Cmd {
	if !c.dialog.Takes(msg) {
		return nil
	}
	outcome := c.dialog.Update(msg)
	if outcome == nil {
		return nil
	}
	if c.m.closeOverlay(); outcome.Input == nil {
		return nil
	}
	return c.yes()
}

func (c *confirmation) view(width, height int) ([]string, *tea.Cursor) {
	return c.dialog.View(width, height, true), nil
}

func (c *confirmation) keys() []string { return c.dialog.Keys() }
