package task

import (
	"slices"
	"strings"

	"cinch/engine/event"
)

// Task is the work on one request.
type Task struct {
	Request string
	// Check is the command that must pass before the task is done.
	Check string
	// Steps counts the model's replies since the task began or was resumed, of at most MaxSteps.
	Steps, MaxSteps int
	// Answer is the model's last reply, if that made no call. Finished is set once it has been accepted.
	Answer   string
	Finished bool
	Handover *event.Handover
	// Bound names the skills whose flow, allow-list and limits hold.
	Bound []string

	Flow     Flow
	Progress Progress
	Trouble  Trouble
	Lead     Lead
	effects  effects

	chosen bool
	// checked is set once the check has passed for Answer.
	checked bool
	notes   []string
	// firstRan is the place of its first call among the session's.
	firstRan int
}

// Lead is the latest event that may point at code: the request, or a call of this step that failed or removed a definition.
type Lead struct {
	Seq       int
	Failure   *event.Result
	Undefined []string
}

func newTask(request event.User, firstRan int) Task {
	return Task{
		Request: request.Text, Check: request.Check, MaxSteps: request.MaxSteps, firstRan: firstRan,
		Flow: Flow{Given: map[string]bool{}, Tried: map[string]bool{}, Done: map[string]*Ran{}},
	}
}

func (t *Task) apply(body event.Body) {
	t.Flow.apply(body)
	t.Progress.apply(body)
	t.Trouble.apply(body)
	t.effects.apply(body)
	switch e := body.(type) {
	case event.Resume:
		t.Steps, t.MaxSteps, t.Handover = 0, e.MaxSteps, nil
	case event.Answer:
		t.Handover = nil
	case event.Choice:
		t.chosen = true
	case event.Hint:
		if e.Cause == event.Steering {
			t.Request += "\n" + strings.TrimPrefix(e.Text, event.SteeringLead)
		}
		if e.Cause == event.Steering || e.Cause == event.Unfinished {
			t.Answer = ""
		}
	case event.Reply:
		t.Steps, t.checked, t.Lead = e.Step, false, Lead{}
		if !e.Partial && !e.Cut && !e.Botched && e.Purpose == "" {
			t.Answer = strings.TrimSpace(e.Text)
		}
	case event.Call:
		if e.Origin == event.ByModel {
			t.Answer = ""
		}
	case event.Handover:
		t.Handover, t.Answer = &e, ""
	case event.End:
		t.Finished = t.Finished || e.Reason == event.Done && t.Answer != "" && !e.Aside
	}
}

// note takes in a result. last is set for that of a step's last call.
func (t *Task) note(call *Call, result event.Result, last bool) {
	if call.TypedByUser() {
		return
	}
	if call.Undoes != "" {
		t.Flow.noteUndo(result)
	}
	if call.Origin == event.ByCheck && result.ErrorCode != event.CodeInterrupted {
		if t.checked = result.Worked(); !t.checked {
			t.Answer = ""
		}
	}
	for _, skill := range result.Loaded {
		if !call.Reloads {
			t.Bound = append(t.Bound, skill.Name)
		}
	}
	t.effects.note(call, result)
	t.Progress.note(call, result)
	t.Trouble.note(call, result, &t.Flow)
	if last {
		t.Trouble.endStep(t.Progress.Idle == 0, t.Flow.Stuck)
	}
}

// Facts are what the task's calls did, and what its jobs touched after the last of them.
func (t *Task) Facts(late *event.Touched) *event.Facts {
	all := t.effects
	all.changed = slices.Clone(all.changed)
	all.touch(late)
	return all.facts()
}
