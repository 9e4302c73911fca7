package transcript

import (
	"cmp"

	"cinch/engine/event"
	"cinch/ui/tui/internal/text"
)

type tone int

const (
	quiet tone = iota
	warning
	stopped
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
	case failure:
		mark, ink = "✗ ", l.Bad
	}
	return text.Paint(ink, text.Hang(mark, "  ", text.Wrap(c.text, l.width-2)))
}

func hintCell(cause event.Cause) noticeCell {
	switch cause {
	case event.EmptyReply:
		return noticeCell{quiet, "the reply was empty; asking again"}
	case event.BotchedCall:
		return noticeCell{quiet, "the call was malformed; asking again"}
	case event.CutReply:
		return noticeCell{quiet, "told the model that its reply was cut off"}
	case event.SkillsChanged:
		return noticeCell{quiet, "told the model that the skills changed"}
	}
	return noticeCell{quiet, "gave the model a hint: " + string(cause)}
}

// endCell says why a run stopped. An answer and a waiting form speak for themselves.
func endCell(end event.End) (noticeCell, bool) {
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
