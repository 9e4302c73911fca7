package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"cinch/engine/event"
)

// acceptAside takes what the user does beside the task.
func (s *Session) acceptAside(ctx context.Context, input Input) (opening, error) {
	switch {
	case s.state.form() != nil:
		return opening{}, &InputError{"answer or decline the waiting form first"}
	case input.Compact:
		return s.acceptCompact()
	}
	frame, err := s.reframe(ctx)
	args, _ := json.Marshal(shellArgs{input.Command})
	events := append(s.state.abandonCalls("cinch stopped"), frame...)
	return opening{events: append(events, s.state.newCalls(event.Call{Tool: "shell", Args: args, Origin: event.ByUser})...)}, err
}

func (s *Session) acceptCompact() (opening, error) {
	if s.state.task.request == "" || len(s.state.open) > 0 {
		return opening{}, &InputError{"there is no finished step to compact"}
	}
	events := s.compaction(true)
	if len(events) == 0 {
		return opening{}, &InputError{"the conversation is as short as a compaction would make it"}
	}
	done := events[0].(event.Compaction)
	return opening{events, &event.End{Reason: event.Done, Text: fmt.Sprintf("Compacted from about %d to %d tokens.", done.Before, done.After), Aside: true}}, nil
}
