package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/prompt"
)

// state is the fold of a session's events. Only apply changes it.
type state struct {
	seq          int
	frame        event.Frame
	conversation prompt.Conversation
	task         task
	// open holds the calls without a result, in the order in which they run.
	open  []*openCall
	calls int
	// approved holds the scopes that the user allowed for the whole session.
	approved map[string]bool
	// menu is the menu as the model last heard of it.
	menu    []event.MenuEntry
	loaded  []event.Skill
	seen    map[string][]event.Seen
	stored  map[string]string
	noticed map[string]bool
}

// task is the work on one request.
type task struct {
	request      string
	chosen       bool
	steps, limit int
	// corrected is set from a correction until the next usable reply.
	corrected bool
	answer    string
}

type openCall struct {
	event.Call
	ask    *event.Ask
	answer *form.Answer
	start  *event.Start
}

func newState() state {
	return state{approved: map[string]bool{}, seen: map[string][]event.Seen{}, stored: map[string]string{}, noticed: map[string]bool{}}
}

func (s *state) apply(e event.Event) {
	s.seq = e.Seq
	s.conversation.Apply(e.Body)
	switch body := e.Body.(type) {
	case event.Frame:
		s.frame, s.menu = body, body.Menu
	case event.User:
		s.task = task{request: body.Text, limit: body.MaxSteps}
	case event.Resume:
		s.task.steps, s.task.limit, s.task.corrected = 0, body.MaxSteps, false
	case event.Hint:
		if body.Cause == event.SkillsChanged {
			s.menu = body.Menu
		} else {
			s.task.corrected = true
		}
	case event.Choice:
		s.task.chosen = true
	case event.Unload:
		s.unload(body.Skill)
	case event.Notice:
		s.noticed[body.Text] = true
	case event.Reply:
		s.task.steps = body.Step
		if !body.Cut && !body.Partial && !body.Botched {
			s.task.answer = strings.TrimSpace(body.Text)
		}
	case event.Call:
		s.calls++
		s.open = append(s.open, &openCall{Call: body})
		if body.Origin == event.ByModel {
			s.task.answer, s.task.corrected = "", false
		}
	case event.Ask:
		s.find(body.Call).ask, s.find(body.Call).answer = &body, nil
	case event.Answer:
		s.applyAnswer(body.Answer)
	case event.Start:
		s.find(body.Call).start = &body
	case event.Result:
		s.applyResult(body)
	}
}

// find returns a throwaway for a call that is not open, which only a damaged journal can name.
func (s *state) find(id string) *openCall {
	if i := slices.IndexFunc(s.open, func(c *openCall) bool { return c.ID == id }); i >= 0 {
		return s.open[i]
	}
	return &openCall{}
}

func (s *state) applyAnswer(answer form.Answer) {
	call := s.waiting()
	if call == nil {
		return
	}
	call.answer = &answer
	if call.ask.Scope != "" && answer.Yes(form.ApproveField) && answer.Yes(form.SessionField) {
		s.approved[call.ask.Scope] = true
	}
}

func (s *state) applyResult(result event.Result) {
	s.open = slices.DeleteFunc(s.open, func(c *openCall) bool { return c.ID == result.Call })
	if result.Full != "" {
		s.stored[result.Call] = result.Full
	}
	if seen := result.Seen; seen != nil {
		sameContent := slices.DeleteFunc(s.seen[seen.Path], func(old event.Seen) bool { return old.Hash != seen.Hash })
		s.seen[seen.Path] = append(sameContent, *seen)
	}
	for _, skill := range result.Loaded {
		s.unload(skill.Name)
		s.loaded = append(s.loaded, skill)
	}
}

func (s *state) unload(name string) {
	s.loaded = slices.DeleteFunc(slices.Clone(s.loaded), func(skill event.Skill) bool { return skill.Name == name })
}

// waiting returns the call whose form has no answer yet, if there is one.
func (s *state) waiting() *openCall {
	if len(s.open) > 0 && s.open[0].ask != nil && s.open[0].answer == nil {
		return s.open[0]
	}
	return nil
}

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

// The remaining methods are tool.History.

func (s *state) ReadWhole(path string) (hash string, whole bool) {
	spans := slices.SortedFunc(slices.Values(s.seen[path]), func(a, b event.Seen) int { return a.From - b.From })
	known := 0
	for _, span := range spans {
		if span.From > known+1 {
			break
		}
		if known = max(known, span.To); span.To >= span.Lines {
			return span.Hash, true
		}
	}
	return "", false
}

func (s *state) Stored(call string) (string, bool) {
	full, ok := s.stored[call]
	return full, ok
}

func (s *state) Loaded() []event.Skill { return s.loaded }
