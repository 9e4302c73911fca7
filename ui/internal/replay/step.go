// Package replay reads a recorded session, divides it into steps, and says what there is to show of each.
// It runs nothing, and needs no model.
package replay

import (
	"cmp"
	"strings"
	"time"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/ui/internal/plain"
)

// Kind tells what a step starts with.
type Kind string

const (
	kindUser    Kind = "user"
	kindPick    Kind = "pick"
	kindReply   Kind = "reply"
	kindNoReply Kind = "no_reply"
	kindCommand Kind = "command"
)

// Step is one move by the user or the model, with all that the harness did about it.
type Step struct {
	Version int       `json:"version"`
	Session string    `json:"session"`
	Number  int       `json:"step"`
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	// FirstSeq and LastSeq bound its events in the journal.
	FirstSeq int `json:"first_seq"`
	LastSeq  int `json:"last_seq"`

	User *event.User `json:"user,omitempty"`
	// Request is nil for a step that asked the model nothing.
	Request  *Request        `json:"request,omitempty"`
	Choice   *event.Choice   `json:"choice,omitempty"`
	Reply    *event.Reply    `json:"reply,omitempty"`
	Calls    []*Call         `json:"calls"`
	Hints    []event.Hint    `json:"hints,omitempty"`
	Notices  []string        `json:"notices,omitempty"`
	Rollback *event.Rollback `json:"rollback,omitempty"`
	Handover *event.Handover `json:"handover,omitempty"`
	Changes  []Change        `json:"changes"`
	// End is set when a run ended here, and no other went on with the step.
	End *event.End `json:"end,omitempty"`

	Events []event.Event `json:"-"`
	// last marks the recording's last step.
	last bool
}

// Call is a call with what became of it.
type Call struct {
	event.Call
	Verdicts []event.Verdict `json:"verdicts"`
	Forms    []*Exchange     `json:"forms,omitempty"`
	Start    *event.Start    `json:"start,omitempty"`
	Result   *event.Result   `json:"result"`
}

// Exchange is a form and its answer, which is nil if none came.
type Exchange struct {
	Form   form.Form    `json:"form"`
	Answer *form.Answer `json:"answer"`
}

// Headline sums up the step. Its Subject is one short line.
func (s *Step) Headline() Heading {
	const longest = 100
	h := s.headline()
	h.Subject = plain.Line(h.Subject, longest)
	return h
}

func (s *Step) headline() Heading {
	switch s.Kind {
	case kindPick:
		return Heading{Mark: "◆", Tone: Skill, Title: "Model picks", Subject: cmp.Or(s.Choice.Skill, "no skill")}
	case kindNoReply:
		return Heading{Mark: "✗", Tone: Bad, Title: "No reply"}
	case kindCommand:
		if len(s.Calls) > 0 {
			return Heading{Mark: "›", Tone: Accent, Title: "User", Subject: "!" + s.Calls[0].Subject()}
		}
		return Heading{Mark: "›", Tone: Accent, Title: "User", Subject: "/" + s.Events[0].Body.Type()}
	case kindUser:
		return Heading{Mark: "›", Tone: Accent, Title: "User", Subject: cmp.Or(s.User, &event.User{}).Text}
	}
	h := Heading{Mark: "✓", Tone: Good, Title: "Model calls"}
	var tools []string
	for _, call := range s.Calls {
		if call.Origin != event.ByModel {
			continue
		}
		tools = append(tools, call.Tool)
		if mark, tone := call.standing(); tone != Good && h.Tone != Bad {
			h.Mark, h.Tone = mark, tone
		}
	}
	if h.Subject = strings.Join(tools, ", "); len(tools) > 0 {
		return h
	}
	if s.End != nil && s.End.Reason == event.Done {
		return Heading{Mark: "●", Tone: Good, Title: "Model answers", Subject: s.Reply.Text}
	}
	return Heading{Mark: "!", Tone: Warn, Title: "Model says", Subject: cmp.Or(strings.TrimSpace(s.Reply.Text), "nothing")}
}

func (c *Call) standing() (string, Tone) {
	switch {
	case c.Result == nil && len(c.Forms) > 0 && c.Forms[len(c.Forms)-1].Answer == nil:
		return "?", Warn
	case c.Result == nil:
		return "○", Muted
	case !c.Result.Success || c.Result.Refusal != nil:
		return "✗", Bad
	}
	return "✓", Good
}
