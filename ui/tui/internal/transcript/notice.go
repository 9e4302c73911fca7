package transcript

import (
	"cmp"
	"strings"

	"cinch/engine/event"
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
	switch hint.Cause {
	case event.EmptyReply:
		return noticeCell{quiet, "the reply was empty; asking again"}
	case event.BotchedCall:
		return noticeCell{quiet, "the call was malformed; asking again"}
	case event.InventedResult:
		return noticeCell{quiet, "the reply began to make up a result; asking again"}
	case event.LoopingReply:
		return noticeCell{quiet, "the reply kept repeating itself; asking again"}
	case event.CutReply:
		return noticeCell{quiet, "told the model that its reply was cut off"}
	case event.SkillsChanged:
		return noticeCell{quiet, "told the model that the skills changed"}
	case event.Unfinished:
		return noticeCell{quiet, "a required step is not done; asking the model to go on"}
	case event.RepeatedCall:
		return noticeCell{quiet, "the call was a repeat; asking for another"}
	case event.BadArguments:
		return noticeCell{quiet, "the arguments keep failing; asking again under the tool's schema"}
	case event.Unproven:
		fact, _, _ := strings.Cut(hint.Text, ". ")
		return noticeCell{warning, "answer turned down: " + strings.TrimPrefix(fact, "Not done yet: ")}
	case event.NextPart:
		return noticeCell{quiet, strings.Replace(strings.Trim(hint.Text, "[]"), ". Do only this now", "", 1)}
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
