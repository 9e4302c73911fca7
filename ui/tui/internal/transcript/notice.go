package transcript

import (
	"cmp"
	"strings"

	"cinch/engine/event"
	"cinch/ui/internal/plain"
	"cinch/ui/tui/internal/text"
)

type tone int

const (
	quiet tone = iota
	warning
	stopped
	undone
	failure
)

type noticeCell struct {
	tone tone
	text string
}

func (c noticeCell) render(l look) []string {
	mark, ink := "· ", l.Muted
	switch c.tone {
	case warning:
		mark, ink = "! ", l.Warn
	case stopped:
		mark, ink = "■ ", l.Warn
	case undone:
		mark, ink = "↶ ", l.Warn
	case failure:
		mark, ink = "✗ ", l.Bad
	}
	return text.Paint(ink, text.Hang(mark, "  ", text.Wrap(c.text, l.width-2)))
}

func hintCell(hint event.Hint) noticeCell {
	if why := hint.Cause.Discards(); why != "" {
		return noticeCell{quiet, "asking again for a reply: " + why}
	}
	switch hint.Cause {
	case event.SkillsChanged:
		return noticeCell{quiet, "told the model that the skills changed"}
	case event.Unfinished:
		return noticeCell{quiet, "a required step is not done; asking the model to go on"}
	case event.SameResult:
		return noticeCell{quiet, "told the model that its call was a repeat"}
	case event.Recalled:
		_, notes, _ := strings.Cut(hint.Text, "\n- ")
		return noticeCell{quiet, "recalled: " + strings.ReplaceAll(notes, "\n- ", " · ")}
	case event.Instructed:
		return noticeCell{quiet, "told the model the project's instructions, which have changed"}
	case event.Guidance:
		return noticeCell{quiet, "told the model: " + strings.TrimPrefix(hint.Text, "The user says: ")}
	}
	return noticeCell{quiet, "gave the model a hint: " + string(hint.Cause)}
}

// factsCell sets the journal's facts beside an answer.
func factsCell(facts event.Facts) noticeCell {
	var lines []string
	for _, line := range facts.Lines() {
		lines = append(lines, plain.Line(line, 400))
	}
	if len(facts.Failed) > 0 {
		return noticeCell{warning, strings.Join(lines, "\n")}
	}
	return noticeCell{quiet, strings.Join(lines, "\n")}
}

// endCell says why a run stopped. An answer and a waiting form speak for themselves.
func endCell(end event.End) (noticeCell, bool) {
	if end.Form != nil {
		return noticeCell{}, false
	}
	switch end.Reason {
	case event.Done, event.Waiting:
		return noticeCell{}, false
	case event.Interrupted:
		return noticeCell{stopped, "Interrupted"}, true
	case event.Failed:
		return noticeCell{failure, "Error: " + end.Text}, true
	}
	return noticeCell{stopped, cmp.Or(end.Text, string(end.Reason))}, true
}
