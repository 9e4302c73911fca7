package task

import (
	"encoding/json"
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
	case !s.Result.Success:
		return t.Bad.Render("✗")
	}
	return t.Good.Render("✓")
}

func (s *Step) keepsNote() bool {
	var args struct{ Keep string }
	return json.Unmarshal(s.Call.Args, &args) == nil && args.Keep == "always"
}
