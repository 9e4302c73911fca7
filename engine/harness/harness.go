// Package harness reads harness.yaml: the tools, rules and flow through which an
// author or a user promises what the agent can and cannot do.
package harness

import (
	"encoding/json"
	"slices"
	"time"

	"cinch/engine/flow"
	"cinch/engine/form"
	"cinch/engine/rule"
)

// Harness is one file, checked and compiled.
type Harness struct {
	// Source is the file's path.
	Source string
	Inputs []form.Field
	Tools  []Tool
	Rules  []rule.Rule
	Flow   flow.Graph
	// Allow is nil when all tools are allowed.
	Allow  []string
	Limits Limits
	Notify []string
	// Warnings name what is valid, and yet unlikely to do what its author meant.
	Warnings []string
}

// Limits are 0 where the file sets none.
type Limits struct {
	MaxSteps    int `yaml:"max_steps"`
	MaxFailures int `yaml:"max_failures"`
}

// Tool is a command that the model can call.
type Tool struct {
	Name, Description string
	// Parameters and Returns are JSON Schemas. Returns is nil when the output is not checked.
	Parameters, Returns json.RawMessage
	// Transient lists the error codes that are worth another try.
	Transient          []string
	Run                []string
	Writes, Idempotent bool
	Timeout            time.Duration
	Retries            int
}

// Untrusted is what is safe to obey in a folder that the user has not trusted: all
// that can only forbid. A flow goes with the tools, without which it could never be finished.
func (h Harness) Untrusted() *Harness {
	if len(h.Tools) > 0 {
		h.Flow, h.Inputs = nil, nil
	}
	h.Tools, h.Notify, h.Flow = nil, nil, slices.Clone(h.Flow)
	for i := range h.Flow {
		// With these, the engine would make calls of the file's choosing.
		h.Flow[i].Args, h.Flow[i].Undo = nil, nil
	}
	return &h
}
