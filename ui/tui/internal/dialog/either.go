package dialog

import (
	"cinch/engine"
	"cinch/ui/tui/internal/text"
	"cinch/ui/tui/internal/theme"
)

// GoOn offers more steps to a task that has used its own.
func GoOn(t *theme.Theme, steps int) *Dialog {
	choice := 0
	first := &page{
		widget: pick(t, []string{"Go on for " + text.Count(steps, "more step"), "Stop here"}, &choice),
		label:  "The task is not finished. Go on?",
		submit: func() (*page, *Outcome, error) {
			if choice == 0 {
				return nil, &Outcome{&engine.Input{}}, nil
			}
			return nil, &Outcome{}, nil
		},
	}
	return &Dialog{theme: t, title: "Step limit", pages: []*page{first}, escape: "stop"}
}
