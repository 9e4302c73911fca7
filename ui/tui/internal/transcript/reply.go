package transcript

import (
	"fmt"
	"strings"

	"cinch/engine/event"
	"cinch/ui/tui/internal/markdown"
	"cinch/ui/tui/internal/text"
)

const liveThinkingLines = 3

type replyCell struct {
	event.Reply
	// stream is set while the reply is being written.
	stream *markdown.Stream
}

func (c *replyCell) render(l look) []string {
	lines := c.thinking(l)
	switch {
	case c.Purpose != "":
		lines = append(lines, c.plan(l)...)
	case strings.TrimSpace(c.Text) == "":
	case c.stream != nil:
		lines = append(lines, c.stream.Render(l.markdown, c.Text)...)
	default:
		lines = append(lines, l.markdown.Render(c.Text)...)
	}
	if c.Cut {
		lines = append(lines, l.Warn.Render("… cut off at the output limit"))
	}
	return text.Hang("  ", "  ", lines)
}

// plan is empty for a draft, which the edit that follows it shows.
func (c *replyCell) plan(l look) (lines []string) {
	for i, step := range c.Steps {
		number := fmt.Sprintf("%d. ", i+1)
		lines = append(lines, text.Hang(number, strings.Repeat(" ", len(number)), text.Wrap(step.String(), l.width-2-len(number)))...)
	}
	return text.Paint(l.Muted, lines)
}

func (c *replyCell) planText() (all string) {
	for _, step := range c.Steps {
		all += step.String() + "\n"
	}
	return all
}

func (c *replyCell) thinking(l look) []string {
	if strings.TrimSpace(c.Thinking) == "" {
		return nil
	}
	ink := l.Muted.Italic(true)
	lines := text.Wrap(c.Thinking, l.width-2)
	switch {
	case l.unfolded:
		return text.Paint(ink, lines)
	case c.stream != nil && c.Text == "":
		return text.Paint(ink, tail(lines, liveThinkingLines))
	}
	return []string{ink.Render("Thought for " + text.Count(len(lines), "line") + " (ctrl+o)")}
}
