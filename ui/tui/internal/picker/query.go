package picker

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"

	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

const maxQuery = 200

// Query is one line of text that is edited at its end.
type Query string

// Edit takes a key or a paste, and reports whether it changed the text.
func (q *Query) Edit(msg tea.Msg) bool {
	before, typed := string(*q), ""
	switch msg := msg.(type) {
	case tea.PasteMsg:
		typed = strings.Join(strings.Fields(msg.Content), " ")
	case tea.KeyPressMsg:
		switch typed = msg.Text; msg.String() {
		case "backspace":
			last := 0
			for clusters := uniseg.NewGraphemes(before); clusters.Next(); {
				last, _ = clusters.Positions()
			}
			*q = (*q)[:last]
		case "ctrl+w", "alt+backspace":
			*q = Query(strings.TrimRightFunc(strings.TrimSpace(before), func(r rune) bool { return !unicode.IsSpace(r) }))
		case "ctrl+u":
			*q = ""
		}
	}
	*q += Query(ansi.Truncate(text.Safe(typed), max(maxQuery-text.Width(before), 0), ""))
	return string(*q) != before
}

// View is the line with its prompt, and the cursor's column.
func (q Query) View(t *theme.Theme, placeholder string, width int) (line string, column int) {
	shown := ansi.TruncateLeft(string(q), max(text.Width(string(q))-(width-4), 0), "…")
	if line = shown; q == "" {
		line = t.Muted.Render(placeholder)
	}
	return t.Accent.Bold(true).Render("› ") + line, 2 + text.Width(shown)
}
