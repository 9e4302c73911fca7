package engine

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/prompt"
	"cinch/engine/tool"
)

// repair answers a reply that cannot be used: first with a correction, then with a retry under a schema, and then by handing over.
// earlier counts the corrections that it has had.
func (s *Session) repair(ctx context.Context, reply event.Reply, hint event.Hint, earlier int, last *event.Constraint) error {
	reply.Botched = strings.TrimSpace(reply.Text) != ""
	switch {
	case earlier == 0:
		return s.commit(ctx, reply, hint)
	case earlier == 1 && last != nil && s.aids(aidConstraint):
		return s.commit(ctx, reply, constrain(hint, *last))
	}
	if err := s.commit(ctx, reply); err != nil {
		return err
	}
	return s.handOver(ctx)
}

func constrain(hint event.Hint, to event.Constraint) event.Hint {
	hint.Text, hint.Constraint = hint.Text+"\n"+prompt.Constrained(to.MayAnswer), &to
	return hint
}

func (s *Session) toolsBut(names ...string) (tools []string) {
	for _, spec := range s.state.frame.Tools {
		if !slices.Contains(names, spec.Name) {
			tools = append(tools, spec.Name)
		}
	}
	return tools
}

// rut counts the steps in a row that only repeated earlier calls and got the same results.
type rut struct {
	// results holds what each call gave since anything else changed.
	results map[string]string
	depth   int
	tool    string
	// fresh is set once the step has made a call that was not a repeat.
	fresh bool
}

const (
	// With this depth the tool is taken away for a reply, and with the next the task is handed over.
	deepRut     = 2
	hopelessRut = 3
)

func callKey(call event.Call) string { return call.Tool + string(canonical(call.Args)) }

func (r *rut) note(call *openCall, result event.Result, last bool) {
	if call.Origin == event.ByModel {
		var running struct{ Job string }
		key := callKey(call.Call)
		earlier, made := r.results[key]
		// Waiting for a job is the same call again and again.
		waits := json.Unmarshal(result.Data, &running) == nil && running.Job != ""
		r.fresh, r.tool = r.fresh || !made || earlier != result.View || waits || result.ErrorCode == tool.Interrupted, call.Tool
		if r.results == nil || len(touchesOf(call, result)) > 0 && !made {
			r.results = map[string]string{}
		}
		r.results[key] = result.View
	}
	if last && call.Origin == event.ByModel {
		if r.depth++; r.fresh {
			r.depth = 0
		}
		r.fresh = false
	}
}

// nudge corrects a model that repeats itself, or that is about to fail on its arguments for the last time.
func (s *Session) nudge() []event.Body {
	task := &s.state.task
	if !s.aids(aidRepair) || task.nudged || task.corrections > 0 {
		return nil
	}
	hint := event.Hint{Cause: event.RepeatedCall, Text: prompt.RepeatedCall(task.rut.tool)}
	misspelt := task.failures > 1 && task.failures == s.limits().MaxFailures-1 && task.lastSetback() == tool.BadArgs
	switch {
	case misspelt && s.aids(aidConstraint):
		hint = constrain(event.Hint{Cause: event.BadArguments, Text: prompt.BadArguments()}, event.Constraint{Tools: s.toolsBut(), MayAnswer: true})
	case task.rut.depth == deepRut && s.aids(aidConstraint):
		hint = constrain(hint, event.Constraint{Tools: s.toolsBut(task.rut.tool), MayAnswer: true})
	case task.rut.depth == 0:
		return nil
	}
	return []event.Body{hint}
}

// repeatsEdit reports whether a call is the edit that was just made. Where new holds old, it would be made twice.
func (s *Session) repeatsEdit(call event.Call) bool {
	earlier, made := s.state.task.rut.results[callKey(call)]
	return s.aids(aidRepair) && call.Tool == "edit_file" && made && (!strings.HasPrefix(earlier, "Error ") || strings.Contains(earlier, editMade))
}

const editMade = "That edit is made already. Go on with the rest, or answer."
