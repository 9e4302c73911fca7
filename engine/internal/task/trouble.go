package task

import (
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool"
)

// These are codes of setbacks whose call may itself have succeeded, with a non-zero exit.
const (
	sandboxRefused = "SANDBOX_REFUSED"
	checkFailed    = "CHECK_FAILED"
)

// setback is a failed or refused step.
type setback struct{ code, text string }

// Trouble is what has gone wrong since a task last got on.
type Trouble struct {
	// Discarded holds why each of the latest replies in a row could not be used.
	Discarded []event.Cause
	// Refused is set from the user's no until a later call works. The model is then not pressed for a required step.
	Refused bool
	// Broken is set likewise from a rollback or the failure of a flow's own read. If the model gives up then, the task is handed over.
	Broken bool
	// Failed is set once a call of the present step has failed.
	Failed bool

	worked bool
	// slipped is set if one of the discarded replies was near enough to a call to be kept.
	slipped bool
	// failures counts the steps in a row in which calls failed and none worked, and setbacks says why.
	failures int
	setbacks []setback
}

func (t *Trouble) apply(body event.Body) {
	switch e := body.(type) {
	case event.Resume:
		*t = Trouble{}
	case event.Reply:
		t.slipped = t.slipped && len(t.Discarded) > 0 || e.Kept != ""
		if t.Failed, t.worked = false, false; !e.Botched && !e.Cut && !e.Partial && strings.TrimSpace(e.Text) != "" {
			t.Discarded = nil
		}
	case event.Call:
		if e.Origin == event.ByModel {
			t.Discarded = nil
		}
	case event.Rollback:
		t.Broken = true
	case event.Hint:
		t.applyHint(e)
	}
}

func (t *Trouble) applyHint(hint event.Hint) {
	switch {
	case hint.Cause == event.Steering:
		t.Discarded = nil
	case hint.Cause == event.Unfinished:
		t.failures++
		t.add(setback{string(hint.Cause), "The model answered too soon. " + hint.Text})
	case hint.Cause.Discards() != "":
		t.Discarded = append(t.Discarded, hint.Cause)
		t.add(setback{string(hint.Cause), "A reply could not be used: " + hint.Cause.Discards() + "."})
	}
}

// Garbled is set after the second reply in a row that was not even a try at the dialect. A slip within it is no reason to leave it.
func (t *Trouble) Garbled() bool {
	return len(t.Discarded) == 2 && !t.slipped && !slices.ContainsFunc(t.Discarded, func(cause event.Cause) bool {
		return cause != event.EmptyReply && cause != event.BotchedCall
	})
}

func (t *Trouble) add(cause setback) {
	if !slices.Contains(t.setbacks, cause) {
		t.setbacks = append(t.setbacks, cause)
	}
}

// note counts a result. A command's non-zero exit is no failure, and neither is a declined question or an interrupt.
func (t *Trouble) note(call *Call, result event.Result, flow *Flow) {
	cause := setback{result.ErrorCode, fmt.Sprintf("%s: %s: %s", call.Tool, result.ErrorCode, result.ErrorMessage)}
	if result.Refusal != nil {
		cause = setback{sandboxRefused, fmt.Sprintf("%s: the sandbox refused %s", call.Tool, result.Refusal)}
	}
	if call.Origin != event.ByHarness && (result.Success || cause.code == tool.Denied || cause.code == tool.Declined) {
		t.Refused = !result.Success
	}
	switch {
	case call.Undoes != "" && !result.Success:
		t.setbacks = append(t.setbacks, cause)
	case cause.code == tool.Declined || cause.code == tool.Interrupted:
	case call.Origin == event.ByCheck && !result.Worked():
		t.Failed = true
		t.add(setback{checkFailed, fmt.Sprintf("The check %s failed: %s", call.Subject(), result.Summary)})
	case call.Step != "" && !result.Success:
		t.Broken, t.setbacks = true, append(t.setbacks, cause)
	case call.Origin != event.ByModel:
	case cause.code == "":
		// Redoing what was rolled back is no progress, or a chain that always breaks would never be handed over.
		t.worked = t.worked || !slices.Contains(flow.Undone, call.Tool)
	default:
		t.Failed, t.setbacks = true, append(t.setbacks, cause)
	}
}

func (t *Trouble) endStep(moved, stuck bool) {
	if t.worked && !stuck {
		if t.failures, t.Broken = 0, false; moved {
			t.setbacks = nil
		}
	} else if t.Failed {
		t.failures++
	}
	t.Failed, t.worked = false, false
}
