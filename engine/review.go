package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/prompt"
)

// review holds an answer against the journal. It returns what to tell the model if the answer cannot stand.
func (s *Session) review(answer string) string {
	a := &s.state.task.agenda
	if !s.aids(aidReview) || len(s.state.task.flow) > 0 {
		return ""
	}
	lacks := s.lacks()
	// A value may have been there already, or be spelled another way, so one reminder is all that it gets.
	if a.doubts > 0 {
		lacks = slices.DeleteFunc(lacks, func(want event.Want) bool { return want.Holds != nil })
	}
	claim, untrue := s.untrueClaim(answer)
	switch {
	// A model that gives up is pressed once. If it says so again, that is an honest answer.
	case len(lacks) > 0 && s.pressing() && (a.doubts == 0 || untrue || !demand.Admits(answer)):
		return prompt.Unproven(lacks, s.nextCall())
	case untrue:
		return prompt.Unfounded(claim.Path, s.pressing())
	case a.doubts > 0 || !s.pressing():
		return ""
	}
	if command := s.unrun(answer); command != "" {
		return prompt.Unrun(command)
	}
	if s.guessed() {
		return prompt.Guessed(s.glanced(), s.nextCall())
	}
	return ""
}

// unrun finds a command whose outcome an answer reports, and that no call had. It gets one reminder, since another command may have run it.
func (s *Session) unrun(answer string) string {
	task := &s.state.task
	for _, command := range demand.Runs(task.request, answer) {
		encoded, _ := json.Marshal(command)
		if !slices.ContainsFunc(task.agenda.args, func(args string) bool {
			return strings.Contains(args, command) || strings.Contains(args, strings.Trim(string(encoded), `"`))
		}) {
			return command
		}
	}
	return ""
}

// guessed reports whether the model counts or sums over a file of which it has seen only the start.
func (s *Session) guessed() bool {
	task := &s.state.task
	return len(task.agenda.args) == 0 && slices.Contains(demand.Acts(task.goal()), demand.Compute) && len(s.glanced()) > 0
}

// untrueClaim finds a change that an answer reports, and that no call made.
func (s *Session) untrueClaim(answer string) (demand.Claim, bool) {
	task := &s.state.task
	evidence := task.agenda.touches
	// Asked what it did, the model rightly speaks of earlier turns.
	if len(task.agenda.parts) == 0 && !demand.Amends(task.request) {
		evidence = slices.Concat(s.state.earlierTouches, evidence)
	}
	for _, claim := range demand.Claims(task.request, answer) {
		made := slices.ContainsFunc(evidence, func(t touch) bool { return claim.Path == "" || t.concerns(claim.Path) })
		ofFiles := claim.OnDisk || len(task.agenda.parts) > 0 || demand.Amends(task.request) && len(s.state.earlierTouches) > 0
		// A command may also change what is not watched: a repository's history, or a file outside the workspace.
		unwatched := claim.Path == "" && !claim.OnDisk && len(s.state.turns) > 0 && s.state.turns[len(s.state.turns)-1].commands > 0
		if !made && ofFiles && !unwatched {
			return claim, true
		}
	}
	return demand.Claim{}, false
}
