package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"cinch/engine/event"
	"cinch/engine/flow"
	"cinch/engine/form"
	"cinch/engine/tool"
	"cinch/skills"
)

const firstBackoff = 200 * time.Millisecond

// attempt is the first of the escape hatch's three levels. It tries again after a transient failure, unless that could make a write happen twice.
func (s *Session) attempt(ctx context.Context, a admission) (outcome tool.Outcome, err error) {
	tries := uint(1)
	if !a.plan.Writes || a.plan.Idempotent {
		tries += uint(a.plan.Retries)
	}
	var retries []string
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		outcome, err = a.plan.Run(ctx, a.run)
		if failure, ok := errors.AsType[*tool.Error](err); ok && (failure.Code == tool.Timeout || slices.Contains(a.plan.Transient, failure.Code)) {
			return struct{}{}, err
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: firstBackoff, Multiplier: 2, MaxInterval: 10 * time.Second}),
		backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(func(err error, wait time.Duration) {
			retries = append(retries, err.Error())
			a.run.Output(fmt.Sprintf("%v; trying again in %s\n", err, wait))
		}))
	outcome.Retries = retries
	return outcome, err
}

// undoOf returns how a flow takes a write back, or nil.
func (s *Session) undoOf(write *ran) *flow.Undo {
	for _, g := range s.guards {
		for _, step := range g.Flow {
			if step.Undo != nil && slices.Contains(write.steps, g.stepKey(step.ID)) {
				return step.Undo
			}
		}
	}
	return nil
}

// rollback is the second level. A chain is broken when a step that builds on a write fails for good. Its flow's
// writes are then undone, the latest first, back to the last good step: one that has no undo, and so stands.
func (s *Session) rollback(failed admission, result event.Result) []event.Body {
	if result.Success || len(s.state.task.rollback) > 0 {
		return nil
	}
	var own, built []string
	for _, g := range s.guards {
		for _, step := range g.Flow {
			if !slices.Contains(failed.steps, g.stepKey(step.ID)) {
				continue
			}
			for _, other := range g.Flow {
				own = append(own, g.stepKey(other.ID))
			}
			for _, need := range g.Flow.Before(step) {
				built = append(built, g.stepKey(need.ID))
			}
		}
	}
	among := func(write *ran, keys []string) bool {
		return slices.ContainsFunc(write.steps, func(key string) bool { return slices.Contains(keys, key) })
	}
	rollback, broken := event.Rollback{Failed: result.Call}, false
	for _, write := range slices.Backward(s.state.task.chain) {
		if !among(write, own) {
			continue
		}
		if s.undoOf(write) == nil {
			break
		}
		rollback.Calls, broken = append(rollback.Calls, write.ID), broken || among(write, built)
	}
	if !broken {
		return nil
	}
	return []event.Body{rollback}
}

// undoNext makes the next call of a rollback. Its arguments see the result of the very call that it undoes.
func (s *Session) undoNext(ctx context.Context) error {
	id := s.state.task.rollback[0]
	write := s.state.task.chain[slices.IndexFunc(s.state.task.chain, func(r *ran) bool { return r.ID == id })]
	facts := s.state.facts
	facts.Results = maps.Clone(facts.Results)
	facts.Results[write.Tool] = write.data
	undo := cmp.Or(s.undoOf(write), &flow.Undo{Tool: "undo"})
	args, err := undo.Args.Compute(facts)
	events := s.state.newCalls(event.Call{Tool: undo.Tool, Args: args, Origin: event.ByFlow, Undoes: id})
	if err != nil {
		events = append(events, failure(events[0].(event.Call), tool.Errorf(tool.BadArgs, "Its arguments could not be computed: %v.", err)))
	}
	return s.commit(ctx, events...)
}

// setback is a failed or refused step.
type setback struct{ code, text string }

// handOver is the third level: it stops the task, and tells the user where it stands.
func (s *Session) handOver(ctx context.Context) error {
	report := s.report()
	handover := event.Handover{Report: report, Form: form.HandOver(report)}
	handover.Form.ID = s.state.formID(0)
	if err := s.commit(ctx, handover); err != nil {
		return err
	}
	for _, g := range s.guards {
		if len(g.Notify) == 0 {
			continue
		}
		if err := notify(ctx, g.Notify, s.config.Tools.Workspace, fmt.Sprintf("%s\nSession: %s\n", report, s.config.ID)); err != nil {
			if err := s.commit(ctx, event.Notice{Text: fmt.Sprintf("The notify command of %s failed: %v", g.Source, err)}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Session) report() string {
	task := s.state.task
	lines := []string{"Goal: " + skills.Shorten(task.request, 200)}
	var done, left []string
	for _, record := range s.state.ran[task.firstRan:] {
		if record.fact["success"] == true && !slices.Contains(done, record.Tool) {
			done = append(done, record.Tool)
		}
	}
	for _, step := range task.flow {
		if step.Status == event.StepReady || step.Status == event.StepBlocked {
			left = append(left, step.ID)
		}
	}
	for i, part := range task.agenda.parts {
		if len(task.agenda.parts) > 1 && i >= task.agenda.current() && !task.agenda.complete(i) {
			left = append(left, skills.Shorten(part.Text, 80))
		}
	}
	lines = append(lines, fmt.Sprintf("State: stopped at step %d. Done: %s.", task.steps, cmp.Or(strings.Join(done, ", "), "nothing")))
	if len(task.undone) > 0 {
		lines = append(lines, "Rolled back: "+strings.Join(task.undone, ", ")+".")
	}
	if len(left) > 0 {
		lines = append(lines, "Not done: "+strings.Join(left, ", ")+".")
	}
	lines = append(lines, "Causes:")
	for _, cause := range task.setbacks {
		lines = append(lines, "- "+skills.Shorten(cause.text, 300))
	}
	return strings.Join(append(lines, "Suggested next step: "+suggestion(task)), "\n")
}

func suggestion(t task) string {
	if t.stuck {
		return "the rollback did not finish, so check by hand what is left of the writes above."
	}
	switch t.lastSetback() {
	case string(event.EmptyReply), string(event.BotchedCall), string(event.InventedResult), string(event.LoopingReply):
		return "rephrase the request, or try another model."
	case string(event.Unproven), string(event.RepeatedCall):
		return "guide the agent with the exact call or command to use."
	case tool.RuleDenied, tool.NotAllowed, tool.Forbidden:
		return "this is forbidden, and a retry will not change that. Guide the agent to something that is allowed, or change the rule."
	case tool.NeedsUnmet, string(event.Unfinished):
		return "give the agent what the missing step needs, or stop."
	case tool.Denied:
		return "say what you want instead, or stop."
	case sandboxRefused:
		return "grant what the sandbox refused with an --allow flag, and retry."
	case tool.BadArgs, tool.UnknownTool, tool.NotLoaded, tool.NotFound, tool.NoMatch, tool.Ambiguous, tool.NotRead, tool.Stale:
		return "guide the agent with the exact name or value to use."
	}
	return "mend what the last error names, or wait for it to pass, and retry."
}
