package panel

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"cinch/engine/event"
	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
)

const (
	// minName is the room that a step keeps for its name.
	minName        = 16
	conditionLines = 3
)

// flow draws the graph of the task's flows.
type flow struct{ Board }

// standing is how a step's status is shown.
type standing struct {
	mark, word string
	ink        lipgloss.Style
}

// place is the step that the task is at, counted as the model is told it. Once none is to come, it counts those done.
func (p flow) place() (step int, over bool) {
	done, open := 0, false
	for _, node := range p.State.Flow {
		if node.Status == event.StepDone {
			done++
		}
		open = open || node.Status == event.StepReady || node.Status == event.StepBlocked
	}
	if open && p.State.Ended != event.Done {
		return done + 1, false
	}
	return done, true
}

func (p flow) figure() (done int, figure string) {
	step, over := p.place()
	if over {
		return step, fmt.Sprintf("%d of %d done", step, len(p.State.Flow))
	}
	return step - 1, fmt.Sprintf("step %d of %d", step, len(p.State.Flow))
}

// lines are at most height. Conditions give way first, then the steps far from the current one.
func (p flow) lines(width, height int) []string {
	steps := p.State.Flow
	drawn := rails(steps)
	// A graph that is too deep for the width becomes a list that names the needs.
	listed := slices.ContainsFunc(drawn, func(r rail) bool { return text.Width(r.under) > width-minName })
	var full, short []string
	for i, step := range steps {
		r, needs := drawn[i], ""
		if listed {
			r = rail{under: "  "}
			if len(step.Needs) > 0 {
				needs = " ← " + strings.Join(step.Needs, ", ")
			}
		}
		full = append(append(full, p.row(step, r, needs, width)), p.condition(step, r, width)...)
		if step.When != "" {
			needs = " if…" + needs
		}
		short = append(short, p.row(step, r, needs, width))
	}
	if len(full) <= height {
		return full
	}
	return p.around(short, height)
}

// around keeps the rows about the current step, and counts the others.
func (p flow) around(rows []string, height int) []string {
	if len(rows) <= height {
		return rows
	}
	if height <= 1 {
		return rows[p.current():][:max(height, 0)]
	}
	keep := height - 1
	first := min(max(p.current()-(keep-1)/2, 0), len(rows)-keep)
	var hidden []string
	if first > 0 {
		hidden = append(hidden, fmt.Sprintf("%d above", first))
	}
	if below := len(rows) - first - keep; below > 0 {
		hidden = append(hidden, fmt.Sprintf("%d below", below))
	}
	return append(rows[first:first+keep], p.Muted.Render("… "+strings.Join(hidden, ", ")))
}

// current is the place of the step at work, or else of the first that is ready, or else of the last.
func (p flow) current() int {
	steps := p.State.Flow
	for _, match := range []func(event.FlowStep) bool{
		func(step event.FlowStep) bool {
			call := p.State.Attempt(step)
			return call != nil && call.Result == nil
		},
		func(step event.FlowStep) bool { return step.Status == event.StepReady },
	} {
		if i := slices.IndexFunc(steps, match); i >= 0 {
			return i
		}
	}
	return len(steps) - 1
}

func (p flow) standing(step event.FlowStep) standing {
	call := p.State.Attempt(step)
	switch {
	case call != nil && call.Waiting():
		return standing{"?", "waits", p.Warn}
	case call != nil && call.Running():
		return standing{"●", "running", p.Accent}
	case step.Status == event.StepDone:
		return standing{"✓", "", p.Good}
	case step.Status == event.StepSkipped:
		return standing{"–", "skipped", p.Muted}
	case call != nil && call.Undone:
		return standing{"↶", "undone", p.Warn}
	case call != nil && call.Failed():
		return standing{"✗", "failed", p.Bad}
	case step.Status == event.StepReady:
		return standing{"▸", "ready", p.Accent}
	}
	return standing{"○", "", p.Muted}
}

// row is a step's line. The mark tells the status already, so the word for it gives way first.
func (p flow) row(step event.FlowStep, r rail, suffix string, width int) string {
	status, ink := p.standing(step), p.Plain
	switch status.mark {
	case "●", "?":
		ink = p.Strong
	case "○", "–":
		ink = p.Muted
	}
	left := p.Muted.Render(r.lead) + status.ink.Render(status.mark) + " " + ink.Render(plain.Line(step.ID, width))
	if suffix != "" {
		left += " " + p.Muted.Render(plain.Line(suffix, width))
	}
	required, word := "", status.ink.Render(status.word)
	if step.Required {
		required = p.Warn.Render("required")
		word += p.Muted.Render(", ")
	}
	if status.word == "" || text.Width(left+" "+word+required) > width {
		word = ""
	}
	return text.Spread(left, word+required, width)
}

func (p flow) condition(step event.FlowStep, r rail, width int) []string {
	if step.When == "" {
		return nil
	}
	room := width - text.Width(r.under)
	lines := wrapInto("if "+strings.TrimPrefix(step.When, "results."), room, conditionLines)
	return text.Paint(p.Muted, text.Hang(r.under, r.under, lines))
}
