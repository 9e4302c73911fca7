// Package view puts a session into words, once for every front end and report. It draws nothing.
package view

import (
	"fmt"
	"strings"

	"cinch/engine/event"
	"cinch/ui/internal/plain"
)

// Count is a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Aside is one line on something that the harness did by itself. It is empty for any other event.
func Aside(body event.Body) string {
	switch e := body.(type) {
	case event.Choice:
		return choice(e)
	case event.Hint:
		return hint(e)
	case event.Skip:
		return "skipped a step: " + e.Why
	case event.Compaction:
		return fmt.Sprintf("compacted the conversation from about %d to %d tokens", e.Before, e.After)
	case event.Unload:
		return "unloaded " + e.Skill
	}
	return ""
}

func choice(c event.Choice) string {
	switch {
	case c.Offered > 0:
		return "no clear match; the model is shown the nearest skills"
	case c.How == event.InvalidPick:
		return "no skill: the model's pick was not valid"
	case c.How == event.Picked && c.Skill == "":
		return "no skill: the model picked none"
	case c.How == event.Picked:
		return "the model picked " + c.Skill
	case c.How == event.ClearWinner:
		return c.Skill + " is the clear match"
	case c.How == event.Named:
		return "you named " + c.Skill
	}
	return "no skill fits this request"
}

func hint(h event.Hint) string {
	if why := h.Cause.Discards(); why != "" {
		return "asking again for a reply: " + why
	}
	switch h.Cause {
	case event.SkillsChanged:
		return "told the model that the skills changed"
	case event.Unfinished:
		return "a required step is not done; asking the model to go on"
	case event.SameResult:
		return "told the model that its call was a repeat"
	case event.Recalled:
		_, notes, _ := strings.Cut(h.Text, "\n- ")
		return "recalled: " + strings.ReplaceAll(notes, "\n- ", " · ")
	case event.LeftOut:
		return plain.Text(h.Text)
	case event.Instructed:
		return "told the model the project's instructions, which have changed"
	}
	if h.Cause.Retired() {
		return ""
	}
	return "told the model: " + plain.Line(strings.TrimPrefix(h.Text, "The user says: "), 200)
}

// Rollback takes what to call each call, given its id.
func Rollback(r event.Rollback, name func(call string) string) string {
	names := make([]string, len(r.Calls))
	for i, call := range r.Calls {
		names[i] = name(call)
	}
	return name(r.Failed) + " failed; rolling back " + strings.Join(names, ", then ")
}

// Call is a tool with what it is about, in one line.
func Call(call event.Call, width int) string {
	return strings.TrimSpace(call.Tool + " " + plain.Line(call.Subject(), width))
}

// Facts has a line for each that stands beside a run's end.
func Facts(end event.End) (lines []string) {
	if end.Facts == nil || end.Reason == event.Waiting {
		return nil
	}
	for _, line := range end.Facts.Lines() {
		lines = append(lines, plain.Line(line, 400))
	}
	return lines
}
