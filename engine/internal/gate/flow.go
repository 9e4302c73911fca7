package gate

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/flow"
	"cinch/engine/harness"
	"cinch/engine/internal/task"
	"cinch/engine/tool"
)

// Flows holds a task to the order of steps that its manifests declare, and makes the calls that need no model.
type Flows struct {
	state *task.State
	tools *Toolbox
	gate  *Gate
}

// Flows are those of the gate's session.
func (g *Gate) Flows() Flows { return Flows{g.state, g.tools, g} }

func (f Flows) progress(g guard) flow.Progress {
	return g.Flow.At(func(id string) bool { return f.state.Task.Flow.Done[g.stepKey(id)] != nil }, f.state.Record.Facts)
}

// binding returns the guards whose flow binds this task.
func (f Flows) binding() []guard {
	return slices.DeleteFunc(slices.Clone(f.tools.guards), func(g guard) bool { return !g.binds || len(g.Flow) == 0 })
}

// check finds the step that a call is. If its needs are unmet, it walks back to the
// missing ones, and has the engine run those that it can. It also refreshes probes before a write.
//
// A flow binds one task, but a skill's own tools keep their order for as long as they exist.
func (f Flows) check(ctx context.Context, a *admission) {
	call := a.call
	if call.Undoes != "" || call.Origin != event.ByModel && call.Step == "" {
		return
	}
	for _, g := range f.tools.guards {
		if len(g.Flow) == 0 || !g.binds && !slices.ContainsFunc(g.Tools, func(t harness.Tool) bool { return t.Name == call.Tool }) {
			continue
		}
		progress := f.progress(g)
		step, legal, found := progress.For(call.Tool)
		if i := slices.IndexFunc(g.Flow, func(s flow.Step) bool { return g.stepKey(s.ID) == call.Step }); i >= 0 {
			step, legal = g.Flow[i], progress.Open(g.Flow[i].ID)
		}
		if !found {
			continue
		}
		before := g.Flow.Before(step)
		a.ordered = a.ordered || step.When != nil || slices.ContainsFunc(before, func(need flow.Step) bool { return f.state.Calls.Has(need.Tool) })
		if call.Origin == event.ByModel {
			a.first = append(a.first, f.reads(ctx, g, progress.With(before, event.StepReady), call)...)
			if len(a.first) == 0 && f.tools.writes(call.Tool) {
				a.first = f.probes(g, before, call)
			}
		}
		if legal {
			a.steps = append(a.steps, g.stepKey(step.ID))
			a.record(g, "flow", "allow", "")
		} else if len(a.first) == 0 {
			message := unmet(step, progress)
			a.record(g, "flow", "deny", message)
			if a.refuse(tool.NeedsUnmet, message); a.refusal != nil {
				return
			}
			a.steps = append(a.steps, g.stepKey(step.ID))
		}
	}
}

func unmet(step flow.Step, progress flow.Progress) string {
	before := progress.Before(step)
	if ready := progress.With(before, event.StepReady); len(ready) > 0 {
		var tools []string
		for _, need := range ready {
			tools = append(tools, need.Tool)
		}
		return fmt.Sprintf("%s did not run: it needs %s. Call %s first.", step.Tool, strings.Join(step.Needs, " and "), strings.Join(tools, " and "))
	}
	// Otherwise a condition is in the way: its own, or that of a step before it.
	for _, blocked := range append(progress.With(before, event.StepSkipped, event.StepBlocked), step) {
		if blocked.When != nil {
			return fmt.Sprintf("%s did not run: the step %s is allowed only when %s, which does not hold. Tell the user.", step.Tool, blocked.ID, blocked.When.Source)
		}
	}
	return fmt.Sprintf("%s did not run: it needs %s.", step.Tool, strings.Join(step.Needs, " and "))
}

// reads returns a call for each step that is a read whose arguments can be computed.
// A step is tried once for a call that waits on it, and with no such call, once a task.
func (f Flows) reads(ctx context.Context, g guard, steps []flow.Step, waiting *task.Call) []event.Call {
	tried, before := f.state.Task.Flow.Tried, ""
	if waiting != nil {
		tried, before = waiting.Prepared, waiting.ID
	}
	var calls []event.Call
	for _, step := range steps {
		args, err := step.Args.Compute(f.state.Record.Facts)
		if err != nil || f.tools.writes(step.Tool) || tried[g.stepKey(step.ID)] {
			continue
		}
		call := event.Call{Tool: step.Tool, Args: args, Origin: event.ByFlow, Step: g.stepKey(step.ID), Before: before}
		if _, _, err := f.gate.resolve(ctx, call); err == nil {
			calls = append(calls, call)
		}
	}
	return calls
}

// probes returns a call that repeats each probe among the steps, with the arguments that it had.
func (f Flows) probes(g guard, steps []flow.Step, waiting *task.Call) []event.Call {
	var calls []event.Call
	for _, step := range steps {
		key := g.stepKey(step.ID)
		last := f.state.Task.Flow.Done[key]
		if !step.Probe || last == nil || f.tools.writes(step.Tool) || waiting != nil && waiting.Prepared[key] {
			continue
		}
		call := event.Call{Tool: step.Tool, Args: last.Args, Origin: event.ByFlow, Step: key}
		if waiting != nil {
			call.Before = waiting.ID
		}
		calls = append(calls, call)
	}
	return calls
}

// Work is what the flows can do before the model is asked: refresh probes after a
// resume, ask for missing inputs, and run the ready reads that were given arguments.
func (f Flows) Work(ctx context.Context) []event.Body {
	var calls []event.Call
	for _, g := range f.binding() {
		if f.state.Task.Flow.Resumed {
			calls = append(calls, f.probes(g, g.Flow, nil)...)
		}
	}
	if len(calls) > 0 {
		return f.state.Calls.New(calls...)
	}
	for _, g := range f.tools.guards {
		if g.binds && len(g.Inputs) > 0 && !f.state.Task.Flow.Given[g.Source] {
			return f.gatherInputs(g)
		}
	}
	for _, g := range f.binding() {
		ready := slices.DeleteFunc(f.progress(g).With(g.Flow, event.StepReady), func(step flow.Step) bool { return step.Args == nil })
		calls = append(calls, f.reads(ctx, g, ready, nil)...)
	}
	return f.state.Calls.New(calls...)
}

// News is a Flow event if the graph has moved since the last one.
func (f Flows) News() []event.Body {
	var steps []event.FlowStep
	for _, g := range f.binding() {
		steps = append(steps, f.progress(g).Steps()...)
	}
	if len(steps)+len(f.state.Task.Flow.Steps) == 0 || reflect.DeepEqual(steps, f.state.Task.Flow.Steps) {
		return nil
	}
	return []event.Body{event.Flow{Steps: steps}}
}

// Note tells the model where it stands, once a step.
func (f Flows) Note() []event.Body {
	at, trouble := f.state.Task.Flow, f.state.Task.Trouble
	if len(at.Steps) == 0 || at.Noted {
		return nil
	}
	note := f.state.Conversation.FlowNote(at.Undone, !trouble.Refused && !trouble.Broken)
	return []event.Body{event.Hint{Cause: event.Progress, Text: note}}
}
