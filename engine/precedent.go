package engine

import (
	"path"
	"slices"

	"cinch/engine/event"
	"cinch/engine/internal/plan"
)

// precedents are the worked examples for the first plan. A follow-up that names no file gets none, since they would part it from what "it" means.
func (s *Session) precedents() []event.Example {
	task := &s.state.task
	if !s.aids(aidExamples) || len(s.state.turns) > 1 && len(namedFiles(s.config.Tools.Workspace, task.request)) == 0 {
		return nil
	}
	var traits []string
	if s.scripts() {
		traits = append(traits, "python")
	}
	if slices.ContainsFunc(task.course.shown, plan.IsTable) {
		traits = append(traits, "table")
	}
	for _, file := range task.course.shown {
		if len(s.peek(file)) <= plan.Large {
			continue
		}
		if traits = append(traits, "large"); plan.IsData(file) && !plan.IsTable(file) && path.Ext(file) != ".log" {
			traits = append(traits, "records")
		}
	}
	return s.state.conversation.Precedents(task.request, traits)
}
