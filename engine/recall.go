package engine

import (
	"context"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/project"
	"cinch/engine/prompt"
)

func (s *Session) instructions() (text string, notices []string) {
	return project.Instructions(s.config.Tools.Workspace, prompt.InstructionBudget(s.model.Window()))
}

// recall appends what a request should know, and what neither the system message nor the conversation holds.
func (s *Session) recall(ctx context.Context, system, request string) (events []event.Body, err error) {
	isKnown := func(text string) bool { return strings.Contains(system, text) || s.state.conversation.Holds(text) }
	instructions, notices := s.instructions()
	events = s.fresh(notices)
	if !isKnown(instructions) {
		events = append(events, event.Hint{Cause: event.Instructed, Text: instructions})
	}
	if s.config.Tools.Memory == nil {
		return events, nil
	}
	notes, err := s.config.Tools.Memory.Recall(ctx, request)
	if notes = slices.DeleteFunc(notes, func(note string) bool {
		return isKnown("\n- "+note) || slices.Contains(s.state.diary.standing.Notes, note)
	}); len(notes) > 0 {
		events = append(events, event.Hint{Cause: event.Recalled, Text: prompt.Recalled(notes)})
	}
	return events, err
}

// fresh makes events of the notices that the session has not had.
func (s *Session) fresh(notices []string) (events []event.Body) {
	for _, text := range notices {
		if !s.state.noticed[text] {
			events = append(events, event.Notice{Text: text})
		}
	}
	return events
}
