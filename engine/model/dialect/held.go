package dialect

import (
	"slices"

	"cinch/engine/event"
	"cinch/engine/model"
)

// held is blocks in a task whose tools take no code, so that a block has nothing over JSON. The server holds each reply
// to those tools, since a small model would go on as the demonstrations did. The conversation is still written in blocks,
// and so stays in the server's cache.
type held struct{ blocks }

// Of is a frame's dialect.
func Of(frame event.Frame) Dialect {
	takesCode := func(t event.ToolSpec) bool {
		return slices.Contains([]string{"shell", "write_file", "edit_file"}, t.Name)
	}
	if frame.Dialect == Blocks && len(frame.Tools) > 0 && !slices.ContainsFunc(frame.Tools, takesCode) {
		return held{}
	}
	return Named(frame.Dialect)
}

// IsHeld reports whether the server holds a model that writes blocks to a request's tools.
func IsHeld(frame event.Frame) bool { return Of(frame) == held{} }

// HeldDue is the cue where a flow requires a call.
func HeldDue() string { return text("held_due") }

func (held) Cue(Outcome) string { return text("held") }

func (h held) Encode(request model.Request) model.Request {
	if request.Format == nil {
		request.Format = actionSchema(request.Tools)
	}
	return h.blocks.Encode(request)
}

// Decode takes blocks too, since some servers ignore a schema.
func (h held) Decode(reply model.Reply, tools []event.ToolSpec) Decoded {
	if opensAction(reply.Text) {
		return schema{}.Decode(reply, tools)
	}
	return h.blocks.Decode(reply, tools)
}
