// Package scripted is a model that plays back replies and records its requests, for tests of the loop.
package scripted

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"cinch/engine/model"
)

// Step makes one reply.
type Step func(ctx context.Context, request model.Request) (model.Reply, error)

// Model answers each request with the next of Steps.
type Model struct {
	Steps    []Step
	Requests []model.Request
	// Tokens is the window.
	Tokens int
	// Called is its name, and Reports what a server would report of it.
	Called  string
	Reports model.Traits
}

func (m *Model) Name() string         { return cmp.Or(m.Called, "scripted") }
func (m *Model) Traits() model.Traits { return m.Reports }
func (m *Model) Window() int          { return m.Tokens }

func (m *Model) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	m.Requests = append(m.Requests, request)
	if len(m.Steps) == 0 {
		return model.Reply{}, errors.New("the script has no reply left")
	}
	step := m.Steps[0]
	m.Steps = m.Steps[1:]
	reply, err := step(ctx, request)
	stream(model.Delta{Text: reply.Text, Thinking: reply.Thinking})
	for _, call := range reply.Calls {
		stream(model.Delta{Call: call.Tool + " " + string(call.Args)})
	}
	return reply, err
}

// Reply is a step that always gives the same reply.
func Reply(reply model.Reply) Step {
	return func(context.Context, model.Request) (model.Reply, error) { return reply, nil }
}

// Say replies in words.
func Say(text string) Step { return Reply(model.Reply{Text: text}) }

// Call replies with calls, given as a tool's name and its JSON arguments in turn.
func Call(toolsAndArgs ...string) Step {
	var reply model.Reply
	for i := 0; i+1 < len(toolsAndArgs); i += 2 {
		reply.Calls = append(reply.Calls, model.Call{Tool: toolsAndArgs[i], Args: json.RawMessage(toolsAndArgs[i+1])})
	}
	return Reply(reply)
}
