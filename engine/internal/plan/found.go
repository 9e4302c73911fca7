package plan

import (
	"path"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/finding"
	"cinch/engine/rule"
)

// Removing has a plan that deletes files as unused delete just these. What the request names goes as planned.
func (s Scene) Removing(steps []event.PlanStep, files []string) []event.PlanStep {
	sweeps := func(step event.PlanStep) bool {
		victims := rule.Victims(step.Text)
		return Removes(step) && (len(victims) == 0 || slices.ContainsFunc(victims, func(file string) bool { return !slices.Contains(s.Files, file) || !strings.Contains(s.Asked, file) }))
	}
	at := slices.IndexFunc(steps, sweeps)
	if steps = slices.DeleteFunc(steps, sweeps); at < 0 || len(files) == 0 {
		return steps
	}
	command := "rm -v"
	for _, file := range files {
		command += " " + quote(file)
	}
	return slices.Insert(steps, at, event.PlanStep{Verb: event.RunStep, Text: command})
}

// Filling has a plan that adds settings add each file's missing ones, and change no other file of their kind.
func (s Scene) Filling(steps []event.PlanStep, gaps []finding.Gap) []event.PlanStep {
	fills := func(step event.PlanStep) bool {
		return slices.ContainsFunc(gaps, func(gap finding.Gap) bool {
			return step.Verb == event.EditStep && (step.Path == gap.File || path.Ext(step.Path) == path.Ext(gap.File) && adds.MatchString(step.Text)) ||
				step.Verb == event.RunStep && !IsProgram(step.Text) && strings.HasSuffix(step.Text, " "+gap.File)
		})
	}
	at := slices.IndexFunc(steps, fills)
	if at < 0 {
		return steps
	}
	var edits []event.PlanStep
	for _, gap := range gaps {
		// The user may want other values than the source's, which only the model's step would say.
		own := slices.IndexFunc(steps, func(step event.PlanStep) bool {
			return step.Path == gap.File && slices.Equal(finding.Keys(strings.TrimPrefix(strings.ReplaceAll(step.Text, " and ", ", "), "add ")), finding.Keys(strings.Join(gap.Settings, "\n")))
		})
		if own >= 0 {
			edits = append(edits, steps[own])
		} else {
			edits = append(edits, event.PlanStep{Verb: event.EditStep, Path: gap.File, Text: "add " + strings.Join(gap.Settings, ", ")})
		}
	}
	return slices.Insert(slices.DeleteFunc(steps, fills), at, edits...)
}
