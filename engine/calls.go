package engine

import (
	"encoding/json"
	"fmt"
	"slices"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/tool"
)

type openCall struct {
	event.Call
	ask    *event.Ask
	answer *form.Answer
	// start is set while the call is running, and admitted from its first start on.
	start, admitted *event.Start
	// prepared holds the steps that a flow ran for this call since the user last had a say.
	prepared map[string]bool
	grants   []event.Grant
	// midway holds what the call has asked since it started.
	midway []tool.Answered
}

func (c *openCall) answered(kind form.Kind) bool { return c.answer != nil && c.ask.Form.Kind == kind }

// reason is what the user said in refusing the call.
func (c *openCall) reason() string {
	if c.answer == nil {
		return ""
	}
	return c.answer.Text(form.ReasonField)
}

// offered reports whether the user has answered an offer to lift a refusal of the sandbox.
func (c *openCall) offered() bool { return c.answer != nil && c.ask.Otherwise != nil }

// find returns a throwaway for a call that is not open.
func (s *state) find(id string) *openCall {
	if i := slices.IndexFunc(s.open, func(c *openCall) bool { return c.ID == id }); i >= 0 {
		return s.open[i]
	}
	return &openCall{prepared: map[string]bool{}}
}

func (s *state) isOpen(tool string) bool {
	return slices.ContainsFunc(s.open, func(c *openCall) bool { return c.Tool == tool })
}

func (s *state) unprepare() {
	for _, call := range s.open {
		clear(call.prepared)
	}
}

// applyCall puts a flow's call ahead of the call that waits on it, and an undo ahead of all.
func (s *state) applyCall(call event.Call) {
	s.calls++
	s.aside = s.aside || call.TypedByUser()
	place := len(s.open)
	if i := slices.IndexFunc(s.open, func(c *openCall) bool { return c.ID == call.Before || call.Undoes != "" }); i >= 0 {
		place = i
	}
	s.find(call.Before).prepared[call.Step] = true
	s.open = slices.Insert(s.open, place, &openCall{Call: call, prepared: map[string]bool{}})
}

func (s *state) applyAnswer(answer form.Answer) {
	call := s.waiting()
	if call == nil {
		return
	}
	call.answer = &answer
	s.unprepare()
	switch {
	case call.ask.Midway:
		call.midway = append(call.midway, tool.Answered{Form: call.ask.Form, Answer: answer})
	case !answer.Yes(form.ApproveField):
	case call.ask.Otherwise != nil:
		call.grants = append(call.grants, *call.ask.Otherwise.Refusal)
	case call.ask.Scope != "" && answer.Yes(form.SessionField):
		s.approved[call.ask.Scope] = true
	}
}

func (s *state) applyStart(start event.Start, seq int) {
	call := s.find(start.Call)
	call.start, call.admitted = &start, &start
	if len(s.turns) == 0 {
		s.turns = append(s.turns, turn{seq: seq})
	}
	if current := &s.turns[len(s.turns)-1]; start.Change != nil {
		current.changes = append(current.changes, *start.Change)
	} else if start.Writes {
		current.commands++
	}
}

// waiting returns the call whose form has no answer yet, if there is one.
func (s *state) waiting() *openCall {
	if len(s.open) > 0 && s.open[0].ask != nil && s.open[0].answer == nil {
		return s.open[0]
	}
	return nil
}

// form returns the form that waits, if one does.
func (s *state) form() *form.Form {
	if call := s.waiting(); call != nil {
		return &call.ask.Form
	}
	if s.task.handover != nil {
		return &s.task.handover.Form
	}
	return nil
}

// formID names a form after its event, which is committed after this many others.
func (s *state) formID(after int) string { return fmt.Sprintf("f%d", s.seq+1+after) }

// newCalls numbers calls that are committed together. The ids are short because the model copies them.
func (s *state) newCalls(calls ...event.Call) []event.Body {
	bodies := make([]event.Body, len(calls))
	for i, call := range calls {
		call.ID = fmt.Sprintf("c%d", s.calls+1+i)
		if len(call.Args) == 0 {
			call.Args = json.RawMessage("{}")
		}
		bodies[i] = call
	}
	return bodies
}
