// Package flow orders the steps of a procedure as a dependency graph.
package flow

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cinch/engine/rule"
)

// Step is one use of a tool.
type Step struct {
	ID, Tool string
	// Args is nil when only the model can give the arguments.
	Args  Args
	Needs []string
	// When is nil for a step with no condition.
	When            *rule.Expression
	Required, Probe bool
	Undo            *Undo
}

// Undo is the call that takes a step back.
type Undo struct {
	Tool string
	Args Args
}

// Args computes a call's arguments.
type Args map[string]*rule.Expression

// Compute fails when a fact that an argument reads is not known yet.
func (a Args) Compute(facts rule.Facts) (json.RawMessage, error) {
	values := map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(a)) {
		var err error
		if values[name], err = a[name].JSON(facts); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return json.Marshal(values)
}

// Graph is steps in an order in which each comes after those that it needs.
type Graph []Step

// Error is a fault in the step at Index of those given to New.
type Error struct {
	Index int
	// Key is "id" or "needs".
	Key     string
	Problem string
}

func (e *Error) Error() string { return e.Problem }

// New orders steps. It refuses a repeated id, an unknown need and a cycle, with an *Error.
func New(steps []Step) (Graph, error) {
	index := map[string]int{}
	for i, step := range steps {
		if _, taken := index[step.ID]; taken {
			return nil, &Error{i, "id", fmt.Sprintf("two steps have the id %s; give one an id of its own", step.ID)}
		}
		index[step.ID] = i
	}
	var graph Graph
	placed := map[string]bool{}
	var place func(i int, path []string) error
	place = func(i int, path []string) error {
		step := steps[i]
		if start := slices.Index(path, step.ID); start >= 0 {
			return &Error{i, "needs", "these steps need each other in a cycle: " + strings.Join(append(path[start:], step.ID), " -> ")}
		}
		if placed[step.ID] {
			return nil
		}
		for _, need := range step.Needs {
			needed, known := index[need]
			if !known {
				return &Error{i, "needs", fmt.Sprintf("the step %s needs %s, which is not a step", step.ID, need)}
			}
			if err := place(needed, append(slices.Clip(path), step.ID)); err != nil {
				return err
			}
		}
		graph, placed[step.ID] = append(graph, step), true
		return nil
	}
	for i := range steps {
		if err := place(i, nil); err != nil {
			return nil, err
		}
	}
	return graph, nil
}

// Before returns all the steps that a step needs, directly or not, in order.
func (g Graph) Before(step Step) []Step {
	needed := slices.Clone(step.Needs)
	var before []Step
	for _, other := range slices.Backward(g) {
		if slices.Contains(needed, other.ID) {
			before, needed = append(before, other), append(needed, other.Needs...)
		}
	}
	slices.Reverse(before)
	return before
}
