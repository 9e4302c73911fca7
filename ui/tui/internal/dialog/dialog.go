// Package dialog puts a form to the user, one huh field at a time.
package dialog

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"cinch/engine"
	"cinch/engine/form"
	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/theme"
)

// Outcome ends a dialog. Input is nil when there is nothing to tell the agent.
type Outcome struct{ Input *engine.Input }

// page is one field on screen.
type page struct {
	widget
	label string
	// place tells which field of how many this is, recap what was answered before it, and ahead what is asked after it.
	place        string
	recap, ahead []string
	// followUp marks a page that Esc leaves for the one before it.
	followUp bool
	// path is the text of a path field, and nil for other fields.
	path *string
	// submit gives the next page or the outcome, or says what is wrong.
	submit func() (*page, *Outcome, error)
}

// Dialog is a stack of pages under a title and a scrollable detail.
type Dialog struct {
	theme   *theme.Theme
	title   string
	detail  detail
	pages   []*page
	decline Outcome
	// escape names what Esc does.
	escape  string
	problem error
	// aside stands under the field until the next key.
	aside string
}

// New makes the dialog for a waiting form.
func New(t *theme.Theme, f form.Form) *Dialog {
	d := &Dialog{
		theme: t, detail: detail{heading: f.Title, source: f.Detail, syntax: f.Syntax}, escape: "decline",
		decline: Outcome{&engine.Input{Answer: &form.Answer{Form: f.ID, Declined: true}}},
	}
	switch f.Kind {
	case form.Approval:
		d.title, d.pages = "Approval", []*page{approval(t, f)}
	case form.Handover:
		d.title, d.pages, d.escape, d.detail.syntax = "Hand-over", []*page{handover(t, f)}, "stop", prose
	default:
		d.title, d.pages = "Question", []*page{question{theme: t, form: f, values: form.Values{}}.page(0)}
	}
	return d
}

func answered(f form.Form, values form.Values) *Outcome {
	return &Outcome{&engine.Input{Answer: &form.Answer{Form: f.ID, Values: values}}}
}

func (d *Dialog) page() *page { return d.pages[len(d.pages)-1] }

// Typed reports whether the field is one to type in.
func (d *Dialog) Typed() bool { return d.page().typed }

// CanGoBack reports whether Shift+Tab has a page to return to.
func (d *Dialog) CanGoBack() bool { return len(d.pages) > 1 }

// Takes reports whether a key or a paste is the dialog's. Text is not, unless the field
// is one to type in, so a sentence meant for the composer cannot pick an option.
func (d *Dialog) Takes(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	return d.Typed() || isKey && (key.Text == "" || key.Code == tea.KeySpace)
}

// Update handles a key or a paste. The outcome is nil until the dialog ends.
func (d *Dialog) Update(msg tea.Msg) *Outcome {
	var name string
	if key, ok := msg.(tea.KeyPressMsg); ok {
		name = key.String()
	}
	d.problem, d.aside = nil, ""
	switch {
	case name == "enter":
		next, outcome, err := d.page().submit()
		if next != nil {
			d.pages = append(d.pages, next)
		}
		d.problem = err
		return outcome
	case name == "esc" && !d.page().followUp:
		return &d.decline
	case name == "esc", name == "shift+tab":
		d.pages = d.pages[:max(len(d.pages)-1, 1)]
	default:
		d.page().update(msg)
	}
	return nil
}

// Scroll moves the detail by pages, and reports whether it is long enough to scroll.
func (d *Dialog) Scroll(pages int) bool { return d.detail.scroll(pages) }

// Keys lists pairs of a key and what it does now.
func (d *Dialog) Keys() []string {
	keys := slices.Clone(d.page().keys)
	if d.Completes() {
		keys = append([]string{"tab", "complete"}, keys...)
	}
	switch {
	case d.page().followUp:
		return append(keys, "esc", "back")
	case d.CanGoBack():
		keys = append([]string{"shift+tab", "back"}, keys...)
	}
	return append(keys, "esc", d.escape)
}

// View draws the dialog in at most height lines.
func (d *Dialog) View(width, height int, focused bool) []string {
	t, p, inner := d.theme, d.page(), width-theme.BoxFrame
	field := p.view(t, inner, max(height/2, 2))
	if d.problem != nil {
		field = append(field, t.Bad.Render("✗ "+plain.Line(d.problem.Error(), inner-2)))
	}
	if d.aside != "" {
		field = append(field, t.Muted.Render("  "+plain.Line(d.aside, inner-2)))
	}
	room := height - 2 - len(field)
	body := d.detail.view(t, p.label, inner, room)
	var recap []string
	for _, line := range p.recap[len(p.recap)-min(len(p.recap), max(room-len(body), 0)):] {
		recap = append(recap, t.Good.Render("✓ ")+t.Muted.Render(plain.Line(line, inner-2)))
	}
	for _, label := range p.ahead[:min(len(p.ahead), max(room-len(body)-len(recap), 0))] {
		field = append(field, t.Muted.Render("○ "+plain.Line(label, inner-2)))
	}
	at := min(d.detail.intro, len(body))
	edge, note := t.Warn, p.place
	if !focused {
		edge, note = t.Line, "tab to answer"
	}
	if note != "" {
		note = t.Muted.Render(note)
	}
	return t.Box(edge, t.Warn.Bold(true).Render(d.title), note, slices.Concat(body[:at], recap, body[at:], field), width)
}
