package engine

import (
	"context"
	"maps"
	"slices"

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
func (s *Session) Standing() Standing {
	return Standing{s.ledger(), s.state.conversation.Shares(slices.Collect(maps.Values(s.state.skillViews)))}
}

func (s *Session) showStanding() {
	if attendant, ok := s.observer.(Attendant); ok {
		attendant.Standing(s.Standing())
	}
}

// heed adds the user's words to the task. They wait while a call, a rollback or a hand-over is open.
func (s *Session) heed(ctx context.Context) error {
	attendant, ok := s.observer.(Attendant)
	if task := &s.state.task; !ok || len(s.state.open) > 0 || len(task.rollback) > 0 || task.handover != nil || task.stuck || task.finished || s.state.aside {
		return nil
	}
	if said := attendant.Steering(); said != "" {
		return s.commit(ctx, event.Hint{Cause: event.Steering, Text: event.SteeringLead + said})
	}
	return nil
}
