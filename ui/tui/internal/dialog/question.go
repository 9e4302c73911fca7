package dialog

import (
	"cmp"
	"fmt"
	"slices"

	"cinch/engine/form"
	"cinch/ui/tui/internal/task"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

const (
	somethingElse = "Something else…"
	skip          = "Skip"
)

// question turns a form's fields into pages.
type question struct {
	theme  *theme.Theme
	form   form.Form
	values form.Values
	// reviewed is set for a field that was opened from the review, and so returns there.
	reviewed bool
}

func (q question) page(index int) *page {
	field := q.form.Fields[index]
	// An answer that was given before going back stands in for the default.
	preset, given := q.values[field.Name]
	if !given {
		preset, _ = field.Parse(field.Default)
	}
	switch field.Type {
	case form.Confirm:
		return q.confirm(index, preset)
	case form.Choice:
		return q.choice(index, preset)
	case form.Multi:
		return q.multi(index, preset)
	}
	return q.typed(index, preset)
}

func (q question) frame(index int, w widget, submit func() (*page, *Outcome, error)) *page {
	p := &page{widget: w, label: label(q.form.Fields[index]), submit: submit}
	if len(q.form.Fields) > 1 {
		p.place = fmt.Sprintf("%d of %d", index+1, len(q.form.Fields))
	}
	for _, earlier := range q.form.Fields[:index] {
		p.recap = append(p.recap, q.answerTo(earlier))
	}
	for _, later := range q.form.Fields[index+1:] {
		p.ahead = append(p.ahead, label(later))
	}
	return p
}

func label(f form.Field) string { return cmp.Or(f.Label, f.Name) }

func (q question) answerTo(f form.Field) string {
	return label(f) + " → " + task.Value(q.values[f.Name])
}

// review lists the answers before they are sent. Choosing one opens its field again.
func (q question) review() *page {
	labels := []string{"Send these answers"}
	for _, field := range q.form.Fields {
		labels = append(labels, q.answerTo(field))
	}
	choice := 0
	q.reviewed = true
	return &page{widget: pick(q.theme, labels, &choice), label: "Send, or choose an answer to change", place: "review", submit: func() (*page, *Outcome, error) {
		if choice == 0 {
			return nil, answered(q.form, q.values), nil
		}
		again := q.page(choice - 1)
		again.followUp = true
		return again, nil, nil
	}}
}

// accept checks the answer to a field, and moves on.
func (q question) accept(index int, raw any) (*page, *Outcome, error) {
	field := q.form.Fields[index]
	value, err := field.Parse(raw)
	if err != nil {
		return nil, nil, err
	}
	// A blank is sent as it was typed, because a missing value would mean the default.
	q.values[field.Name] = value
	if value == nil && field.Default != nil {
		q.values[field.Name] = ""
	} else if value == nil {
		delete(q.values, field.Name)
	}
	switch {
	case index+1 < len(q.form.Fields) && !q.reviewed:
		return q.page(index + 1), nil, nil
	case len(q.form.Fields) > 1:
		return q.review(), nil, nil
	}
	return nil, answered(q.form, q.values), nil
}

func (q question) typed(index int, preset any) *page {
	field := q.form.Fields[index]
	var value string
	if preset != nil {
		value = text.Safe(task.Value(preset))
	}
	placeholder := "Type your answer"
	if field.Type == form.Number || field.Type == form.Path {
		placeholder = "Type a " + string(field.Type)
	}
	if !field.Required {
		placeholder += " (optional)"
	}
	input := line
	if field.Type == form.Multiline {
		input = area
	}
	p := q.frame(index, input(q.theme, placeholder, &value), func() (*page, *Outcome, error) { return q.accept(index, value) })
	if field.Type == form.Path {
		p.path = &value
	}
	return p
}

func (q question) confirm(index int, preset any) *page {
	choice := 0
	if preset == false {
		choice = 1
	}
	return q.frame(index, pick(q.theme, []string{"Yes", "No"}, &choice), func() (*page, *Outcome, error) {
		return q.accept(index, choice == 0)
	})
}

func (q question) choice(index int, preset any) *page {
	field := q.form.Fields[index]
	chosen, _ := preset.(string)
	options := including(field.Options, chosen)
	labels := append(slices.Clone(options), somethingElse)
	if !field.Required {
		labels = append(labels, skip)
	}
	choice := max(slices.Index(options, chosen), 0)
	return q.frame(index, pick(q.theme, labels, &choice), func() (*page, *Outcome, error) {
		switch {
		case choice < len(options):
			return q.accept(index, options[choice])
		case choice == len(options):
			return q.other(index, func(typed string) any { return typed }), nil, nil
		}
		return q.accept(index, "")
	})
}

func (q question) multi(index int, preset any) *page {
	chosen, _ := preset.([]string)
	options := including(q.form.Fields[index].Options, chosen...)
	var ticked []int
	for _, option := range chosen {
		ticked = append(ticked, slices.Index(options, option))
	}
	return q.frame(index, tick(q.theme, append(slices.Clone(options), somethingElse), &ticked), func() (*page, *Outcome, error) {
		var items []string
		for i, option := range options {
			if slices.Contains(ticked, i) {
				items = append(items, option)
			}
		}
		if slices.Contains(ticked, len(options)) {
			return q.other(index, func(typed string) any { return including(items, typed) }), nil, nil
		}
		return q.accept(index, items)
	})
}

// other asks for text outside the options. raw makes the field's answer of it.
func (q question) other(index int, raw func(typed string) any) *page {
	var typed string
	p := q.frame(index, line(q.theme, "Type your own answer", &typed), func() (*page, *Outcome, error) {
		if _, err := (form.Field{Type: form.Text, Required: true}).Parse(typed); err != nil {
			return nil, nil, err
		}
		return q.accept(index, raw(typed))
	})
	p.followUp = true
	return p
}

// including adds the extras that options lack.
func including(options []string, extras ...string) []string {
	options = slices.Clone(options)
	for _, extra := range extras {
		if extra != "" && !slices.Contains(options, extra) {
			options = append(options, extra)
		}
	}
	return options
}
