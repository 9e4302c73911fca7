// Package plan reads the steps that a small model lists, and the text that it drafts for them.
package plan

import (
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
)

// MaxSteps is the most steps that one plan may have.
const MaxSteps = 40

// maxCounted is the most edits of one file in a row that may differ only in their numbers.
const maxCounted = 7

// maxMusings is the most lines of a plan that may be no step.
const maxMusings = 6

var (
	stepLine = regexp.MustCompile(`^\s*(?:\d+[.)]|[-*])?\s*\**(EDIT|CREATE|RUN|READ|ASK|LOAD|COMPUTE|DELETE|MOVE|RENAME|COPY)\b\**:?\s+(\S.*)$`)
	noneLine = regexp.MustCompile(`^\s*(?:\d+[.)]|[-*])?\s*\**(?:NONE\b|ANSWER\b|RUN NONE\s*$)`)
	computed = regexp.MustCompile(`^([\w./-]+\.\w+): (.+)$`)
	lowerRun = regexp.MustCompile(`^\d+\. Run (python3 [\w./-]+\.py)(?: again)?\.?$`)
	digits   = regexp.MustCompile(`\d+`)
	numbered = regexp.MustCompile(`^\s*\d+[.)]\s`)
	// A model copies those of a passage that it was shown, whichever it means.
	lineNumbers = regexp.MustCompile(`^lines? \d+-\d+[,:] `)
	pathHead    = regexp.MustCompile("^(?:\"([^\"]+)\"|`([^`]+)`|'([^']+)'|([^:]+?)(?::\\s|:$)|(\\S+))[:,]?\\s*(.*)$")
)

// Plan is a reply that was read as one.
type Plan struct {
	Steps []event.PlanStep
	// Text is the reply up to its last step. Ended is set when something else follows.
	Text  string
	Ended bool
	// Counts is set for a plan that ran away, as in "change line 5", "change line 6". It has no steps.
	Counts bool
}

// Parse reports false for a reply that neither lists a step nor says that none is needed.
func Parse(reply string) (p Plan, ok bool) {
	var read strings.Builder
	for line := range strings.Lines(reply) {
		step, isStep := parseStep(strings.TrimSpace(line))
		switch {
		case len(p.Steps) > 0 && inLoop(p.Steps[len(p.Steps)-1]):
			if !isStep {
				step.Text = strings.TrimSpace(line[len(numbered.FindString(line)):])
			}
			p.Steps[len(p.Steps)-1].Text += "\n" + step.Text
		case isStep && (counts(p.Steps, step) || stutters(line)):
			return Plan{Text: p.Text, Ended: true, Counts: true}.trimmed(), true
		case isStep && (len(p.Steps) == MaxSteps || loops(p.Steps, step)):
			p.Ended = true
		case isStep:
			p.Steps, ok = append(p.Steps, step), true
		case noneLine.MatchString(line):
			p.Ended, ok = strings.HasSuffix(line, "\n"), true
			p.Text = read.String() + line
		case numbered.MatchString(line) && strings.Count(reply[:read.Len()], "\n") >= len(p.Steps)+maxMusings:
			p.Ended = true
		case !ok, strings.TrimSpace(line) == "", numbered.MatchString(line), strings.HasPrefix(line, " "):
			read.WriteString(line)
			continue
		default:
			// Until a line is whole, or long enough, it may still turn out to be a step.
			p.Ended = strings.HasSuffix(line, "\n") || len(line) > 16
			return p.trimmed(), ok
		}
		if p.Ended {
			break
		}
		read.WriteString(line)
		p.Text = read.String()
	}
	return p.trimmed(), ok
}

func (p Plan) trimmed() Plan {
	p.Text = strings.TrimSpace(p.Text)
	return p
}

// inLoop reports whether a step has opened a shell loop, whose body is on the lines that follow.
func inLoop(step event.PlanStep) bool {
	const maxLines = 10
	first, _, _ := strings.Cut(step.Text, "\n")
	return step.Verb == event.RunStep && strings.HasSuffix(first, "; do") && strings.Count(step.Text, "\n") < maxLines && parse(step.Text) == nil
}

// loops lets a command be run a second time, as a check is after a fix. A second try at a file that a command just wrote is a loop too.
func loops(steps []event.PlanStep, next event.PlanStep) bool {
	if len(steps) > 0 && next.Verb == event.RunStep {
		this, last := overwrite.FindStringSubmatch(next.Text), overwrite.FindStringSubmatch(steps[len(steps)-1].Text)
		if this != nil && last != nil && this[2] == last[2] && !strings.Contains(this[1], this[2]) {
			return true
		}
	}
	first := slices.Index(steps, next)
	return first >= 0 && (next.Verb != event.RunStep || first == len(steps)-1 || slices.Contains(steps[first+1:], next))
}

// stutters reports whether a line has come to say the same over and over.
func stutters(line string) bool {
	const passage, times = 30, 4
	return len(line) > passage*times && strings.Count(line, line[len(line)-passage:]) >= times
}

func counts(steps []event.PlanStep, next event.PlanStep) bool {
	if next.Verb != event.EditStep || len(steps) < maxCounted {
		return false
	}
	shape := digits.ReplaceAllString(next.Text, "0")
	return !slices.ContainsFunc(steps[len(steps)-maxCounted:], func(step event.PlanStep) bool {
		return step.Path != next.Path || digits.ReplaceAllString(step.Text, "0") != shape
	})
}

func parseStep(line string) (event.PlanStep, bool) {
	match := stepLine.FindStringSubmatch(line)
	if m := lowerRun.FindStringSubmatch(line); m != nil {
		return event.PlanStep{Verb: event.RunStep, Text: m[1]}, true
	}
	if match == nil || noneLine.MatchString(line) {
		return event.PlanStep{}, false
	}
	verb, rest := event.Verb(strings.ToLower(match[1])), match[2]
	if verb == event.RunStep && misnamedEdit.MatchString(rest) {
		verb = event.EditStep
	}
	switch verb {
	case event.RunStep:
		return event.PlanStep{Verb: verb, Text: bareCommand(rest)}, true
	case event.ComputeStep:
		if m := computed.FindStringSubmatch(rest); m != nil {
			return event.PlanStep{Verb: verb, Path: m[1], Text: m[2]}, true
		}
		return event.PlanStep{Verb: verb, Text: rest}, true
	case event.AskStep:
		return event.PlanStep{Verb: verb, Text: strings.Trim(rest, `"`)}, true
	}
	head := pathHead.FindStringSubmatch(rest)
	step := event.PlanStep{Verb: verb, Path: strings.Trim(strings.Join(head[1:6], ""), "`\"' "), Text: lineNumbers.ReplaceAllString(head[6], "")}
	if command := wholeFileCommand(step, rest); command != "" {
		return event.PlanStep{Verb: event.RunStep, Text: command}, true
	}
	return step, slices.Contains([]event.Verb{event.EditStep, event.CreateStep, event.ReadStep, event.LoadStep}, verb)
}
