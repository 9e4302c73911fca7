package rule

import (
	"cmp"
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
//
// A rule on shell must hold for the whole command line, and for each command
// in it as if that were args.command, so that no compound hides one.
func (r Rule) Judge(subject Subject, facts Facts) (decision Decision, why string) {
	subjects := []Subject{subject}
	if line, ok := subject.Args["command"].(string); ok && subject.Tool == "shell" {
		commands, err := parseCommands(line)
		if err != nil && r.Require.ReadsCommand {
			return r.Else, fmt.Sprintf("The command cannot be checked: %v. Write it out plainly.", err)
		}
		subjects = eachCommand(subject, commands)
		if !r.Require.readsArgs {
			subjects = subjects[:1]
		}
	}
	for _, subject := range subjects {
		holds, err := r.Require.Holds(subject, facts)
		if err != nil {
			return Deny, fmt.Sprintf("%s (It could not be checked: %v.)", cmp.Or(r.Message, "It requires "+r.Require.Source+"."), err)
		}
		if !holds {
			decision, why = r.Else, cmp.Or(r.Message, "It requires "+r.Require.Source+".")
		}
	}
	return decision, why
}

func eachCommand(whole Subject, commands []command) []Subject {
	for _, c := range commands {
		whole.commands = append(whole.commands, map[string]any{"name": c.name(), "args": c.args(), "text": c.text()})
	}
	subjects := []Subject{whole}
	for _, c := range commands {
		part := whole
		part.Args = maps.Clone(whole.Args)
		part.Args["command"] = c.text()
		subjects = append(subjects, part)
	}
	return subjects
}
