package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/prompt"
	"cinch/engine/rule"
	"cinch/engine/tool"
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
	menu   []event.MenuEntry
	loaded []event.Skill
	// found names the other programs' tools that search has brought into the prompt.
	found []string
	// replaced holds the snapshots that another of the same name took over from.
	replaced []event.Skill
	seen     map[string][]event.Seen
	stored   map[string]string
	noticed  map[string]bool
	facts    rule.Facts
	ran      []*ran
	// succeeded counts the successes of each idempotent write, by tool and arguments.
	succeeded map[string]int
	turns     []turn
	diary     diary
	told      told
	// skillViews holds each loaded skill as the model was shown it.
	skillViews map[string]string
	// earlierTouches are the changes of the tasks before this one.
	earlierTouches []touch
	// justSeen holds what the latest step showed of files, which a compaction may keep.
	justSeen []event.Seen
	// cacheMiss says why the server's cache will not serve the next request. promptTokens is the size of the last.
	cacheMiss    string
	promptTokens int
	// knowsActions is set once the model has been asked for a JSON action.
	knowsActions bool
	// aside is set while a command of the user's own is in hand.
	aside bool
}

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

func newState() state {
	return state{
		task: newTask(event.User{}, 0), facts: rule.Facts{Answers: map[string]any{}, Results: map[string]any{}},
		approved: map[string]bool{}, seen: map[string][]event.Seen{}, stored: map[string]string{}, noticed: map[string]bool{}, succeeded: map[string]int{},
		skillViews: map[string]string{},
	}
}

func (s *state) apply(e event.Event) {
	s.seq = e.Seq
	s.conversation.Apply(e.Body)
	s.task.apply(e.Body)
	s.diary.apply(e.Body, s.conversation.OldestKept(1))
	s.noteCache(e.Body)
	s.told.apply(e.Body)
	switch body := e.Body.(type) {
	case event.Frame:
		if body.System != s.frame.System {
			s.menu = body.Menu
		}
		s.frame = body
	case event.Reply:
		s.justSeen = nil
	case event.Compaction:
		s.forgetFiles(body.Keep > 0)
	case event.User:
		s.aside = false
		s.earlierTouches = append(s.earlierTouches, s.task.agenda.touches...)
		s.task, s.turns = newTask(body, len(s.ran)), append(s.turns, turn{seq: e.Seq})
	case event.End:
		s.aside = s.aside && body.Reason == event.Waiting
	case event.Resume:
		s.unprepare()
	case event.Hint:
		if body.Cause == event.SkillsChanged {
			s.menu = body.Menu
		}
		s.knowsActions = s.knowsActions || body.Constraint != nil
	case event.Given:
		encoded, _ := json.Marshal(body.Values)
		values, _ := decode(encoded).(map[string]any)
		maps.Copy(s.facts.Answers, values)
		maps.DeleteFunc(s.facts.Answers, func(_ string, value any) bool { return value == nil })
	case event.Unload:
		s.unload(body.Skill)
	case event.Undo:
		s.turns = slices.DeleteFunc(s.turns, func(t turn) bool { return t.seq == body.Turn })
	case event.Notice:
		s.noticed[body.Text] = true
	case event.Call:
		s.applyCall(body)
	case event.Ask:
		call := s.find(body.Call)
		call.ask, call.answer, call.start = &body, nil, nil
	case event.Answer:
		s.applyAnswer(body.Answer)
	case event.Start:
		s.applyStart(body, e.Seq)
	case event.Result:
		s.applyResult(body)
	}
}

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

func (s *state) applyResult(result event.Result) {
	call := s.find(result.Call)
	s.open = slices.DeleteFunc(s.open, func(c *openCall) bool { return c == call })
	s.task.rut.note(call, result, len(s.open) == 0)
	s.task.agenda.note(call, result)
	s.task.course.note(call, result, len(s.task.agenda.touches))
	s.diary.noteResult(call, result, s.conversation.OldestKept(1))
	s.task.tally(call.Call, result, len(s.open) == 0)
	// Grounding is a glance, and no step of anybody's procedure.
	if call.admitted != nil && call.Origin != event.ByHarness {
		s.learn(call, result)
	}
	s.noteFound(result.Found)
	s.stored[result.Call] = cmp.Or(result.Full, result.View)
	if result.Note != "" && !slices.Contains(s.diary.standing.Notes, result.Note) {
		s.task.notes = append(s.task.notes, result.Note)
	}
	if seen := result.Seen; seen != nil {
		sameContent := slices.DeleteFunc(s.seen[seen.Path], func(old event.Seen) bool { return old.Hash != seen.Hash })
		s.seen[seen.Path] = append(sameContent, *seen)
		s.justSeen = append(s.justSeen, *seen)
	}
	for _, skill := range result.Loaded {
		// Selecting it again shows only a reminder.
		if !slices.Contains(s.loaded, skill) || len(result.View) > len(s.skillViews[skill.Name]) {
			s.skillViews[skill.Name] = result.View
		}
		// A skill that is loaded again keeps its place, and so its tools keep theirs in the prefix.
		if i := slices.IndexFunc(s.loaded, func(l event.Skill) bool { return l.Name == skill.Name }); i >= 0 {
			if s.loaded[i].Hash != skill.Hash {
				s.replaced = append(s.replaced, s.loaded[i])
			}
			s.loaded = slices.Replace(slices.Clone(s.loaded), i, i+1, skill)
		} else {
			s.loaded = append(s.loaded, skill)
		}
		if !call.Reloads {
			s.task.bound, s.task.skilled = append(s.task.bound, skill.Name), true
		}
	}
}

// forgetFiles follows a compaction: the model no longer knows what it read, and may rightly read it again.
func (s *state) forgetFiles(keepsLastStep bool) {
	clear(s.seen)
	clear(s.task.rut.results)
	for _, seen := range s.justSeen {
		if keepsLastStep {
			s.seen[seen.Path] = append(s.seen[seen.Path], seen)
		}
	}
}

func (s *state) unload(name string) {
	s.found = slices.DeleteFunc(s.found, func(found string) bool { return found == name })
	named := func(skill event.Skill) bool { return skill.Name == name }
	s.loaded, s.replaced = slices.DeleteFunc(slices.Clone(s.loaded), named), slices.DeleteFunc(s.replaced, named)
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
	if call == historyID {
		return s.diary.text(), true
	}
	full, ok := s.stored[call]
	return full, ok
}

func (s *state) Loaded() []event.Skill { return s.loaded }
