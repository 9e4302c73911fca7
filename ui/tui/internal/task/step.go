package task

import (
	"encoding/json"
	"slices"
	"time"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/ui/tui/internal/theme"
)

// Step is one call and what has become of it.
type Step struct {
	Call    event.Call
	Subject string
	Form    *form.Form
	Answer  *form.Answer
	// Started is zero until the call has passed the gate.
	Started time.Time
	Result  *event.Result
	// Denials and Questions are the verdicts that refused the call, and that asked about it.
	Denials, Questions []event.Verdict
	// Refused is what the sandbox keeps from the call, and Granted what the user has let it have.
	Refused *event.Grant
	Granted []event.Grant
	// Job names the background job that a command became.
	Job string
	// exited is set for a command whose exit code is not 0.
	exited bool
	// Undoes is the step that this one takes back. Undone is set once another has taken this one back.
	Undoes *Step
	Undone bool
	// Parallel is set when it ran beside another, and Rescued when it was recovered from a reply's text.
	Parallel, Rescued bool
	// nodes names the flows' steps that the call is, as SOURCE#ID.
	nodes []string
}

// judge keeps a verdict once, although a call is judged again after each answer.
func (s *Step) judge(verdict event.Verdict) {
	switch {
	case verdict.Decision == "deny":
		s.Denials = append(s.Denials, verdict)
	case verdict.Decision == "ask" && !slices.Contains(s.Questions, verdict):
		s.Questions = append(s.Questions, verdict)
	}
}

func (s *Step) hold(ask event.Ask) {
	s.Form, s.Answer, s.Started = &ask.Form, nil, time.Time{}
	if ask.Otherwise != nil {
		s.Refused = ask.Otherwise.Refusal
	}
}

func (s *Step) start(start event.Start, at time.Time) {
	s.Started, s.nodes = at, start.Steps
	if s.Refused != nil {
		s.Granted, s.Refused = append(s.Granted, *s.Refused), nil
	}
}

func (s *Step) finish(result event.Result) {
	s.Result, s.Refused = &result, result.Refusal
	if s.Undoes != nil && result.Success {
		s.Undoes.Undone = true
	}
	if code, job := result.Exit(); s.Call.Tool == "shell" {
		s.Job, s.exited = job, code != 0
	}
}

// Failed reports whether the call ended badly. A command that the sandbox refused has, although it ran.
func (s *Step) Failed() bool { return s.Result != nil && (!s.Result.Success || s.Refused != nil) }

// Maker is the label of a call that a flow or the user made, and otherwise empty.
func (s *Step) Maker() string {
	switch {
	case s.Call.Undoes != "":
		return "undo: "
	case s.Call.Origin == event.ByFlow:
		return "flow: "
	case s.Call.Origin == event.ByCheck:
		return "check: "
	case s.Call.TypedByUser():
		return "you: "
	}
	return ""
}

// Waiting reports whether the call is held by a form.
func (s *Step) Waiting() bool { return s.Form != nil && s.Answer == nil && s.Result == nil }

// Running reports whether the call has started and not ended.
func (s *Step) Running() bool { return !s.Started.IsZero() && s.Result == nil && !s.Waiting() }

// Took is how long a finished call ran.
func (s *Step) Took() time.Duration { return time.Duration(s.Result.Millis) * time.Millisecond }

// Mark tells the status by shape as well as by colour.
func (s *Step) Mark(t *theme.Theme) string {
	switch {
	case s.Waiting():
		return t.Warn.Bold(true).Render("?")
	case s.Running():
		return t.Accent.Render("●")
	case s.Result == nil:
		return t.Muted.Render("○")
	case s.Failed(), s.exited:
		return t.Bad.Render("✗")
	case s.Undone:
		return t.Warn.Render("↶")
	case s.Job != "":
		return t.Accent.Render("&")
	}
	return t.Good.Render("✓")
}

func (s *Step) keepsNote() bool {
	var args struct{ Keep string }
	return json.Unmarshal(s.Call.Args, &args) == nil && args.Keep == "always"
}
