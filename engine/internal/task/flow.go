package task

import (
	"maps"
	"slices"

	"cinch/engine/event"
)

// Flow is where a task stands in the flows that bind it.
type Flow struct {
	// Steps is the one record of the work that remains.
	Steps []event.FlowStep
	// Given holds the files whose inputs have been gathered, and Tried the steps that a flow has called.
	Given, Tried map[string]bool
	Done         map[string]*Ran
	// Noted is set from a progress note until the next reply, and Resumed from a resume until the probes run.
	Noted, Resumed bool

	// Chain holds the flows' writes that stand, in order. Rollback holds those still to undo.
	Chain    []*Ran
	Rollback []string
	Undone   []string
	// Stuck is set when an undo failed.
	Stuck bool
}

func (f *Flow) apply(body event.Body) {
	switch e := body.(type) {
	case event.Resume:
		f.Resumed, f.Stuck = true, false
	case event.Answer:
		f.Resumed = true
	case event.Hint:
		f.Noted = f.Noted || e.Cause == event.Progress
	case event.Given:
		f.Given[e.Source] = true
	case event.Flow:
		f.Steps = e.Steps
	case event.Reply:
		f.Noted, f.Resumed = false, false
	case event.Call:
		if e.Step != "" {
			f.Tried[e.Step], f.Resumed = true, false
		}
	case event.Rollback:
		f.Rollback = e.Calls
	}
}

func (f *Flow) noteUndo(result event.Result) {
	if result.Success && len(f.Rollback) > 0 {
		f.Rollback = f.Rollback[1:]
	} else {
		f.Rollback, f.Stuck = nil, true
	}
}

// Write returns the write of the chain that has an id, or nil.
func (f *Flow) Write(id string) *Ran {
	if i := slices.IndexFunc(f.Chain, func(r *Ran) bool { return r.ID == id }); i >= 0 {
		return f.Chain[i]
	}
	return nil
}

func (f *Flow) takeBack(id string) *Ran {
	undone := f.Write(id)
	if undone != nil {
		f.Chain, f.Undone = slices.DeleteFunc(f.Chain, func(r *Ran) bool { return r == undone }), append(f.Undone, undone.Tool)
		maps.DeleteFunc(f.Done, func(_ string, r *Ran) bool { return r == undone })
	}
	return undone
}

// Left lists the steps that are neither done nor skipped.
func (f *Flow) Left() []event.FlowStep {
	return slices.DeleteFunc(slices.Clone(f.Steps), func(step event.FlowStep) bool {
		return step.Status == event.StepDone || step.Status == event.StepSkipped
	})
}

// Missing names the tools of the required steps that are left.
func (f *Flow) Missing() (tools []string) {
	for _, step := range f.Left() {
		if step.Required {
			tools = append(tools, step.Tool)
		}
	}
	return tools
}
