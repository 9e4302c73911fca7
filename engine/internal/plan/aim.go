package plan

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
)

// Writes reports whether a step edits or creates a file.
func Writes(step event.PlanStep) bool {
	return step.Verb == event.EditStep || step.Verb == event.CreateStep
}

// Aimed holds a first plan's writes to the request. A small model words a change worse than the user did, and a draft follows its words.
func (s Scene) Aimed(steps []event.PlanStep) []event.PlanStep {
	first := slices.IndexFunc(steps, Writes)
	if first < 0 {
		return steps
	}
	planned := slices.DeleteFunc(slices.Clone(steps), func(step event.PlanStep) bool { return !Writes(step) })
	// With no words of its own, a step is drafted from the request.
	sole := event.PlanStep{Verb: planned[0].Verb, Path: planned[0].Path}
	text := s.Text(sole.Path)
	switch home := s.home(); {
	case home != "" && !slices.ContainsFunc(planned, func(step event.PlanStep) bool {
		return step.Verb == event.CreateStep || step.Path == home || s.Mentions(step.Path) || isTest(step.Path) || path.Ext(step.Path) != path.Ext(home)
	}):
		sole = event.PlanStep{Verb: event.EditStep, Path: home}
	case len(planned) == 1, len(text) > Large, sole.Verb == event.EditStep && text == "", slices.ContainsFunc(steps[first:first+len(planned)], func(step event.PlanStep) bool {
		_, settled := Settled(text, step.Text, s.Asked)
		return !Writes(step) || step.Path != sole.Path || sole.Verb == event.EditStep && (settled || Strikes(step.Text))
	}):
		return steps
	}
	return slices.Insert(slices.DeleteFunc(steps, Writes), first, sole)
}

var placedIn = regexp.MustCompile(`(\w{3,})(?:\(\))?(?: function| method)? in ([\w./-]*\w\.\w+)`)

// home is the file that defines a function which the request places there.
func (s Scene) home() string {
	m := placedIn.FindStringSubmatch(s.Asked)
	if m == nil || callers.MatchString(s.Asked) || isTest(m[2]) || s.setAside(m[2]) || !regexp.MustCompile(`\b(?:def|func|function|fn) `+m[1]+`\(`).MatchString(s.Text(s.find(m[2]))) {
		return ""
	}
	return s.find(m[2])
}

// SaysItBetter reports whether the request, which is all for one file, is a better brief for its draft than a step's words.
// Where it only tells of a fault, the step has the cure.
func (s Scene) SaysItBetter(step event.PlanStep) bool {
	const maxBytes = 400
	return len(s.Asked) <= maxBytes && !strings.Contains(s.Asked, "\n") && s.Mentions(step.Path) && !Strikes(step.Text) &&
		(step.Verb == event.CreateStep || !troubled.MatchString(s.Asked) && !slices.Contains(demand.Acts(s.Asked), demand.Mend))
}

// Restated is a plan's text with the steps as they will be taken, where one has lost its words. It is empty for any other plan.
func Restated(text string, steps []event.PlanStep) string {
	lead, _, _ := strings.Cut(text, "\n")
	if stepLine.MatchString(lead) || !slices.ContainsFunc(steps, func(step event.PlanStep) bool { return Writes(step) && step.Text == "" }) {
		return ""
	}
	for i, step := range steps {
		verb, rest, _ := strings.Cut(step.String(), " ")
		lead += fmt.Sprintf("\n%d. %s %s", i+1, strings.ToUpper(verb), rest)
	}
	return lead
}
