package engine

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/prompt"
)

func (s *Session) exists(path string) bool {
	_, err := os.Lstat(filepath.Join(s.config.Tools.Workspace, path))
	return err == nil
}

// pressing reports whether the harness may push the task on. A flow carries its own task, and a no ends the pushing.
func (s *Session) pressing() bool {
	task := &s.state.task
	return !task.finished && !task.refused && !task.agenda.barred && len(task.flow) == 0
}

func (s *Session) listing() bool {
	return s.aids(aidChecklist) && len(s.state.task.agenda.parts) > 1 && !s.state.frame.Plans()
}

// nextPart opens the first part that is not done, once the open one is. A small model given them all stops after the first.
func (s *Session) nextPart() []event.Body {
	task := &s.state.task
	a := &task.agenda
	if !s.listing() || !s.pressing() || a.opened > 0 && task.answer == "" && !a.complete(a.current()) {
		return nil
	}
	for next := a.opened; next < len(a.parts); next++ {
		if a.opened == 0 || !a.settled(next, task.answer != "") {
			return []event.Body{event.Hint{Cause: event.NextPart, Part: next + 1, Text: prompt.Part(a.parts, next)}}
		}
	}
	return nil
}

var particular = regexp.MustCompile("`[^`]+`|[\\w/-]+\\.\\w+")

// settled reports whether the model did a part before it was given it.
func (a *agenda) settled(part int, answered bool) bool {
	p := a.parts[part]
	if len(p.Wants) > 0 {
		return len(a.lacking(part)) == 0 && (answered || !p.Answers)
	}
	// Nothing shows that such a part is done, but it is likely when the calls so far name all that it names.
	names, calls := particular.FindAllString(p.Text, -1), strings.Join(a.args, "\n")
	return answered && len(a.args) > part && !slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(calls, strings.Trim(name, "`")) })
}

// goal is what the model is to work on now.
func (t *task) goal() string {
	if t.agenda.opened > 0 {
		return t.agenda.parts[t.agenda.current()].Text
	}
	return t.request
}

// lacks are the unmet wants that an answer now would leave behind.
func (s *Session) lacks() (lacks []event.Want) {
	a := &s.state.task.agenda
	for part := range a.parts {
		if !s.listing() || part == a.current() {
			lacks = append(lacks, a.lacking(part)...)
		}
	}
	return lacks
}
