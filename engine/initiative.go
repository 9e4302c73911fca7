package engine

import (
	"context"
	"encoding/json"
	"slices"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/internal/plan"
	"cinch/engine/memory"
	"cinch/engine/model/rescue"
)

// maxOwnPlans is the most plans that the harness makes for a task, and maxDebugs the most tries at one bug.
const maxOwnPlans, maxDebugs = 5, 2

// ownPlan is the steps that follow from the request or from the last result without the model. Most often there are none.
func (s *Session) ownPlan() []event.PlanStep {
	task := &s.state.task
	c := &task.course
	// A plan has no word for this, and needs none.
	if fact, everywhere := demand.Fact(task.request); fact != "" && c.rounds == 0 {
		step := event.PlanStep{Verb: event.NoteStep, Text: fact, Path: string(memory.Workspace)}
		if everywhere {
			step.Path = string(memory.User)
		}
		return []event.PlanStep{step}
	}
	switch last, failed := c.lastFailed(); {
	case c.own >= maxOwnPlans || !s.pressing() || c.asks != "":
	case c.rounds == 0 && s.aids(aidRecovery):
		if trial := s.scene().Trial(); trial != "" {
			return []event.PlanStep{{Verb: event.RunStep, Text: trial}}
		}
	case c.replan && failed:
		if steps := s.remedy(last); len(steps) > 0 {
			return append(steps, c.dropped...)
		}
	case !c.replan && s.aids(aidRecovery) && len(s.written()) > 0 && !c.took(isProgram) && s.scene().Proof() != "":
		return []event.PlanStep{{Verb: event.RunStep, Text: s.scene().Proof()}}
	case c.rounds > 0 && !c.replan && !c.learned && s.mayCompute() && len(s.glances()) == 0 && s.tally() == "":
		if question := demand.Tally(task.request); question != "" {
			return []event.PlanStep{{Verb: event.ComputeStep, Text: question}}
		}
	}
	return nil
}

func isProgram(step event.PlanStep) bool {
	return step.Verb == event.RunStep && plan.IsProgram(step.Text)
}

// remedy is what to do in place of a command that failed, where its error or its kind settles that.
func (s *Session) remedy(failed event.PlanStep) []event.PlanStep {
	c := &s.state.task.course
	if steps := s.scene().Remedy(failed, c.complaint); len(steps) > 0 && s.aids(aidRecovery) && !c.took(func(step event.PlanStep) bool { return step == steps[0] }) {
		return steps
	}
	target, picks := plan.Picks(failed.Text)
	switch question := demand.Asked(s.state.task.request); {
	case !picks || !s.mayCompute():
	case target != "":
		return []event.PlanStep{{Verb: event.ComputeStep, Path: target, Text: s.state.task.request}}
	case question != "" && s.tally() == "":
		return []event.PlanStep{{Verb: event.ComputeStep, Text: question}}
	}
	return nil
}

// mayCompute reports whether the task is about data, and has had no script yet that only prints.
func (s *Session) mayCompute() bool {
	tried := s.state.task.course.took(func(step event.PlanStep) bool { return step.Verb == event.ComputeStep && step.Path == "" })
	return s.scripts() && !tried && slices.ContainsFunc(s.state.task.course.shown, func(file string) bool {
		return plan.IsData(file) && (len(s.peek(file)) > plan.Large || plan.IsTable(file))
	})
}

// mayDebug reports whether the last step showed a bug that the task is to mend: one that the user reported, or one in its own code.
func (s *Session) mayDebug() bool {
	c := &s.state.task.course
	last, failed := c.lastFailed()
	if !failed || c.debugs >= maxDebugs || !s.aids(aidRecovery) {
		return false
	}
	scene := s.scene()
	return scene.Buggy(last.Text, c.complaint) && (scene.Trial() != "" || len(s.written()) > 0)
}

// hearDebug makes a plan of the corrected code in a reply.
func (s *Session) hearDebug(ctx context.Context) error {
	const maxBytes = 2000
	c, scene := &s.state.task.course, s.scene()
	reply, err := s.overhear(ctx, func(text string) bool {
		return len(text) > maxBytes || rescue.Loops(text) || plan.EndsBlock(text) && len(scene.Patch(text, s.written())) > 0
	})
	if reply.Purpose, reply.Cut = event.ForPlan, false; err != nil {
		return s.keepPartial(ctx, reply, err)
	}
	if patch := scene.Patch(reply.Text, s.written()); len(patch) > 0 && len(reply.Text) <= maxBytes {
		last, _ := c.lastFailed()
		reply.Steps = slices.Concat(patch, []event.PlanStep{last}, c.dropped)
	}
	return s.commit(ctx, reply)
}

// written lists the files that the task has edited or drafted.
func (s *Session) written() (files []string) {
	for _, t := range s.state.task.agenda.touches {
		if t.diff != "" {
			files = append(files, t.path)
		}
	}
	return files
}

// glances show the start of what silent commands wrote, where the user has a question. A small model would make up what it holds.
func (s *Session) glances() (calls []event.Call) {
	const maxFiles, lines = 2, 5
	task := &s.state.task
	if task.course.glanced || demand.Asked(task.request) == "" || !s.aids(aidGrounding) {
		return nil
	}
	for _, t := range task.agenda.touches {
		args, _ := json.Marshal(readArgs{Path: t.path, Limit: lines})
		if t.diff == "" && (!task.course.learned || t.created && plan.IsTable(t.path)) && s.peek(t.path) != "" && len(calls) < maxFiles && !slices.ContainsFunc(calls, func(call event.Call) bool { return string(call.Args) == string(args) }) {
			calls = append(calls, event.Call{Tool: "read_file", Args: args, Origin: event.ByHarness})
		}
	}
	return calls
}
