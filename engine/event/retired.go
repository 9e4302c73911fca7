package event

// This file holds what stored sessions contain and nothing writes any more: a request's checklist, and the steps
// of a plan that the harness carried out. They are kept so that those sessions show and export whole.

// Part is one item of a request's checklist.
type Part struct {
	Text    string `json:"text"`
	Wants   []Want `json:"wants,omitempty"`
	Answers bool   `json:"answers,omitempty"`
}

// Want is a change that a Part asked for.
type Want struct {
	Path    string   `json:"path,omitempty"`
	Gone    bool     `json:"gone,omitempty"`
	Edits   bool     `json:"edits,omitempty"`
	Appends bool     `json:"appends,omitempty"`
	Holds   []string `json:"holds,omitempty"`
}

// Constraint held one reply to a schema.
type Constraint struct {
	Tools     []string `json:"tools"`
	MayAnswer bool     `json:"may_answer"`
}

// PlanStep is one line of a plan.
type PlanStep struct {
	Verb string `json:"verb"`
	Path string `json:"path,omitempty"`
	Text string `json:"text,omitempty"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

func (s PlanStep) String() string {
	switch {
	case s.Path == "":
		return s.Verb + " " + s.Text
	case s.Text == "":
		return s.Verb + " " + s.Path
	}
	return s.Verb + " " + s.Path + ": " + s.Text
}

// Skip gave up a plan's step without a call.
type Skip struct {
	Why string `json:"why"`
}

func (Skip) Type() string { return "skip" }

// Retired reports whether a hint only drove a plan or a checklist, and so is not worth a line on the screen.
func (c Cause) Retired() bool {
	switch c {
	case "tip", "plan", "draft", "debug", "conclude", "next_part":
		return true
	}
	return false
}
