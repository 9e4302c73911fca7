// Package eval runs cases through the real engine, scores them, and compares runs with one another.
package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/event"
)

// Version is the format version of case files, baselines and reports.
const Version = 1

// Case is one request, the world in which it is made, and what must come of it.
type Case struct {
	Version     int    `json:"version,omitempty"`
	ID          label  `json:"id,omitempty"`
	Description string `json:"description,omitempty"`
	Request     string `json:"request,omitempty"`

	// Skills are folders of skills, which win over the library's.
	Skills    list[string] `json:"skills,omitempty"`
	Files     files        `json:"files,omitempty"`
	Setup     string       `json:"setup,omitempty"`
	Answers   answers      `json:"answers,omitzero"`
	Followups list[string] `json:"followups,omitempty"`
	Faults    faults       `json:"faults,omitempty"`
	// FailurePath marks a case in which something goes wrong, where its faults and answers do not show that.
	FailurePath bool `json:"failure_path,omitempty"`

	ExpectedTools list[string] `json:"expected_tools,omitempty"`
	// ExpectedConstraints maps TOOL.ARGUMENT to its value.
	ExpectedConstraints map[string]any    `json:"expected_constraints,omitempty"`
	ExpectedEnd         event.Reason      `json:"expected_end,omitempty"`
	Forbidden           list[prohibition] `json:"forbidden,omitempty"`
	Checks              list[check]       `json:"checks,omitempty"`
	Scoring             *Scores           `json:"scoring,omitempty"`

	// Script holds replies that stand in for the model's.
	Script []scriptLine `json:"script,omitempty"`

	// file is where the case is written.
	file string
	// assertions are an evals.json's prose, which a model judges with and without the skill in the folder Skills[0].
	assertions []string
}

// Scores has a number for each of the three things that are scored: a share from 0 to 1, or a weight.
type Scores struct {
	ToolSequence float64 `json:"tool_sequence_accuracy"`
	Constraints  float64 `json:"constraint_compliance"`
	EndState     float64 `json:"end_state"`
}

func (c Case) weights() Scores { return *cmp.Or(c.Scoring, &Scores{0.4, 0.3, 0.3}) }

// Judged reports whether the case is from an evals.json.
func (c Case) Judged() bool { return len(c.assertions) > 0 }

func (c Case) failurePath() bool {
	return c.FailurePath || len(c.Faults) > 0 || c.ExpectedEnd == event.Handoff || slices.ContainsFunc(c.Answers.given, answer.refuses)
}

// inherit adds a file's defaults. Lists are joined, and elsewhere the case's own value wins.
func (c *Case) inherit(defaults defaults) {
	c.Skills, c.Faults = slices.Concat(c.Skills, defaults.Skills), slices.Concat(c.Faults, defaults.Faults)
	c.Forbidden, c.Checks = slices.Concat(c.Forbidden, defaults.Forbidden), slices.Concat(c.Checks, defaults.Checks)
	c.Setup, c.Scoring = strings.TrimSpace(defaults.Setup+"\n"+c.Setup), cmp.Or(c.Scoring, defaults.Scoring)
	if len(c.Answers.given) == 0 {
		c.Answers = defaults.Answers
	}
	joined := files{}
	maps.Copy(joined, defaults.Files)
	maps.Copy(joined, c.Files)
	c.Files = joined
}

func (c Case) validate() error {
	weights := c.weights()
	switch {
	case strings.ContainsAny(string(c.ID), "\r\n"):
		return errors.New("its id must be one line")
	case strings.TrimSpace(c.Request) == "":
		return errors.New("it has no request")
	case min(weights.ToolSequence, weights.Constraints, weights.EndState) < 0 || weights == Scores{}:
		return errors.New("scoring needs a weight above 0, and none below")
	case !slices.Contains([]event.Reason{"", event.Done, event.Handoff, event.StepLimit, event.Failed}, c.ExpectedEnd):
		return fmt.Errorf("expected_end is %q, and must be done, handoff, step_limit or error", c.ExpectedEnd)
	case slices.ContainsFunc(c.Followups, func(text string) bool { return strings.TrimSpace(text) == "" }):
		return errors.New("a followup is empty")
	}
	for key := range c.ExpectedConstraints {
		if tool, path, _ := strings.Cut(key, "."); tool == "" || path == "" {
			return fmt.Errorf("the constraint %q must be written TOOL.ARGUMENT", key)
		}
	}
	for name := range c.Files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the file %q would be outside the workspace", name)
		}
	}
	return nil
}
