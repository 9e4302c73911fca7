package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"cinch/ui/tui/internal/picker"
)

const maxChooserHeight = 15

// chooser is a picker in the composer's place.
type chooser struct {
	*picker.Picker
	// verb says what Enter does.
	verb   string
	chosen func(picker.Item) tea.Cmd
}

func (m *model) choose(title, verb string, items []picker.Item, chosen func(picker.Item) tea.Cmd) *chooser {
	c := &chooser{&picker.Picker{Theme: m.theme, Title: title, Placeholder: "Type to search"}, verb, func(item picker.Item) tea.Cmd {
		m.closeOverlay()
		return chosen(item)
	}}
	c.Set(items)
	m.overlay = c
	return c
}

func (*chooser) placement() placement { return docked }

func (c *chooser) update(msg tea.Msg) tea.Cmd {
	switch item, found := c.Current(); {
	case keyName(msg) == "enter" && found:
		return c.chosen(item)
	case keyName(msg) == "ctrl+r":
		c.Move(1)
	default:
		c.Update(msg)
	}
	return nil
}

func (c *chooser) view(width, height int) ([]string, *tea.Cursor) {
	return c.View(width, min(c.Height(), height, maxChooserHeight))
}

func (c *chooser) keys() []string { return []string{"↑↓", "move", "enter", c.verb, "esc", "close"} }

func (m *model) searchHistory() tea.Cmd {
	var items []picker.Item
	seen := map[string]bool{}
	for _, request := range slices.Backward(m.composer.History()) {
		if !seen[request] {
			items, seen[request] = append(items, picker.Item{Key: request, Title: request}), true
		}
	}
	m.choose("History", "edit", items, func(item picker.Item) tea.Cmd {
		m.composer.Clear()
		m.draft(item.Key)
		return nil
	})
	return nil
}

// draft puts text into the composer, which then has the keys.
func (m *model) draft(text string) {
	m.composer.Set(text)
	m.composing = !m.composer.Empty()
}
