package transcript

import (
	"cmp"
	"regexp"
	"strings"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/task"
	"cinch/ui/tui/internal/text"
)

const (
	liveOutputBytes   = 4 << 10
	liveOutputLines   = 6
	foldedOutputLines = 3
	ownOutputLines    = 20
	foldedDiffLines   = 12
	bodyIndent        = 4
)

type callCell struct {
	step *task.Step
	// output is the end of what the command printed while it ran.
	output string
}

// overwritten matches what a terminal would no longer show of a line.
var overwritten = regexp.MustCompile(`[^\n]*\r([^\r\n])`)

func (c *callCell) stream(piece string) {
	if c.output += piece; strings.Contains(c.output, "\r") {
		c.output = overwritten.ReplaceAllString(c.output, "$1")
	}
	if extra := len(c.output) - liveOutputBytes; extra > 0 {
		c.output = strings.ToValidUTF8(c.output[extra:], "")
	}
}

func (c *callCell) render(l look) []string {
	step, width := c.step, l.width-bodyIndent
	remarks := c.remarks(l, width)
	if !l.unfolded && len(remarks) == 0 && c.routine() {
		return c.grounding(l)
	}
	head := step.Mark(l.Theme) + " " + l.Muted.Render(step.Maker()) + l.Strong.Render(plain.Line(step.Call.Tool, width)) + " "
	subject := []string{plain.Line(step.Subject, l.width-text.Width(head))}
	if l.unfolded {
		subject = text.Verbatim(step.Subject, l.width-text.Width(head))
	}
	bar := l.Line.Render("  │ ")
	lines := text.Hang(head, strings.Repeat(" ", text.Width(head)), subject)
	lines = append(lines, text.Hang(bar, bar, append(remarks, c.body(l, width)...))...)
	return append(lines, text.Hang(l.Line.Render("  ╰ "), "    ", c.outcome(l, width))...)
}

// isChore is true of the harness's own calls.
func isChore(call event.Call) bool {
	return call.Origin != event.ByModel && !call.TypedByUser()
}

// routine reports whether the harness made the call, and it went well. A flow's question is not routine: its answers matter.
func (c *callCell) routine() bool {
	step := c.step
	asked := step.Call.Origin == event.ByFlow && step.Form != nil
	return isChore(step.Call) && step.Result != nil && !step.Failed() && !asked
}

// grounding is the quiet form of a call that the harness made.
func (c *callCell) grounding(l look) []string {
	result := c.step.Result
	if len(result.Loaded) > 0 {
		var lines []string
		for _, skill := range result.Loaded {
			lines = append(lines, l.Skill.Render("◆ Loaded ")+l.Skill.Bold(true).Render(plain.Line(skill.Name, l.width-9)))
		}
		return lines
	}
	line := c.step.Maker() + c.step.Call.Tool + " " + c.step.Subject
	if result.Summary != "" {
		line += " · " + result.Summary
	}
	return []string{l.Muted.Render("· " + plain.Line(line, l.width-2))}
}

func (c *callCell) body(l look, width int) []string {
	result := c.step.Result
	switch {
	case result == nil && c.output != "":
		return text.Paint(l.Muted, tail(text.Verbatim(strings.TrimRight(c.output, "\r"), width), liveOutputLines))
	case result == nil:
		return nil
	case result.Diff != "":
		return l.fold(l.Diff(result.Diff, width), foldedDiffLines)
	case l.unfolded && result.View != "":
		return text.Paint(l.Muted, text.Verbatim(cmp.Or(result.Full, result.View), width))
	case c.step.Call.TypedByUser() && result.Success:
		return l.fold(text.Verbatim(result.View, width), ownOutputLines)
	case c.step.Call.Tool == "shell" && result.Success && result.View != "":
		return text.Paint(l.Muted, l.fold(text.Verbatim(result.View, width), foldedOutputLines))
	}
	return nil
}

func (c *callCell) outcome(l look, width int) []string {
	step, result := c.step, c.step.Result
	switch {
	case step.Waiting() && step.Form.Kind == form.Approval:
		return []string{l.Warn.Render("needs your approval")}
	case step.Waiting():
		return []string{l.Warn.Render("needs your answer")}
	case result == nil:
		return nil
	case len(step.Denials) > 0:
		return c.denials(l, width)
	case !result.Success:
		message := cmp.Or(result.ErrorMessage, result.Summary, result.ErrorCode)
		return l.fold(text.Paint(l.Bad, text.Wrap(message, width)), foldedOutputLines)
	case step.Answer != nil && step.Form.Kind == form.Question && !step.Answer.Declined:
		return answers(l, *step.Form, *step.Answer, width)
	}
	if step.Job != "" {
		return text.Paint(l.Accent, text.Wrap("left running in the background, as "+step.Job, width))
	}
	took := " · " + text.Duration(step.Took())
	return []string{l.Muted.Render(plain.Line(cmp.Or(result.Summary, "done"), width-text.Width(took)) + took)}
}

func answers(l look, f form.Form, answer form.Answer, width int) []string {
	var lines []string
	for _, field := range f.Fields {
		line := task.Value(answer.Values[field.Name])
		if len(f.Fields) > 1 {
			line = cmp.Or(field.Label, field.Name) + " → " + line
		}
		lines = append(lines, text.Paint(l.Accent, text.Wrap(line, width))...)
	}
	return lines
}
