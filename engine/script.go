package engine

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/plan"
	"cinch/engine/internal/survey"
	"cinch/engine/prompt"
)

// scripts reports whether a step may be done by a script. A small model writes Python far better than awk.
func (s *Session) scripts() bool {
	_, err := exec.LookPath("python3")
	return err == nil && s.aids(aidScripts)
}

func (s *Session) askScript(step event.PlanStep) []event.Body {
	return []event.Body{event.Hint{Cause: event.DraftNext, Text: prompt.Script(step, s.tablesFor(step), s.state.task.course.retried)}}
}

// tablesFor finds the CSV files that a step or its request names, or that are in a folder which it names, by their headers.
func (s *Session) tablesFor(step event.PlanStep) map[string][]string {
	const maxFiles = 12
	files := slices.DeleteFunc(survey.Files(s.config.Tools.Workspace), func(file string) bool { return path.Ext(file) != ".csv" })
	for _, words := range []string{step.Text + " " + step.Path, s.state.task.request} {
		tables := map[string][]string{}
		named := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.Contains(words, path.Base(file)) })
		if len(named) == 0 {
			named = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return path.Dir(file) == "." || !strings.Contains(words, path.Dir(file)) })
		}
		for _, file := range named {
			tables[s.firstLine(file)] = append(tables[s.firstLine(file)], file)
		}
		// A start that left some of them out would mislead.
		if _, unseen := tables[""]; len(named) > 0 && len(named) <= maxFiles && !unseen {
			return tables
		}
	}
	return nil
}

func (s *Session) hearScript(ctx context.Context, step event.PlanStep) error {
	const maxBytes = 2500
	reply, err := s.overhear(ctx, func(text string) bool { return plan.EndsBlock(text) || len(text) > maxBytes })
	if reply.Purpose, reply.Cut = event.ForDraft, false; err != nil {
		return s.keepPartial(ctx, reply, err)
	}
	script, closed := plan.Block(reply.Text, false)
	if !closed && !strings.HasPrefix(script, "import ") || len(reply.Text) > maxBytes {
		return s.commit(ctx, reply, event.Skip{Why: "no script was written for it"})
	}
	return s.commit(ctx, append([]event.Body{reply}, s.stepCall("shell", shellArgs{plan.Scripted(script, step.Path)})...)...)
}
