package engine

import (
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool"
)

// sandboxRefused is a setback's code. The call itself may have succeeded, with a non-zero exit.
const sandboxRefused = "SANDBOX_REFUSED"

// task is the work on one request.
type task struct {
	request      string
	chosen       bool
	steps, limit int
	// corrections counts the unusable replies in a row.
	corrections int
	// nudged and constrained are set from such a hint until the next reply.
	nudged, constrained bool
	rut                 rut
	agenda              agenda
	course              course
	// scope is the request's, until the user says more.
	scope []string
	// partBegan is the step after which the open part was given, and skilled is set once a skill was loaded for it.
	partBegan int
	skilled   bool
	notes     []string
	answer    string
	// steered is set once the user has added to the request during the work.
	steered bool
	// finished is set once the answer has been accepted.
	finished bool
	// refused is set from the user's no until a later call works. The model is then not pressed for a required step.
	refused bool
	// broken is set likewise from a rollback or the failure of a flow's own read. If the model gives up then, the task is handed over.
	broken bool
	// firstRan is the place of its first call among the session's.
	firstRan int

	// bound names the skills whose flow, allow-list and limits hold.
	bound []string
	// given holds the files whose inputs have been gathered, and tried the steps that a flow has called.
	given, tried map[string]bool
	done         map[string]*ran
	flow         []event.FlowStep
	// noted is set from a progress note until the next reply, and resumed from a resume until the probes run.
	noted, resumed bool

	// chain holds the flows' writes that stand, in order. rollback holds those still to undo.
	chain    []*ran
	rollback []string
	undone   []string
	// stuck is set when an undo failed.
	stuck bool

	// failures counts the steps in a row in which calls failed and none worked, and setbacks says why.
	failures       int
	setbacks       []setback
	failed, worked bool
	handover       *event.Handover
}

func newTask(request event.User, firstRan int) task {
	return task{request: request.Text, limit: request.MaxSteps, firstRan: firstRan, agenda: agenda{parts: request.Parts}, scope: request.Scope, given: map[string]bool{}, tried: map[string]bool{}, done: map[string]*ran{}}
}

func (t *task) apply(body event.Body) {
	t.course.apply(body, len(t.agenda.touches))
	switch e := body.(type) {
	case event.Resume:
		t.steps, t.limit, t.corrections, t.resumed = 0, e.MaxSteps, 0, true
		t.rut, t.agenda.doubts, t.agenda.barred, t.partBegan = rut{}, 0, false, 0
		t.failures, t.setbacks, t.stuck, t.handover, t.refused, t.broken = 0, nil, false, nil, false, false
	case event.Answer:
		t.resumed, t.handover = true, nil
	case event.Hint:
		t.applyHint(e)
	case event.Choice:
		t.chosen, t.agenda.sought = true, e.Skill != ""
	case event.Given:
		t.given[e.Source] = true
	case event.Flow:
		t.flow = e.Steps
	case event.Reply:
		t.steps, t.noted, t.resumed, t.failed, t.worked = e.Step, false, false, false, false
		if e.Partial {
			break
		}
		t.nudged, t.constrained, t.agenda.tipped, t.agenda.moved = false, false, true, false
		if !e.Cut && !e.Botched && e.Purpose == "" {
			t.answer = strings.TrimSpace(e.Text)
		}
	case event.Call:
		if e.Origin == event.ByModel {
			t.answer, t.corrections = "", 0
		}
		if e.Step != "" {
			t.tried[e.Step], t.resumed = true, false
		}
	case event.Rollback:
		t.rollback, t.broken, t.rut = e.Calls, true, rut{}
	case event.Handover:
		t.handover, t.answer = &e, ""
	case event.End:
		t.finished = t.finished || e.Reason == event.Done && t.answer != "" && !e.Aside
	}
}

func (t *task) applyHint(hint event.Hint) {
	t.constrained = t.constrained || hint.Constraint != nil
	switch hint.Cause {
	case event.NextPart:
		if t.answer != "" {
			t.agenda.said = append(t.agenda.said, t.answer)
		}
		t.answer, t.partBegan, t.skilled, t.corrections, t.rut.depth = "", t.steps, false, 0, 0
		t.agenda.argsBefore = len(t.agenda.args)
		t.agenda.opened, t.agenda.sought, t.agenda.tipped, t.agenda.moved, t.agenda.doubts = min(hint.Part, len(t.agenda.parts)), false, false, false, 0
	case event.Guidance:
		t.scope = nil
	case event.Steering:
		// What the request's wording wanted may no longer be wanted.
		t.request += "\n" + strings.TrimPrefix(hint.Text, event.SteeringLead)
		t.answer, t.scope, t.corrections, t.rut, t.agenda.parts, t.agenda.opened = "", nil, 0, rut{}, nil, 0
		t.agenda.tipped, t.agenda.moved = true, false
		t.steered = true
	case event.Tip:
		t.agenda.tipped, t.agenda.moved = true, false
	case event.Unproven:
		t.agenda.doubts, t.agenda.moved = t.agenda.doubts+1, false
		t.setBack(hint, "The model answered without doing it. ")
	case event.RepeatedCall:
		t.nudged = true
		t.setBack(hint, "")
	case event.BadArguments:
		t.nudged = true
	case event.Progress:
		t.noted = true
	case event.Unfinished:
		t.answer, t.failures, t.setbacks = "", t.failures+1, append(t.setbacks, setback{string(hint.Cause), "The model answered too soon. " + hint.Text})
	case event.EmptyReply, event.CutReply, event.BotchedCall, event.InventedResult, event.LoopingReply:
		t.corrections++
		t.setBack(hint, "")
	}
}

// setBack keeps a correction's first sentence as a cause for a hand-over.
func (t *task) setBack(hint event.Hint, lead string) {
	fact, _, _ := strings.Cut(hint.Text, ". ")
	if cause := (setback{string(hint.Cause), lead + "It was told: " + fact + "."}); !slices.Contains(t.setbacks, cause) {
		t.setbacks = append(t.setbacks, cause)
	}
}

func (t *task) lastSetback() (code string) {
	if len(t.setbacks) == 0 {
		return ""
	}
	return t.setbacks[len(t.setbacks)-1].code
}

// tally counts a step once its last call has a result. A command's non-zero exit is no
// failure, and neither is a declined question or an interrupt.
func (t *task) tally(call event.Call, result event.Result, last bool) {
	if call.TypedByUser() {
		return
	}
	if call.Undoes != "" && result.Success && len(t.rollback) > 0 {
		t.rollback = t.rollback[1:]
	} else if call.Undoes != "" {
		t.rollback, t.stuck = nil, true
	}
	cause := setback{result.ErrorCode, fmt.Sprintf("%s: %s: %s", call.Tool, result.ErrorCode, result.ErrorMessage)}
	if result.Refusal != nil {
		cause = setback{sandboxRefused, fmt.Sprintf("%s: the sandbox refused %s", call.Tool, result.Refusal)}
	}
	if call.Tool == "ask_user" && result.Success || result.ErrorCode == tool.Denied {
		t.scope = nil
	}
	if call.Origin != event.ByHarness && (result.Success || cause.code == tool.Denied || cause.code == tool.Declined) {
		t.refused = !result.Success
	}
	switch {
	case call.Undoes != "" && !result.Success:
		t.setbacks = append(t.setbacks, cause)
	case cause.code == tool.Declined || cause.code == tool.Interrupted:
	case call.Step != "" && !result.Success:
		t.broken, t.setbacks = true, append(t.setbacks, cause)
	case call.Origin != event.ByModel:
	case cause.code == "":
		// Redoing what was rolled back is no progress, or a chain that always breaks would never be handed over.
		t.worked = t.worked || !slices.Contains(t.undone, call.Tool)
	default:
		t.failed, t.setbacks = true, append(t.setbacks, cause)
	}
	if !last {
		return
	}
	if t.worked && !t.stuck {
		t.failures, t.broken = 0, false
		// A rut ends in a hand-over too, which needs its causes.
		if t.rut.depth == 0 {
			t.setbacks = nil
		}
	} else if t.failed {
		t.failures++
	}
	t.failed, t.worked = false, false
}
