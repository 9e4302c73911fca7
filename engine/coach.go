package engine

import (
	"bufio"
	"os"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/internal/survey"
	"cinch/engine/prompt"
)

// coaching says how to go about the goal before the first step on it, and what is left of it after each step that worked.
func (s *Session) coaching() []event.Body {
	task := &s.state.task
	a := &task.agenda
	if !s.pressing() || task.constrained || task.corrections > 0 {
		return nil
	}
	var advice prompt.Advice
	switch {
	case !a.tipped && task.steps == task.partBegan && s.aids(aidTips):
		for _, chore := range s.chores() {
			advice.Missing = append(advice.Missing, chore.Missing...)
		}
		if a.opened > 0 && len(a.touches) > 0 {
			advice.Missing = nil
		}
		if advice.Next = s.nextCall(); advice.Next == "" && !task.skilled && a.looks == 0 {
			advice.Glanced = s.glanced()
		}
	case a.moved && s.aids(aidChecklist):
		if advice.Lacks = s.lacks(); len(advice.Lacks) > 0 {
			advice.Next = s.nextCall()
		}
	}
	if tip := prompt.Tip(advice); tip != "" {
		return []event.Body{event.Hint{Cause: event.Tip, Text: tip}}
	}
	return nil
}

// chores reads the goal as of its start, when the files that it has since removed were there and those that it made were not.
func (s *Session) chores() []demand.Chore {
	a := &s.state.task.agenda
	return demand.Chores(s.state.task.goal(), func(path string) bool {
		if i := slices.IndexFunc(a.touches, func(t touch) bool { return t.path == path && t.part == a.current() }); i >= 0 {
			return !a.touches[i].created
		}
		return s.exists(path)
	})
}

// nextCall spells out the call for the goal's first chore that is not done. It is empty if that is not evident.
func (s *Session) nextCall() string {
	task := &s.state.task
	// A skill says how, and what a small model reads last wins.
	if !s.aids(aidTips) || task.skilled || task.steered || !s.pressing() || demand.Hedged(task.request) {
		return ""
	}
	if fact, _ := demand.Fact(task.request); fact != "" && len(task.agenda.args) == 0 {
		return `note with that fact as text, and keep "always"`
	}
	lacks, chores := s.lacks(), s.chores()
	for i, chore := range chores {
		if len(chore.Wants) == 0 {
			if len(task.agenda.args) > task.agenda.argsBefore || chore.Act == demand.Unknown && i < len(chores)-1 {
				continue
			}
			if recipe := prompt.Recipe(withDestination(chores[i:]), s.firstLine); recipe != "" || task.agenda.looks == 0 {
				return recipe
			}
			continue
		}
		isLacking := func(path string) bool {
			return slices.ContainsFunc(lacks, func(want event.Want) bool { return want.Path == path })
		}
		if chore.Wants = slices.DeleteFunc(chore.Wants, func(want event.Want) bool { return !isLacking(want.Path) }); len(chore.Wants) > 0 {
			if chore.Wants[0].Gone {
				chore.Objects = slices.DeleteFunc(chore.Objects, func(path string) bool { return !isLacking(path) })
			}
			return prompt.Recipe(chore, s.firstLine)
		}
	}
	return ""
}

// withDestination is the first chore, with the place that the next one names: "count them, and write the number into n.txt" is one command.
func withDestination(chores []demand.Chore) demand.Chore {
	chore := chores[0]
	if len(chores) > 1 && len(chore.Wants) == 0 && chores[1].Act == demand.Create && len(chores[1].Files) == 0 && len(chores[1].Literals) == 0 && chore.Act != demand.Ask {
		chore.Destination = chores[1].Destination
	}
	return chore
}

// commands are the tips for a model that plans.
func (s *Session) commands() (commands []string) {
	if !s.aids(aidTips) || s.state.task.steered || demand.Hedged(s.state.task.request) {
		return nil
	}
	if command := s.evidentCommand(); command != "" {
		return []string{command}
	}
	chores := s.chores()
	for i := range chores {
		if command := prompt.Command(withDestination(chores[i:]), s.firstLine); command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}

// evidentCommand is for a request whose clauses say nothing one by one.
func (s *Session) evidentCommand() string {
	made := ""
	if earlier := s.state.earlierTouches; len(earlier) > 0 && earlier[len(earlier)-1].created && s.exists(earlier[len(earlier)-1].path) {
		made = earlier[len(earlier)-1].path
	}
	workspace := s.config.Tools.Workspace
	return prompt.Evident(s.state.task.request, namedFiles(workspace, s.state.task.request), made, func() []string { return survey.Files(workspace) })
}

// firstLine is empty for a file of which the gate has shown the model nothing.
func (s *Session) firstLine(path string) string {
	if len(s.state.seen[path]) == 0 {
		return ""
	}
	file, err := os.OpenInRoot(s.config.Tools.Workspace, path)
	if err != nil {
		return ""
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Scan()
	return strings.TrimPrefix(lines.Text(), "\uFEFF")
}

// glanced lists the files that the goal names, and of which the model has seen only a part.
func (s *Session) glanced() []string {
	return slices.DeleteFunc(namedFiles(s.config.Tools.Workspace, s.state.task.goal()), func(path string) bool {
		_, whole := s.state.ReadWhole(path)
		return whole || len(s.state.seen[path]) == 0
	})
}
