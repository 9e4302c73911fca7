package engine

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/flow"
	"cinch/engine/harness"
	"cinch/engine/prompt"
	"cinch/engine/tool"
)

// checkFlows finds the step that a call is. If its needs are unmet, it walks back to the
// missing ones, and has the engine run those that it can. It also refreshes probes before a write.
//
// A flow binds one task, but a skill's own tools keep their order for as long as they exist.
func (s *Session) checkFlows(ctx context.Context, a *admission) {
	call := a.call
	if call.Undoes != "" || call.Origin != event.ByModel && call.Step == "" {
		return
	}
	for _, g := range s.guards {
		if len(g.Flow) == 0 || !g.binds && !slices.ContainsFunc(g.Tools, func(t harness.Tool) bool { return t.Name == call.Tool }) {
			continue
		}
		progress := s.progress(g)
		step, legal, found := progress.For(call.Tool)
		if i := slices.IndexFunc(g.Flow, func(s flow.Step) bool { return g.stepKey(s.ID) == call.Step }); i >= 0 {
			step, legal = g.Flow[i], progress.Open(g.Flow[i].ID)
		}
		if !found {
			continue
		}
		before := g.Flow.Before(step)
		a.ordered = a.ordered || step.When != nil || slices.ContainsFunc(before, func(need flow.Step) bool { return s.state.isOpen(need.Tool) })
		if call.Origin == event.ByModel {
			a.first = append(a.first, s.reads(ctx, g, progress.With(before, event.StepReady), call)...)
			if len(a.first) == 0 && s.writes(call.Tool) {
				a.first = s.probes(g, before, call)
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

// writes reports whether a tool can change anything.
func (s *Session) writes(name string) bool {
	for _, g := range s.guards {
		if i := slices.IndexFunc(g.Tools, func(t harness.Tool) bool { return t.Name == name }); i >= 0 {
			return g.Tools[i].Writes
		}
	}
	return name != "read_file" && name != "search_files"
}

// reads returns a call for each step that is a read whose arguments can be computed.
// A step is tried once for a call that waits on it, and with no such call, once a task.
func (s *Session) reads(ctx context.Context, g guard, steps []flow.Step, waiting *openCall) []event.Call {
	tried, before := s.state.task.tried, ""
	if waiting != nil {
		tried, before = waiting.prepared, waiting.ID
	}
	var calls []event.Call
	for _, step := range steps {
		args, err := step.Args.Compute(s.state.facts)
		if err != nil || s.writes(step.Tool) || tried[g.stepKey(step.ID)] {
			continue
		}
		call := event.Call{Tool: step.Tool, Args: args, Origin: event.ByFlow, Step: g.stepKey(step.ID), Before: before}
		if _, _, err := s.resolve(ctx, call); err == nil {
			calls = append(calls, call)
		}
	}
	return calls
}

// probes returns a call that repeats each probe among the steps, with the arguments that it had.
func (s *Session) probes(g guard, steps []flow.Step, waiting *openCall) []event.Call {
	var calls []event.Call
	for _, step := range steps {
		key := g.stepKey(step.ID)
		last := s.state.task.done[key]
		if !step.Probe || last == nil || s.writes(step.Tool) || waiting != nil && waiting.prepared[key] {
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

// flowWork is what the flows can do before the model is asked: refresh probes after a
// resume, ask for missing inputs, and run the ready reads that were given arguments.
func (s *Session) flowWork(ctx context.Context) []event.Body {
	var calls []event.Call
	for _, g := range s.flows() {
		if s.state.task.resumed {
			calls = append(calls, s.probes(g, g.Flow, nil)...)
		}
	}
	if len(calls) > 0 {
		return s.state.newCalls(calls...)
	}
	for _, g := range s.guards {
		if g.binds && len(g.Inputs) > 0 && !s.state.task.given[g.Source] {
			return s.gatherInputs(g)
		}
	}
	for _, g := range s.flows() {
		ready := slices.DeleteFunc(s.progress(g).With(g.Flow, event.StepReady), func(step flow.Step) bool { return step.Args == nil })
		calls = append(calls, s.reads(ctx, g, ready, nil)...)
	}
	return s.state.newCalls(calls...)
}

func (s *Session) flowSteps() []event.FlowStep {
	var steps []event.FlowStep
	for _, g := range s.flows() {
		steps = append(steps, s.progress(g).Steps()...)
	}
	return steps
}

// flowNews is a Flow event if the graph has moved since the last one.
func (s *Session) flowNews() []event.Body {
	steps := s.flowSteps()
	if len(steps)+len(s.state.task.flow) == 0 || reflect.DeepEqual(steps, s.state.task.flow) {
		return nil
	}
	return []event.Body{event.Flow{Steps: steps}}
}

// progressNote tells the model where it stands, once a step.
func (s *Session) progressNote() []event.Body {
	task := s.state.task
	if len(task.flow) == 0 || task.noted {
		return nil
	}
	note := prompt.Progress(task.flow, task.undone)
	// A small model that reads a mere report last goes on writing the report.
	due := slices.IndexFunc(task.flow, func(step event.FlowStep) bool { return step.Required && step.Status == event.StepReady })
	if due >= 0 && !task.refused && !task.broken {
		note += "\n" + prompt.CallNow(task.flow[due].Tool)
	}
	return []event.Body{event.Hint{Cause: event.Progress, Text: note}}
}

// unfinished lists the required steps that are neither done nor skipped.
func (s *Session) unfinished() []string {
	var missing []string
	for _, step := range s.flowSteps() {
		if step.Required && step.Status != event.StepDone && step.Status != event.StepSkipped {
			missing = append(missing, step.Tool)
		}
	}
	return missing
}
