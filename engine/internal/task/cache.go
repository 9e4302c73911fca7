package task

import (
	"slices"

	"cinch/engine/event"
	"cinch/engine/model/dialect"
)

// Cache is what is known of the server's copy of the conversation.
type Cache struct {
	// Miss says why it will not serve the next request.
	Miss string
	// Tokens is the size of the last request.
	Tokens int
}

func (c *Cache) apply(body event.Body, frame event.Frame) {
	switch e := body.(type) {
	case event.Frame:
		switch {
		case frame.Model != "" && (e.Model != frame.Model || e.Window != frame.Window):
			c.Miss = "the model or its window changed"
		case c.Tokens == 0:
		case e.Dialect != frame.Dialect:
			c.Miss = "the dialect changed"
		// The other dialects tell of new tools by appending.
		case e.Dialect == dialect.Native && !slices.EqualFunc(e.Tools, frame.Tools, event.ToolSpec.Equal):
			c.Miss = "the tools changed"
		}
	case event.Compaction:
		c.Miss = "the conversation was compacted"
	case event.Reply:
		if c.Miss = ""; e.Usage.PromptTokens > 0 {
			c.Tokens = e.Usage.PromptTokens
		}
	}
}
