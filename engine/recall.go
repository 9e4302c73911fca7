package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/project"
	"cinch/engine/memory"
	"cinch/engine/prompt"
)

func (s *Session) instructions() (text string, notices []string) {
	return project.Instructions(s.config.Tools.Workspace, prompt.InstructionBudget(s.model.Window()))
}

// recall appends what a request should know, and what neither the system message nor the conversation holds.
func (s *Session) recall(ctx context.Context, system, request string) (events []event.Body, err error) {
	instructions, notices := s.instructions()
	events = s.fresh(notices)
	known := project.In(system)
	if told := s.state.told.instructions; told != "" && s.state.conversation.Holds(told) {
		known = project.In(told)
	}
	if known != instructions {
		events = append(events, event.Hint{Cause: event.Instructed, Text: cmp.Or(instructions, "The project no longer has instructions. Drop the earlier ones.")})
	}
	if s.config.Tools.Memory == nil {
		return events, nil
	}
	notes, err := s.config.Tools.Memory.Recall(ctx, request)
	if notes = slices.DeleteFunc(notes, func(note string) bool { return s.knows(system, note) }); len(notes) > 0 {
		events = append(events, event.Hint{Cause: event.Recalled, Text: prompt.Recalled(notes)})
	}
	return events, err
}

// knows reports whether the model has a note, and has heard nothing against it since.
func (s *Session) knows(system, note string) bool {
	for _, told := range slices.Backward(s.state.told.notes) {
		if told == note {
			return s.state.conversation.Holds(note) || slices.Contains(s.state.diary.standing.Notes, note)
		}
		if memory.Contradicts(told, note) {
			return false
		}
	}
	return strings.Contains(system+"\n", "\n- "+note+"\n")
}

// told is what was appended for the model of the project and of notes.
type told struct {
	instructions string
	notes        []string
}

func (t *told) apply(body event.Body) {
	switch e := body.(type) {
	case event.Hint:
		if e.Cause == event.Instructed {
			t.instructions = e.Text
		}
		if e.Cause == event.Recalled {
			t.notes = append(t.notes, strings.Split(e.Text, "\n- ")[1:]...)
		}
	case event.Result:
		if e.Note != "" {
			t.notes = append(t.notes, e.Note)
		}
	}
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
