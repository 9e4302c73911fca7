package rule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Decision is a rule's answer. A later one is stricter.
type Decision int

const (
	Allow Decision = iota
	Ask
	Deny
)

func (d Decision) String() string { return [...]string{"allow", "ask", "deny"}[d] }

// Rule is a condition on calls.
type Rule struct {
	Name string
	// Tools is empty for a rule on all tools.
	Tools   []string
	Require *Expression
	Else    Decision
	Message string
}

// Covers reports whether the rule is about a tool.
func (r Rule) Covers(tool string) bool { return len(r.Tools) == 0 || slices.Contains(r.Tools, tool) }

// Judge applies the rule to a call. A rule that cannot be evaluated denies.
func (r Rule) Judge(subject Subject, facts Facts) (decision Decision, why string) {
	if line, ok := subject.Args["command"].(string); ok && subject.Tool == "shell" {
		return r.judgeLine(line, subject, facts)
	}
	return r.judge(subject, facts)
}

func (r Rule) judge(subject Subject, facts Facts) (decision Decision, why string) {
	holds, err := r.Require.Holds(subject, facts)
	if holds {
		return Allow, ""
	}
	why = cmp.Or(r.Message, "It requires "+r.Require.Source+".")
	if err != nil {
		return Deny, fmt.Sprintf("%s (It could not be checked: %v.)", why, err)
	}
	return r.Else, why
}

// judgeLine needs the rule to hold for the whole line, and for each command
// in it as if that were args.command, so that no compound hides one.
func (r Rule) judgeLine(line string, whole Subject, facts Facts) (decision Decision, why string) {
	commands, err := parseCommands(line)
	if err != nil && r.Require.ReadsCommand {
		return r.uncheckable(err)
	}
	for _, c := range commands {
		whole.commands = append(whole.commands, c.fact())
	}
	decision, why = r.judge(whole, facts)
	for _, c := range commands {
		if !r.Require.readsArgs || decision == Deny {
			break
		}
		if d, w := r.judge(whole.about(c), facts); d > decision {
			decision, why = d, w
		}
	}
	if decision != Allow || !r.Require.vocabulary.reads("command", "text", "args", "reads", "writes") {
		return decision, why
	}
	return r.judgeReadings(commands, whole, facts)
}

// judgeReadings needs the rule to hold for whatever else each command amounts to.
func (r Rule) judgeReadings(commands []command, whole Subject, facts Facts) (Decision, string) {
	tried := 0
	for i, c := range commands {
		readings, err := r.Require.vocabulary.readings(c)
		if tried += len(readings); tried > maxReadings {
			err = errors.New("too many of its words are only known when it runs")
		}
		if err != nil {
			return r.uncheckable(err)
		}
		written := whole.commands[i]
		for _, other := range readings {
			whole.commands[i] = other.fact()
			switch decision, why := r.judge(whole.about(other.command), facts); {
			case decision == Allow:
			case other.doubt == "":
				return decision, why
			default:
				return r.Else, fmt.Sprintf("%s (%s. Write it out plainly.)", why, other.doubt)
			}
		}
		whole.commands[i] = written
	}
	return Allow, ""
}

func (r Rule) uncheckable(err error) (Decision, string) {
	return r.Else, fmt.Sprintf("The command cannot be checked: %v. Write it out plainly.", err)
}

// about puts one command of the line in the line's place.
func (s Subject) about(c command) Subject {
	s.Args = maps.Clone(s.Args)
	s.Args["command"] = c.text()
	return s
}
