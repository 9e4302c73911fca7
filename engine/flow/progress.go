package flow

import (
	"slices"

	"cinch/engine/event"
	"cinch/engine/rule"
)

// Progress is where a task stands in a graph.
type Progress struct {
	Graph
	Status map[string]event.StepStatus
	// open holds the steps whose needs are done and whose condition holds, done or not.
	open map[string]bool
}

// At works out each step's status. A step whose condition is false is skipped, and so is all that
// needs it. One whose condition cannot be evaluated yet stays blocked. So does one behind a step
// that is done no longer, such as a probe that failed, however many finished steps lie between.
func (g Graph) At(done func(id string) bool, facts rule.Facts) Progress {
	p := Progress{g, map[string]event.StepStatus{}, map[string]bool{}}
	settled := map[string]bool{}
	for _, step := range g {
		needsSettled := !slices.ContainsFunc(step.Needs, func(need string) bool { return !settled[need] })
		status := event.StepReady
		switch {
		case slices.ContainsFunc(step.Needs, func(need string) bool { return p.Status[need] == event.StepSkipped }):
			status = event.StepSkipped
		case !needsSettled:
			status = event.StepBlocked
		case step.When != nil:
			if holds, err := step.When.Holds(rule.Subject{}, facts); err != nil {
				status = event.StepBlocked
			} else if !holds {
				status = event.StepSkipped
			}
		}
		if p.open[step.ID] = status == event.StepReady; done(step.ID) {
			status, settled[step.ID] = event.StepDone, needsSettled
		}
		p.Status[step.ID] = status
	}
	return p
}

// For returns the step that a call of a tool would be, and whether it may run now.
// A step that is done may run again while its needs and its condition still hold.
func (p Progress) For(tool string) (step Step, legal, found bool) {
	for _, fits := range []func(id string) bool{
		func(id string) bool { return p.Status[id] == event.StepReady },
		func(id string) bool { return p.open[id] },
		func(id string) bool { return p.Status[id] == event.StepBlocked },
		func(string) bool { return true },
	} {
		if i := slices.IndexFunc(p.Graph, func(s Step) bool { return s.Tool == tool && fits(s.ID) }); i >= 0 {
			return p.Graph[i], p.open[p.Graph[i].ID], true
		}
	}
	return Step{}, false, false
}

// With keeps the steps that have one of the statuses.
func (p Progress) With(steps []Step, statuses ...event.StepStatus) []Step {
	return slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return !slices.Contains(statuses, p.Status[s.ID]) })
}

// Steps describes the progress for the journal.
func (p Progress) Steps() []event.FlowStep {
	steps := make([]event.FlowStep, len(p.Graph))
	for i, step := range p.Graph {
		steps[i] = event.FlowStep{ID: step.ID, Tool: step.Tool, Needs: step.Needs, Required: step.Required, Status: p.Status[step.ID]}
		if step.When != nil {
			steps[i].When = step.When.Source
		}
	}
	return steps
}

// Open reports whether a step may run now, for the first time or again.
func (p Progress) Open(id string) bool { return p.open[id] }
