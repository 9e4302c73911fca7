package dialog

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

const (
	areaRows = 4
	// optionIndent is the widest run of marks before an option.
	optionIndent = 6
)

// widget is a huh field that is driven directly. Its commands only blink the cursor and
// move between fields, so they are dropped: no timer runs, and no key is lost in between.
type widget struct {
	field huh.Field
	// labels and options are set for a list.
	labels  []string
	options []huh.Option[int]
	typed   bool
	keys    []string
}

func pick(t *theme.Theme, labels []string, choice *int) widget {
	list := options(labels)
	field := huh.NewSelect[int]().Value(choice).Options(list...)
	return widget{field: ready(t, field), labels: labels, options: list, keys: []string{"↑↓", "move", "enter", "choose"}}
}

func tick(t *theme.Theme, labels []string, ticked *[]int) widget {
	list := options(labels)
	field := huh.NewMultiSelect[int]().Value(ticked).Options(list...)
	return widget{field: ready(t, field), labels: labels, options: list, keys: []string{"enter", "confirm", "space", "tick"}}
}

func line(t *theme.Theme, placeholder string, value *string) widget {
	field := huh.NewInput().Prompt("› ").Placeholder(placeholder).Value(value)
	return widget{field: ready(t, field), typed: true, keys: []string{"enter", "confirm"}}
}

func area(t *theme.Theme, placeholder string, value *string) widget {
	field := huh.NewText().Lines(areaRows).Placeholder(placeholder).Value(value)
	return widget{field: ready(t, field), typed: true, keys: []string{"ctrl+j", "new line", "enter", "confirm"}}
}

func options(labels []string) []huh.Option[int] {
	list := make([]huh.Option[int], len(labels))
	for i, label := range labels {
		list[i] = huh.NewOption(text.Safe(label), i)
	}
	return list
}

func ready(t *theme.Theme, field huh.Field) huh.Field {
	keys := huh.NewDefaultKeyMap()
	keys.Text.NewLine.SetKeys("shift+enter", "alt+enter", "ctrl+j")
	keys.Text.Editor.SetEnabled(false)
	// In huh, End moves a select's cursor and leaves its value behind.
	keys.Select.GotoBottom.SetEnabled(false)
	field = field.WithKeyMap(keys).WithTheme(&look{theme: t})
	field.Focus()
	return field
}

// look keeps huh's styles, which it asks for at every option of every frame.
type look struct {
	theme   *theme.Theme
	palette theme.Palette
	styles  *huh.Styles
}

func (l *look) Theme(bool) *huh.Styles {
	if l.styles == nil || l.palette != l.theme.Palette {
		l.styles, l.palette = styles(l.theme), l.theme.Palette
	}
	return l.styles
}

func styles(t *theme.Theme) *huh.Styles {
	cursor := t.Accent.Bold(true).SetString("› ")
	field := huh.FieldStyles{
		SelectSelector: cursor, MultiSelectSelector: cursor, SelectedOption: t.Accent.Bold(true),
		SelectedPrefix: t.Accent.SetString("[✓] "), UnselectedPrefix: t.Muted.SetString("[ ] "),
		TextInput: huh.TextInputStyles{Prompt: t.Accent.Bold(true), Placeholder: t.Muted, Cursor: t.Accent},
	}
	return &huh.Styles{Focused: field, Blurred: field}
}

func (w widget) update(msg tea.Msg) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: strings.ReplaceAll(paste.Content, "\r\n", "\n")}
	}
	w.field.Update(msg)
}

// view draws the field. A list longer than height scrolls, and says so.
func (w widget) view(t *theme.Theme, width, height int) []string {
	w.field.WithWidth(width)
	if w.typed {
		return strings.Split(w.field.View(), "\n")
	}
	rows := 0
	for i, label := range w.labels {
		// huh shares this slice, and does not wrap the options of a multi-select itself.
		wrapped := text.Wrap(label, width-optionIndent)
		w.options[i].Key = strings.Join(wrapped, "\n")
		rows += len(wrapped)
	}
	if rows <= height {
		return strings.Split(w.field.WithHeight(rows).View(), "\n")
	}
	w.field.WithHeight(height - 1)
	return append(strings.Split(w.field.View(), "\n"), t.Muted.Render(fmt.Sprintf("  ↑↓ %d options in all", len(w.options))))
}
