package lines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"cinch/engine/form"
)

// Ask puts a form to the user.
func (p *Prompter) Ask(ctx context.Context, f form.Form) (form.Answer, error) {
	answer, err := p.ask(ctx, f)
	if errors.Is(err, errDeclined) {
		return form.Answer{Form: f.ID, Declined: true}, nil
	}
	return answer, err
}

func (p *Prompter) ask(ctx context.Context, f form.Form) (form.Answer, error) {
	if heading := strings.TrimSpace(f.Title + "\n" + f.Detail); heading != "" {
		p.say(heading)
	}
	if f.Kind == form.Approval {
		return p.approve(ctx, f)
	}
	p.say("Answer, or type " + decline + ".")
	for {
		answer := form.Answer{Form: f.ID, Values: form.Values{}}
		var summary []string
		for _, field := range f.Fields {
			value, err := p.field(ctx, field)
			if err != nil {
				return answer, err
			}
			if value != nil {
				answer.Values[field.Name] = value
				summary = append(summary, cmp.Or(field.Label, field.Name+":")+" "+spelled(value))
			}
		}
		if len(f.Fields) == 1 || f.Kind == form.Handover {
			return answer, nil
		}
		if again, err := p.Choose(ctx, strings.Join(summary, "\n"), []string{"Send these answers", "Start again"}); err != nil || again == 0 {
			return answer, err
		}
	}
}

func (p *Prompter) approve(ctx context.Context, f form.Form) (form.Answer, error) {
	labels, verdicts := []string{"Yes", "No"}, []form.Values{{form.ApproveField: true}, {form.ApproveField: false}}
	for _, name := range []string{form.SessionField, form.WorkspaceField} {
		if lasting, offered := f.Field(name); offered {
			labels, verdicts = append(labels, lasting.Label), append(verdicts, form.Values{form.ApproveField: true, name: true})
		}
	}
	chosen, err := p.Choose(ctx, "", labels)
	if err != nil {
		return form.Answer{}, err
	}
	if chosen == 1 {
		verdicts[chosen][form.ReasonField], err = p.Read(ctx, "Why not? The model is told (optional): ")
	}
	return form.Answer{Form: f.ID, Values: verdicts[chosen]}, err
}

func (p *Prompter) field(ctx context.Context, field form.Field) (value any, err error) {
	options, prompt := field.Options, "Answer"
	switch field.Type {
	case form.Confirm:
		options, prompt = []string{"Yes", "No"}, "Yes or no"
	case form.Choice:
		prompt = "A number, or your own answer"
	case form.Multi:
		prompt = "Numbers or your own answers, with commas"
	case form.Number, form.Path:
		prompt = "A " + string(field.Type)
	}
	if field.Default != nil {
		prompt += " (Enter for " + spelled(field.Default) + ")"
	} else if !field.Required {
		prompt += " (optional)"
	}
	p.list(cmp.Or(field.Label, field.Name), options)
	for {
		typed, err := p.answer(ctx, prompt+": ")
		if err != nil {
			return nil, err
		}
		if value, err = field.Parse(meaning(field, typed, options)); err == nil {
			return value, nil
		}
		p.say(err.Error())
	}
}

func spelled(value any) string {
	if items, ok := value.([]string); ok {
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value)
}

func meaning(field form.Field, typed string, options []string) any {
	named := func(typed string) string {
		if at := indexOf(typed, options); at >= 0 {
			return options[at]
		}
		return typed
	}
	switch {
	case typed == "":
		return field.Default
	case field.Type != form.Multi:
		return named(typed)
	}
	var items []string
	for item := range strings.SplitSeq(typed, ",") {
		items = append(items, named(strings.TrimSpace(item)))
	}
	return items
}
