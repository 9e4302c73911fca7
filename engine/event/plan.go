package event

// Example is a request and a reply that show the model how to plan.
type Example struct {
	User      string `json:"user"`
	Assistant string `json:"assistant"`
}

// Purpose marks a reply that is neither an answer nor a call.
type Purpose string

const (
	// ForPlan lists steps, and ForDraft holds a file's text for one of them.
	ForPlan  Purpose = "plan"
	ForDraft Purpose = "draft"
)

// PlanStep is one thing that the model means to do. The harness makes its calls.
type PlanStep struct {
	Verb Verb `json:"verb"`
	// Path is a file, or the skill to load.
	Path string `json:"path,omitempty"`
	// Text is the change, the command or the question.
	Text string `json:"text,omitempty"`
	// Old and New are set for an edit whose exact text is known.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

// Skip gives up the step in hand without a call.
type Skip struct {
	Why string `json:"why"`
}

func (Skip) Type() string { return "skip" }

// Verb is a kind of step.
type Verb string

const (
	EditStep   Verb = "edit"
	CreateStep Verb = "create"
	RunStep    Verb = "run"
	ReadStep   Verb = "read"
	AskStep    Verb = "ask"
	LoadStep   Verb = "load"
	// ComputeStep is done by a script that the model writes. Its Path, if any, is the one file that the script may change.
	ComputeStep Verb = "compute"
	// NoteStep is made by the harness alone. Its Path is the note's scope.
	NoteStep Verb = "note"
)

func (s PlanStep) String() string {
	switch {
	case s.Path == "":
		return string(s.Verb) + " " + s.Text
	case s.Text == "":
		return string(s.Verb) + " " + s.Path
	}
	return string(s.Verb) + " " + s.Path + ": " + s.Text
}

// Routine reports whether a hint is part of any task, and no sign of trouble.
func (c Cause) Routine() bool {
	return c == Tip || c == PlanNext || c == DraftNext || c == DebugNext || c == Conclude
}
