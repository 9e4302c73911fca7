// Package task folds a session's events into what the screen shows of it.
package task

import (
	"cmp"
	"slices"

	"cinch/engine/event"
	"cinch/engine/form"
)

// Note is something that the model wrote down. One that is not Kept ends with its task.
type Note struct {
	Text string
	Kept bool
}

// State is the session as of its last event. Goal, Steps, Flow, Choice and Hits are the current task's.
type State struct {
	Goal           string
	Step, MaxSteps int
	Steps          []*Step
	Flow           []event.FlowStep
	Choice         *event.Choice
	// ChoiceAt counts the steps that came before Choice.
	ChoiceAt int
	// Repairs are what the harness did about replies.
	Repairs []Repair
	Hits    []event.Candidate
	Notes   []Note
	Loaded  []string
	// Context of Window tokens were used by the last reply, written at Rate tokens a second.
	Context, Window int
	Rate            float64
	// Ended is why the last run ended. It is empty during a run, and after a crash.
	Ended  event.Reason
	Answer string
	Events int
	// handover is the form of a hand-over that has no answer yet.
	handover *form.Form
	// aside is set after an Unload or an Undo, whose End says nothing of the task.
	aside bool
	// rescued is that of the last reply.
	rescued bool
}

// Apply takes in the next event.
func (s *State) Apply(e event.Event) {
	s.Events++
	switch body := e.Body.(type) {
	case event.User:
		s.Goal, s.Step, s.MaxSteps, s.Ended = body.Text, 0, cmp.Or(body.MaxSteps, s.MaxSteps), ""
		s.Steps, s.Flow, s.Choice, s.Hits, s.handover = nil, nil, nil, nil, nil
		s.Repairs = nil
		s.Notes = slices.DeleteFunc(s.Notes, func(n Note) bool { return !n.Kept })
	case event.Resume:
		s.Step, s.MaxSteps, s.Ended = 0, body.MaxSteps, ""
	case event.Choice:
		s.Choice, s.ChoiceAt, s.Hits = &body, len(s.Steps), body.Candidates
	case event.Unload:
		s.Loaded = slices.DeleteFunc(s.Loaded, func(name string) bool { return name == body.Skill })
	case event.Reply:
		s.reply(body)
	case event.Hint:
		s.hint(body)
	case event.Compaction:
		s.Context = body.After
		s.repaired("compacted the conversation")
	case event.Flow:
		s.Flow = body.Steps
	case event.Call:
		s.call(body)
	case event.Verdict:
		if step := s.Find(body.Call); step != nil {
			step.judge(body)
		}
	case event.Ask:
		if step := s.Find(body.Call); step != nil {
			step.hold(body)
		}
	case event.Handover:
		s.handover = &body.Form
	case event.Answer:
		step := s.Held()
		if step != nil {
			step.Answer = &body.Answer
		}
		if step == nil || !step.Call.TypedByUser() {
			s.Ended, s.handover = "", nil
		}
	case event.Start:
		if step := s.Find(body.Call); step != nil {
			for _, other := range s.Active() {
				if other != step {
					other.Parallel, step.Parallel = true, true
				}
			}
			step.start(body, e.Time)
		}
	case event.Result:
		s.result(body)
	case event.End:
		if !s.aside && !body.Aside {
			s.Ended = body.Reason
		}
	}
	switch e.Body.(type) {
	case event.Unload, event.Undo:
		s.aside = true
	default:
		s.aside = false
	}
}

// call puts a flow's call ahead of the one that waits on it, which is the order that they run in.
func (s *State) call(call event.Call) {
	place := slices.IndexFunc(s.Steps, func(step *Step) bool { return step.Call.ID == call.Before })
	if place < 0 {
		place = len(s.Steps)
	}
	s.Steps = slices.Insert(s.Steps, place,
		&Step{Call: call, Subject: call.Subject(), Undoes: s.Find(call.Undoes), Rescued: s.rescued && call.Origin == event.ByModel})
}

func (s *State) reply(reply event.Reply) {
	s.Step, s.Ended, s.rescued = max(s.Step, reply.Step), "", reply.Rescued
	if reply.Text != "" && !reply.Partial && !reply.Botched && reply.Purpose == "" {
		s.Answer = reply.Text
	}
	if used := reply.Usage.PromptTokens + reply.Usage.OutputTokens; used > 0 {
		s.Context = used
	}
	if reply.Usage.OutputMillis > 0 {
		s.Rate = float64(reply.Usage.OutputTokens) * 1000 / float64(reply.Usage.OutputMillis)
	}
}

func (s *State) result(result event.Result) {
	step := s.Find(result.Call)
	if step == nil {
		return
	}
	step.finish(result)
	if result.Note != "" {
		s.Notes = append(s.Notes, Note{result.Note, step.keepsNote()})
	}
	if len(result.Hits) > 0 {
		s.Hits = result.Hits
	}
	for _, skill := range result.Loaded {
		if !slices.Contains(s.Loaded, skill.Name) {
			s.Loaded = append(s.Loaded, skill.Name)
		}
	}
}

// Find returns the current task's step for a call id, or nil.
func (s *State) Find(call string) *Step {
	if call == "" {
		return nil
	}
	return s.last(func(step *Step) bool { return step.Call.ID == call })
}

// Held returns the step that waits for an answer, or nil.
func (s *State) Held() *Step { return s.last((*Step).Waiting) }

// Active returns the steps that are running.
func (s *State) Active() []*Step {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(step *Step) bool { return !step.Running() })
}

func (s *State) last(match func(*Step) bool) *Step {
	for _, step := range slices.Backward(s.Steps) {
		if match(step) {
			return step
		}
	}
	return nil
}

// Form returns the form that waits, or nil.
func (s *State) Form() *form.Form {
	if step := s.Held(); step != nil {
		return step.Form
	}
	return s.handover
}

// Unfinished reports whether there is a task to go on with.
func (s *State) Unfinished() bool { return s.Goal != "" && s.Ended != event.Done }
