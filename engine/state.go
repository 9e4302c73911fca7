package engine

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"cinch/engine/event"
	"cinch/engine/prompt"
	"cinch/engine/rule"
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
