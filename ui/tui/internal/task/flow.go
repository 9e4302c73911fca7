package task

import (
	"slices"
	"strings"

	"cinch/engine/event"
)

// Attempt returns the latest call that is a flow's step, or nil. A call that has not passed
// the gate does not name its step yet, and is taken for a ready one with its tool.
func (s *State) Attempt(node event.FlowStep) *Step {
	return s.last(func(step *Step) bool {
		if step.Call.Tool != node.Tool {
			return false
		}
		if step.Waiting() && len(step.nodes) == 0 {
			return node.Status == event.StepReady
		}
		return slices.ContainsFunc(step.nodes, func(key string) bool { return strings.HasSuffix(key, "#"+node.ID) })
	})
}

// RuleName names what gave a verdict.
func RuleName(verdict event.Verdict) string {
	switch verdict.Rule {
	case "allow":
		return "the allow-list"
	case "flow":
		return "the flow"
	}
	return "rule " + verdict.Rule
}
