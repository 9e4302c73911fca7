package prompt

import (
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model/dialect"
)

// FlowNote tells the model where it stands in a flow. presses is set unless a required step may have to stay undone.
func (c *Conversation) FlowNote(undone []string, presses bool) string {
	isReady := func(step event.FlowStep) bool { return step.Status == event.StepReady }
	due := slices.IndexFunc(c.flow, func(step event.FlowStep) bool { return presses && step.Required && isReady(step) })
	switch note, held := progress(c.flow, undone), dialect.IsHeld(c.frame); {
	// The server offers only what is legal. Told that as well, a small model calls the first on the list, whatever was asked.
	case held && due >= 0:
		return c.afterRequest(dialect.HeldDue())
	case held && presses && slices.ContainsFunc(c.flow, isReady):
		return c.afterRequest(c.dialect().Cue(dialect.Guided))
	case held:
		return note + "\n" + c.dialect().Cue(dialect.Guided)
	// A small model that reads a mere report last goes on writing the report.
	case due >= 0:
		return note + "\n" + render("call_now", c.flow[due].Tool)
	default:
		return note
	}
}

// progress ends with what is legal now, where a small model looks.
func progress(steps []event.FlowStep, undone []string) string {
	var done, now, later, skipped []string
	for _, step := range steps {
		name := step.Tool
		switch step.Status {
		case event.StepDone:
			done = append(done, name)
		case event.StepReady:
			if step.Required {
				name += " (required)"
			} else {
				// A small model takes what is legal for what is wanted.
				name += " (if needed)"
			}
			now = append(now, name)
		case event.StepSkipped:
			if step.When != "" {
				name += ", which needs " + step.When
			}
			skipped = append(skipped, name)
		default:
			later = append(later, name)
		}
	}
	return render("progress", struct {
		Current, Total           int
		Done, Now, Undone, Later string
		Skipped                  []string
	}{min(len(done)+1, len(steps)), len(steps), strings.Join(done, ", "), strings.Join(now, ", "), strings.Join(slices.Compact(slices.Clone(undone)), ", "),
		strings.Join(later, ", "), skipped})
}

// legalNow leaves out the tools that the flow would refuse, unless that is all of them.
func legalNow(tools []event.ToolSpec, steps []event.FlowStep) []event.ToolSpec {
	legal := slices.DeleteFunc(slices.Clone(tools), func(spec event.ToolSpec) bool {
		own := slices.DeleteFunc(slices.Clone(steps), func(step event.FlowStep) bool { return step.Tool != spec.Name })
		isOpen := func(step event.FlowStep) bool { return step.Status == event.StepReady || step.Status == event.StepDone }
		return len(own) > 0 && !slices.ContainsFunc(own, isOpen)
	})
	if len(legal) == 0 {
		return tools
	}
	return legal
}

// Unfinished turns down an answer that came before the required steps.
func Unfinished(missing []string) string { return render("unfinished", strings.Join(missing, " and ")) }
