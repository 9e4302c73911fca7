// Package composer is the box in which the user writes.
package composer

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

const (
	maxRows     = 6
	promptWidth = 2
	// A paste past either limit is folded into a token.
	inlineLines = 12
	inlineBytes = 2000
)

// Composer edits a draft, with history and completion.
type Composer struct {
	theme   *theme.Theme
	area    textarea.Model
	width   int
	history history
	menu    menu
	// pastes holds pairs of a token and the text that it stands for.
	pastes []string
}

// New makes an empty composer. complete lists what a draft could become.
func New(t *theme.Theme, complete func(draft string) []Suggestion) *Composer {
	area := textarea.New()
	area.ShowLineNumbers, area.Prompt = false, ""
	area.DynamicHeight, area.MinHeight, area.MaxHeight, area.MaxContentHeight = true, 1, maxRows, math.MaxInt32
	area.KeyMap.InsertNewline.SetKeys("enter", "shift+enter", "alt+enter", "ctrl+j")
	area.SetStyles(textarea.Styles{Cursor: textarea.CursorStyle{Shape: tea.CursorBar}})
	// The terminal's own cursor needs no timer.
	area.SetVirtualCursor(false)
	area.Focus()
	return &Composer{theme: t, area: area, menu: menu{complete: complete}}
}

// Draft is the text so far, with pastes unfolded.
func (c *Composer) Draft() string { return strings.NewReplacer(c.pastes...).Replace(c.area.Value()) }

// Empty reports whether nothing is typed.
func (c *Composer) Empty() bool { return c.area.Value() == "" }

// Remember adds a request to the history.
func (c *Composer) Remember(request string) { c.history.add(request) }

// RememberEarlier puts requests ahead of the history, but for those that it has.
func (c *Composer) RememberEarlier(requests []string) { c.history.addEarlier(requests) }

// History lists the earlier requests, the oldest first.
func (c *Composer) History() []string { return c.history.entries }

// Set replaces the draft.
func (c *Composer) Set(draft string) {
	c.area.Reset()
	c.pastes = nil
	c.insert(draft)
	c.menu.close()
}

// Clear empties the composer. The draft stays in the history.
func (c *Composer) Clear() {
	c.Remember(c.Draft())
	c.Set("")
}

// GiveBack puts text that was not sent before the draft.
func (c *Composer) GiveBack(unsent string) { c.Set(strings.TrimSpace(unsent + "\n" + c.Draft())) }

// Paste inserts text, and never sends it.
func (c *Composer) Paste(pasted string) {
	c.insert(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(pasted))
	c.Suggest()
}

// insert folds text that is long, or that the text area would alter, as it does tabs.
func (c *Composer) insert(s string) {
	if lines := strings.Count(strings.TrimSuffix(s, "\n"), "\n") + 1; lines > inlineLines || len(s) > inlineBytes || text.Safe(s) != s {
		token := fmt.Sprintf("[paste %d: %s]", len(c.pastes)/2+1, text.Count(lines, "line"))
		c.pastes = append(c.pastes, token, s)
		s = token
	}
	c.area, _ = c.area.Update(tea.PasteMsg{Content: s})
}

// Suggest brings the completions up to date.
func (c *Composer) Suggest() {
	before := c.BeforeCursor()
	if after := c.area.Value()[len(before):]; after == "" || strings.IndexFunc(after, unicode.IsSpace) == 0 {
		c.menu.open(before)
	} else {
		c.menu.close()
	}
}

// BeforeCursor is what is completed.
func (c *Composer) BeforeCursor() string {
	lines := strings.Split(c.area.Value(), "\n")[:c.area.Line()+1]
	last := []rune(lines[len(lines)-1])
	lines[len(lines)-1] = string(last[:min(c.area.Column(), len(last))])
	return strings.Join(lines, "\n")
}

// Completing reports whether completions are on screen.
func (c *Composer) Completing() bool { return len(c.menu.items) > 0 }

// Key handles a key, and returns the draft when the key sends it.
func (c *Composer) Key(key tea.KeyPressMsg) (sent string) {
	if c.Completing() && c.menuKey(key.String()) {
		return ""
	}
	row := c.area.LineInfo()
	switch name := key.String(); {
	case name == "enter" && c.afterBackslash():
		c.area, _ = c.area.Update(tea.KeyPressMsg{Code: tea.KeyBackspace})
	case name == "enter":
		sent = strings.TrimSpace(c.Draft())
		c.Clear()
		return sent
	case name == "up" && c.area.Line() == 0 && row.RowOffset == 0:
		c.recall(-1)
		return ""
	case name == "down" && c.area.Line() == c.area.LineCount()-1 && row.RowOffset == row.Height-1:
		c.recall(1)
		return ""
	}
	c.area, _ = c.area.Update(key)
	c.Suggest()
	return ""
}

func (c *Composer) menuKey(name string) (handled bool) {
	chosen, before := c.menu.items[c.menu.cursor].Text, c.BeforeCursor()
	switch {
	case name == "up":
		c.menu.move(-1)
	case name == "down":
		c.menu.move(1)
	case name == "esc":
		c.menu.close()
	// In a shell command, @ may be meant as it is.
	case name == "tab", name == "enter" && chosen != before && !strings.HasPrefix(before, "!"):
		c.area.SetValue(strings.TrimPrefix(c.area.Value()[len(before):], " "))
		c.area.MoveToBegin()
		c.area.InsertString(chosen + " ")
		c.Suggest()
	default:
		return false
	}
	return true
}

func (c *Composer) afterBackslash() bool {
	return strings.HasSuffix(c.BeforeCursor(), `\`)
}

func (c *Composer) recall(direction int) {
	if draft, ok := c.history.move(direction, c.Draft()); ok {
		c.Set(draft)
	}
}

// View draws the completions and the box. The cursor is relative to the first line, and nil without focus.
func (c *Composer) View(width int, focused bool, placeholder string) ([]string, *tea.Cursor) {
	if width != c.width {
		c.width = width
		c.area.SetWidth(width - theme.BoxFrame - promptWidth)
	}
	rows := strings.Split(c.area.View(), "\n")
	if c.Empty() {
		rows = []string{c.theme.Muted.Render(placeholder)}
	}
	if !focused {
		return c.theme.Box(c.theme.Line, "", "", text.Hang(c.theme.Muted.Render("› "), "  ", rows), width), nil
	}
	lines := c.menu.view(c.theme, width)
	cursor := c.area.Cursor()
	cursor.X += theme.BoxFrame/2 + promptWidth
	cursor.Y += len(lines) + 1
	edge, title := c.theme.Accent, ""
	if strings.HasPrefix(c.area.Value(), "!") {
		edge, title = c.theme.Warn, c.theme.Warn.Render("Shell command")
	}
	return append(lines, c.theme.Box(edge, title, "", text.Hang(c.theme.Accent.Bold(true).Render("› "), "  ", rows), width)...), cursor
}
