package gate

import (
	"cmp"
	"maps"
	"slices"

	"cinch/engine/event"
	"cinch/engine/flow"
	"cinch/engine/internal/task"
	"cinch/engine/tool"
)

// undoOf returns how a flow takes a write back, or nil.
func (f Flows) undoOf(write *task.Ran) *flow.Undo {
	for _, g := range f.tools.guards {
		for _, step := range g.Flow {
			if step.Undo != nil && slices.Contains(write.Steps, g.stepKey(step.ID)) {
				return step.Undo
			}
		}
	}
	return nil
}

// rollback is the escape hatch's second level. A chain is broken when a step that builds on a write fails for good. Its flow's
// writes are then undone, the latest first, back to the last good step: one that has no undo, and so stands.
func (f Flows) rollback(failed admission, result event.Result) []event.Body {
	if result.Success || result.ErrorCode == tool.Interrupted || len(f.state.Task.Flow.Rollback) > 0 {
		return nil
	}
	var own, built []string
	for _, g := range f.tools.guards {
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
	among := func(write *task.Ran, keys []string) bool {
		return slices.ContainsFunc(write.Steps, func(key string) bool { return slices.Contains(keys, key) })
	}
	rollback, broken := event.Rollback{Failed: result.Call}, false
	for _, write := range slices.Backward(f.state.Task.Flow.Chain) {
		if !among(write, own) {
			continue
		}
		if f.undoOf(write) == nil {
			break
		}
		rollback.Calls, broken = append(rollback.Calls, write.ID), broken || among(write, built)
	}
	if !broken {
		return nil
	}
	return []event.Body{rollback}
}

// Undo makes the next call of a rollback. Its arguments see the result of the very call that it undoes.
func (f Flows) Undo() []event.Body {
	id := f.state.Task.Flow.Rollback[0]
	write := f.state.Task.Flow.Write(id)
	facts := f.state.Record.Facts
	facts.Results = maps.Clone(facts.Results)
	facts.Results[write.Tool] = write.Data
	undo := cmp.Or(f.undoOf(write), &flow.Undo{Tool: "undo"})
	args, err := undo.Args.Compute(facts)
	events := f.state.Calls.New(event.Call{Tool: undo.Tool, Args: args, Origin: event.ByFlow, Undoes: id})
	if err != nil {
		events = append(events, tool.Failure(events[0].(event.Call), tool.Errorf(tool.BadArgs, "Its arguments could not be computed: %v.", err)))
	}
	return events
}
