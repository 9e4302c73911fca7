package dialog

import (
	"slices"

	"cinch/engine/form"
	"cinch/ui/tui/internal/theme"
)

// handover offers a hand-over's actions as one list. Only guiding needs a second page.
func handover(t *theme.Theme, f form.Form) *page {
	actions := []string{form.Retry, form.Guide, form.Stop}
	field, _ := f.Field(form.ActionField)
	preset, _ := field.Default.(string)
	choice := max(slices.Index(actions, preset), 0)
	return &page{widget: pick(t, []string{"Retry", "Guide it…", "Stop"}, &choice), submit: func() (*page, *Outcome, error) {
		if actions[choice] == form.Guide {
			return guidance(t, f), nil, nil
		}
		return nil, answered(f, form.Values{form.ActionField: actions[choice]}), nil
	}}
}

func guidance(t *theme.Theme, f form.Form) *page {
	var typed string
	return &page{widget: line(t, "What should it do? The model is told", &typed), followUp: true, submit: func() (*page, *Outcome, error) {
		said, err := form.Field{Type: form.Text, Required: true}.Parse(typed)
		if err != nil {
			return nil, nil, err
		}
		return nil, answered(f, form.Values{form.ActionField: form.Guide, form.GuidanceField: said}), nil
	}}
}
