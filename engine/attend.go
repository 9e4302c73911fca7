package engine

import (
	"cinch/engine/event"
	"cinch/engine/prompt"
)

// Attendant is an observer with a person behind it.
type Attendant interface {
	event.Observer
	// Steering hands over what they have said since it was last called. It is called between steps.
	Steering() string
	// Standing is told before each step, and at the end of a run.
	Standing(Standing)
}

// Standing is what the harness keeps for the model, and what the next request's tokens are spent on.
type Standing struct {
	Ledger prompt.Ledger
	Tokens prompt.Shares
}

// Standing returns the present one.
func (s *Session) Standing() Standing { return Standing{s.state.Ledger(), s.state.Shares()} }

func (s *Session) showStanding() {
	if attendant, ok := s.journal.observer.(Attendant); ok {
		attendant.Standing(s.Standing())
	}
}

// steering adds the user's words to the task.
func (s *Session) steering() []event.Body {
	attendant, ok := s.journal.observer.(Attendant)
	if !ok || !s.state.Steerable() {
		return nil
	}
	if said := attendant.Steering(); said != "" {
		return []event.Body{event.Hint{Cause: event.Steering, Text: event.SteeringLead + said}}
	}
	return nil
}
