package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/internal/finding"
	"cinch/engine/internal/plan"
	"cinch/engine/internal/survey"
)

// wasShown lists the surveyed files that the gate let the model see. Only their content goes into a finding.
func (s *Session) wasShown() []string {
	return slices.DeleteFunc(slices.Compact(slices.Clone(s.state.task.course.shown)), func(file string) bool { return len(s.state.seen[file]) == 0 })
}

func (s *Session) gaps() []finding.Gap {
	if !s.aids(aidFindings) {
		return nil
	}
	return finding.Gaps(s.state.task.request, slices.DeleteFunc(s.wasShown(), func(file string) bool { return len(s.peek(file)) > plan.Large }), s.peek)
}

func (s *Session) unusedFiles(files []string) ([]string, bool) {
	if !s.aids(aidFindings) {
		return nil, false
	}
	return finding.UnusedFiles(s.state.task.request, files, s.peek)
}

// findings are what a plan turns on, and the model would not see for itself.
func (s *Session) findings() (facts []string) {
	if !s.aids(aidFindings) {
		return nil
	}
	for _, gap := range s.gaps() {
		facts = append(facts, gap.String())
	}
	shown, files := s.wasShown(), survey.Files(s.config.Tools.Workspace)
	if home := finding.Definition(s.state.task.request, shown, s.peek); home != "" {
		facts = append(facts, home)
	}
	unused, _ := s.unusedFiles(files)
	for _, file := range shown {
		unused = append(unused, finding.UnusedPackages(s.state.task.request, file, files, s.peek)...)
	}
	if len(unused) > 0 {
		facts = append(facts, "Nothing uses these, and all others are used: "+strings.Join(unused, ", "))
	}
	return facts
}

// tally answers the request's question from its one table or log. Where it has several, that is the table which the task has made of them.
func (s *Session) tally() string {
	task := &s.state.task
	sources := slices.DeleteFunc(s.wasShown(), func(file string) bool {
		return !plan.IsTable(file) && (!plan.IsLog(file) || len(s.peek(file)) <= plan.Large)
	})
	made := func(file string) bool {
		return slices.ContainsFunc(task.agenda.touches, func(t touch) bool { return t.created && t.path == file })
	}
	given := slices.DeleteFunc(slices.Clone(sources), made)
	if named := slices.DeleteFunc(slices.Clone(given), func(file string) bool { return !strings.Contains(task.request, file) }); len(named) > 0 {
		given = named
	}
	if len(given) > 1 {
		given = slices.DeleteFunc(sources, func(file string) bool { return !made(file) })
	}
	if len(given) != 1 || !s.aids(aidFindings) || task.steered {
		return ""
	}
	text := s.peek(given[0])
	if len(text) == maxPeekBytes || !utf8.ValidString(text) {
		return ""
	}
	return finding.Tally(task.request, demand.Asked(task.request), given[0], text)
}

// heldToFindings lets a plan delete as unused only what is, and fill only the gaps that there are.
func (s *Session) heldToFindings(scene plan.Scene, steps []event.PlanStep) []event.PlanStep {
	if unused, ok := s.unusedFiles(scene.Files); ok {
		steps = scene.Removing(steps, unused)
	}
	return scene.Filling(steps, s.gaps())
}

// rowsMade counts the table that the task has made, where the user asks how many.
func (s *Session) rowsMade() string {
	task := &s.state.task
	for _, t := range task.agenda.touches {
		if t.created && slices.Contains(s.wasShown(), t.path) && s.aids(aidFindings) && strings.Contains(strings.ToLower(task.request), "how many") {
			return finding.Rows(t.path, s.peek(t.path))
		}
	}
	return ""
}
