// Package picker is a list that narrows as the user types.
package picker

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

// Item is one row. Mark is cinch's own, and the other texts are untrusted.
type Item struct {
	Key, Mark, Title, About, Note string
	// Words are searched too, and not shown.
	Words string
	Dim   bool
	// title and all are what is searched, in lower case.
	title, all string
}

// Picker keeps its items' order among equally good matches.
type Picker struct {
	Theme              *theme.Theme
	Title, Placeholder string
	Query              Query
	// Last, if set, gives a row that follows the matches.
	Last func(query string) (Item, bool)

	items, shown []Item
	cursor, top  int
	rows         int
}

// Set replaces the items and the suggestions, and keeps the cursor on the one that it was on.
func (p *Picker) Set(items []Item, suggested ...string) {
	for i, item := range items {
		items[i].title = strings.ToLower(item.Title)
		items[i].all = strings.ToLower(item.Title + " " + item.About + " " + item.Words)
	}
	current, _ := p.Current()
	p.items = items
	p.filter()
	p.Suggest(suggested)
	p.cursor = max(slices.IndexFunc(p.shown, func(item Item) bool { return item.Key == current.Key }), 0)
}

// Suggest adds the items with these keys below the matches, until the query changes.
func (p *Picker) Suggest(keys []string) {
	for _, key := range keys {
		has := func(item Item) bool { return item.Key == key }
		if i := slices.IndexFunc(p.items, has); i >= 0 && !slices.ContainsFunc(p.shown, has) {
			p.shown = append(p.shown, p.items[i])
		}
	}
}

func (p *Picker) filter() {
	query := strings.ToLower(strings.TrimSpace(string(p.Query)))
	words := strings.Fields(query)
	holds := func(text string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	var ranks [4][]Item
	for _, item := range p.items {
		if holds(item.all) {
			rank := slices.Index([]bool{item.title == query, strings.HasPrefix(item.title, query), holds(item.title), true}, true)
			ranks[rank] = append(ranks[rank], item)
		}
	}
	if p.shown, p.cursor = slices.Concat(ranks[:]...), 0; p.Last != nil {
		if item, ok := p.Last(strings.TrimSpace(string(p.Query))); ok {
			p.shown = append(p.shown, item)
		}
	}
}

// Current is the item under the cursor, if there is any.
func (p *Picker) Current() (Item, bool) {
	if len(p.shown) == 0 {
		return Item{}, false
	}
	return p.shown[p.cursor], true
}

// Move goes down by rows, or up.
func (p *Picker) Move(rows int) { p.cursor = max(min(p.cursor+rows, len(p.shown)-1), 0) }

// Update moves the cursor or edits the query.
func (p *Picker) Update(msg tea.Msg) {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		p.Move(map[string]int{"up": -1, "down": 1, "pgup": -p.rows, "pgdown": p.rows, "home": -len(p.shown), "end": len(p.shown)}[key.String()])
	}
	if p.Query.Edit(msg) {
		p.filter()
	}
}

// Height is that of a box which shows every item.
func (p *Picker) Height() int { return max(len(p.items), len(p.shown), 1) + 3 }

// View draws a box of exactly height lines.
func (p *Picker) View(width, height int) ([]string, *tea.Cursor) {
	t, inner := p.Theme, width-theme.BoxFrame
	p.rows = max(height-3, 1)
	p.top = max(min(p.top, p.cursor, len(p.shown)-p.rows), p.cursor-p.rows+1, 0)
	query, column := p.Query.View(t, p.Placeholder, inner)
	lines, note := []string{query}, ""
	for i, item := range p.shown[p.top:min(p.top+p.rows, len(p.shown))] {
		lines = append(lines, p.row(item, p.top+i == p.cursor, inner))
	}
	if len(p.shown) == 0 {
		lines = append(lines, t.Muted.Render("  Nothing matches"))
	} else {
		note = t.Muted.Render(fmt.Sprintf("%d of %d", p.cursor+1, len(p.shown)))
	}
	cursor := tea.NewCursor(theme.BoxFrame/2+column, 1)
	cursor.Shape = tea.CursorBar
	return t.Box(t.Accent, t.Strong.Render(p.Title), note, text.Rows(lines, p.rows+1), width), cursor
}

func (p *Picker) row(item Item, current bool, width int) string {
	t := p.Theme
	lead, ink := "  ", t.Plain
	if current {
		lead, ink = "▸ ", t.Accent.Bold(true)
	} else if item.Dim {
		ink = t.Muted
	}
	note := plain.Line(item.Note, width/2)
	if note != "" {
		note = t.Muted.Render(note)
	}
	line := ink.Render(lead + item.Mark + plain.Line(item.Title, width))
	if room := width - text.Width(line+note) - 3; room > 8 && item.About != "" {
		line += "  " + t.Muted.Render(plain.Line(item.About, room))
	}
	return text.Spread(line, note, width)
}
