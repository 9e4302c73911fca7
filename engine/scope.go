package engine

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cinch/engine/event"
	"cinch/engine/rule"
	"cinch/engine/tool"
)

// checkScope refuses to let the model change a file that was there before, where the request names others as all that is to change.
func (s *Session) checkScope(a admission) error {
	task := &s.state.task
	if len(task.scope) == 0 || a.call.Origin != event.ByModel {
		return nil
	}
	var victims []string
	if a.plan.Change != nil && s.exists(a.plan.Change.Path) {
		victims = []string{a.plan.Change.Path}
	}
	if a.request.Tool == "shell" {
		for _, pattern := range rule.Victims(a.request.Subject()) {
			// What is no valid glob of the workspace names none of its files.
			matches, _ := doublestar.Glob(os.DirFS(s.config.Tools.Workspace), path.Clean(pattern), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
			victims = append(victims, matches...)
		}
	}
	if i := slices.IndexFunc(victims, s.outOfScope); i >= 0 {
		return tool.Errorf(tool.Failed, "The request does not ask to change %s. Change only %s.", victims[i], strings.Join(task.scope, ", "))
	}
	return nil
}

func (s *Session) outOfScope(file string) bool {
	task := &s.state.task
	if len(task.scope) == 0 || task.skilled || len(task.flow) > 0 || !s.aids(aidReview) {
		return false
	}
	// People write "the README".
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	meant := stem != strings.ToLower(stem) && slices.Contains(strings.Fields(strings.NewReplacer(". ", " ", ",", " ").Replace(task.request+" ")), stem)
	return !meant && !slices.ContainsFunc(task.scope, touch{path: file}.concerns) && !slices.ContainsFunc(task.agenda.touches, func(t touch) bool { return t.path == file }) &&
		!s.scene().Misnames(file)
}
