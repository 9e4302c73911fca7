package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/prompt"
	"cinch/skills"
)

// historyID is read as result://history.
const historyID = "history"

// diary has one line for each thing that happened in a session, and the facts that outlast a task.
type diary struct {
	entries  []entry
	standing prompt.Ledger
}

type entry struct {
	// message is the place, among all that the conversation ever had, of the message that holds it.
	message int
	line    string
	// full is the user's own text, where line had to shorten it.
	full string
}

func (d *diary) add(message int, format string, args ...any) {
	d.entries = append(d.entries, entry{message: message, line: fmt.Sprintf(format, args...)})
}

func (d *diary) apply(body event.Body, message int) {
	switch e := body.(type) {
	case event.User:
		d.add(message, "User: %s", skills.Shorten(e.Text, 120))
		d.entries[len(d.entries)-1].full = "User: " + strings.TrimSpace(e.Text+"\n"+e.Attachment)
		if d.standing.First == "" {
			d.standing.First = e.Text
		}
		d.bind(demand.Constraints(e.Text)...)
	case event.Hint:
		if e.Cause == event.Guidance {
			d.bind(e.Text)
		}
		if said := strings.TrimPrefix(e.Text, event.SteeringLead); e.Cause == event.Steering {
			d.add(message, "User: %s", skills.Shorten(said, 120))
			d.bind(demand.Constraints(said)...)
		}
	case event.Reply:
		if !e.Partial && !e.Botched && e.Purpose == "" && strings.TrimSpace(e.Text) != "" {
			d.add(message, "You: %s", skills.Shorten(e.Text, 100))
		}
	case event.Undo:
		d.add(message, "%s", skills.Shorten(e.Text, 120))
	}
}

func (d *diary) bind(constraints ...string) {
	for _, constraint := range constraints {
		if !slices.Contains(d.standing.Constraints, constraint) {
			d.standing.Constraints = append(d.standing.Constraints, constraint)
		}
	}
}

func (d *diary) noteResult(call *openCall, result event.Result, message int) {
	if call.Origin == event.ByHarness {
		return
	}
	outcome := strings.TrimSpace(result.ErrorCode + " " + result.Summary)
	if call.Tool != "write_file" && call.Tool != "edit_file" && result.Success && len(result.Loaded) == 0 {
		outcome += ": " + skills.Shorten(result.View, 50)
	}
	d.add(message, "%s %s %s -> %s", call.ID, call.Tool, skills.Shorten(call.Subject(), 50), skills.Shorten(outcome, 80))
	var note struct{ Keep string }
	switch {
	case call.Tool == "ask_user" && result.Success:
		d.standing.Answers = append(d.standing.Answers, strings.TrimSpace(skills.Shorten(call.Subject(), 80)+" "+result.Summary))
	case result.Note != "" && json.Unmarshal(result.Data, &note) == nil && note.Keep == "always":
		replaced := func(old string) bool { return slices.Contains(result.Replaced, old) }
		d.standing.Notes = append(slices.DeleteFunc(slices.Clone(d.standing.Notes), replaced), result.Note)
	case call.answer != nil && !result.Success && call.ask.Otherwise == nil:
		d.standing.Answers = append(d.standing.Answers, fmt.Sprintf("%s %s: %s", call.Tool, skills.Shorten(call.Subject(), 50), result.ErrorMessage))
	}
}

// before returns the lines for all that is older than a message.
func (d *diary) before(message int) (lines []string) {
	for _, e := range d.entries {
		if e.message < message {
			lines = append(lines, e.line)
		}
	}
	return lines
}

func (d *diary) text() string {
	var text strings.Builder
	for _, e := range d.entries {
		if e.full != "" {
			e.line = e.full
		}
		text.WriteString(e.line + "\n")
	}
	return text.String()
}
