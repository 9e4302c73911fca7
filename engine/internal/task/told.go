package task

import (
	"strings"

	"cinch/engine/event"
)

// Told is what was appended for the model of the project and of notes.
type Told struct {
	Instructions string
	Notes        []string
}

func (t *Told) apply(body event.Body) {
	switch e := body.(type) {
	case event.Hint:
		if e.Cause == event.Instructed {
			t.Instructions = e.Text
		}
		if e.Cause == event.Recalled {
			t.Notes = append(t.Notes, strings.Split(e.Text, "\n- ")[1:]...)
		}
	case event.Result:
		if e.Note != "" {
			t.Notes = append(t.Notes, e.Note)
		}
	}
}
