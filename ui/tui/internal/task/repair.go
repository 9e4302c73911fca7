package task

import (
	"strings"

	"cinch/engine/event"
)

// Repair is something that the harness did between calls. At counts the steps before it.
type Repair struct {
	At   int
	What string
}

func (s *State) repaired(what string) { s.Repairs = append(s.Repairs, Repair{len(s.Steps), what}) }

func (s *State) hint(hint event.Hint) {
	switch {
	case hint.Cause.Discards() != "":
		s.repaired("repair: " + strings.ReplaceAll(string(hint.Cause), "_", " "))
	case hint.Cause == event.Unfinished:
		s.repaired("repair: answered too soon")
	case hint.Cause == event.Steering:
		s.repaired("steered by you")
	}
}
