package task

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/prompt"
	"cinch/skills"
)

// Diary has one line for each thing that happened in a session, and the facts that outlast a task.
type Diary struct {
	entries  []entry
	Standing prompt.Ledger
}

type entry struct {
	// message is the place, among all that the conversation ever had, of the message that holds it.
	message int
	line    string
	// full is the user's own text, where line had to shorten it.
	full string
}

func (d *Diary) add(message int, format string, args ...any) {
	d.entries = append(d.entries, entry{message: message, line: fmt.Sprintf(format, args...)})
}

func (d *Diary) apply(body event.Body, message int) {
	switch e := body.(type) {
	case event.User:
		d.add(message, "User: %s", skills.Shorten(e.Text, 120))
		d.entries[len(d.entries)-1].full = "User: " + strings.TrimSpace(e.Text+"\n"+e.Attachment)
		d.keep(e.Text)
	case event.Hint:
		if e.Cause == event.Guidance {
			d.keep(e.Text)
		}
		if said := strings.TrimPrefix(e.Text, event.SteeringLead); e.Cause == event.Steering {
			d.add(message, "User: %s", skills.Shorten(said, 120))
			d.keep(said)
		}
	case event.Reply:
		if !e.Partial && !e.Botched && e.Purpose == "" && strings.TrimSpace(e.Text) != "" {
			d.add(message, "You: %s", skills.Shorten(e.Text, 100))
		}
	case event.Undo:
		d.add(message, "%s", skills.Shorten(e.Text, 120))
	}
}

// keep puts all that the user says into the ledger, since code cannot tell which of it still binds.
func (d *Diary) keep(said string) {
	if !slices.Contains(d.Standing.Said, said) {
		d.Standing.Said = append(d.Standing.Said, said)
	}
}

func (d *Diary) noteResult(call *Call, result event.Result, message int) {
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
		d.Standing.Answers = append(d.Standing.Answers, strings.TrimSpace(skills.Shorten(call.Subject(), 80)+" "+result.Summary))
	case result.Note != "" && json.Unmarshal(result.Data, &note) == nil && note.Keep == "always":
		replaced := func(old string) bool { return slices.Contains(result.Replaced, old) }
		d.Standing.Notes = append(slices.DeleteFunc(slices.Clone(d.Standing.Notes), replaced), result.Note)
	case call.Answer != nil && !result.Success && call.Ask.Otherwise == nil:
		d.Standing.Answers = append(d.Standing.Answers, fmt.Sprintf("%s %s: %s", call.Tool, skills.Shorten(call.Subject(), 50), result.ErrorMessage))
	}
}

// before returns the lines for all that is older than a message.
func (d *Diary) before(message int) (lines []string) {
	for _, e := range d.entries {
		if e.message < message {
			lines = append(lines, e.line)
		}
	}
	return lines
}

func (d *Diary) text() string {
	var text strings.Builder
	for _, e := range d.entries {
		if e.full != "" {
			e.line = e.full
		}
		text.WriteString(e.line + "\n")
	}
	return text.String()
}
