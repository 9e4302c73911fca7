package dialog

import (
	"strings"

	"cinch/engine/form"
	"cinch/ui/tui/internal/theme"
)

// approval offers an approval's fields as one list of verdicts.
func approval(t *theme.Theme, f form.Form) *page {
	labels := []string{"Yes, once"}
	verdicts := []form.Values{{form.ApproveField: true}}
	for _, name := range []string{form.SessionField, form.WorkspaceField} {
		if lasting, offered := f.Field(name); offered {
			labels = append(labels, lasting.Label)
			verdicts = append(verdicts, form.Values{form.ApproveField: true, name: true})
		}
	}
	labels = append(labels, "No", "No, with a reason…")
	verdicts = append(verdicts, form.Values{form.ApproveField: false})
	choice := 0
	return &page{widget: pick(t, labels, &choice), submit: func() (*page, *Outcome, error) {
		if choice == len(verdicts) {
			return reason(t, f), nil, nil
		}
		return nil, answered(f, verdicts[choice]), nil
	}}
}

func reason(t *theme.Theme, f form.Form) *page {
	var why string
	return &page{widget: line(t, "Why not? The model is told", &why), followUp: true, submit: func() (*page, *Outcome, error) {
		return nil, answered(f, form.Values{form.ApproveField: false, form.ReasonField: strings.TrimSpace(why)}), nil
	}}
}
