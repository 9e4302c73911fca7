package dialect

import (
	"cinch/engine/event"
	"cinch/engine/model"
)

// native leaves the calls to the server's own tool protocol.
type native struct{}

func (native) Protocol() string                    { return text("native") }
func (native) Demonstrations() []event.Example     { return nil }
func (native) Describe(event.ToolSpec) string      { return "" }
func (native) Lead() string                        { return "" }
func (native) Cue(Outcome) string                  { return "" }
func (native) Write(reply model.Reply) model.Reply { return reply }

// Encode is never quite greedy, since the makers of models that reason warn that they then loop.
func (native) Encode(request model.Request) model.Request {
	const least = 0.2
	request.Temperature = max(request.Temperature, least)
	return request
}

func (native) Decode(reply model.Reply, _ []event.ToolSpec) Decoded { return Decoded{Reply: reply} }
