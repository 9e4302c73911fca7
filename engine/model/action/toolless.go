package action

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
)

//go:embed protocol.txt
var protocol string

// Wrap gives tools to a model that has no native support for them.
func Wrap(plain model.Model) model.Model { return toolless{plain} }

type toolless struct{ model.Model }

func (t toolless) Loaded(ctx context.Context) bool {
	loader, ok := t.Model.(model.Loader)
	return !ok || loader.Loaded(ctx)
}

func (t toolless) Load(ctx context.Context) error {
	if loader, ok := t.Model.(model.Loader); ok {
		return loader.Load(ctx)
	}
	return nil
}

func (t toolless) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	if len(request.Tools) == 0 {
		return t.Model.Chat(ctx, request, stream)
	}
	plain := request
	plain.Tools, plain.Messages = nil, inWords(request)
	if request.Format != nil {
		return t.Model.Chat(ctx, plain, stream)
	}
	plain.Format = Schema(unrepeated(request), true)
	reply, err := t.Model.Chat(ctx, plain, func(delta model.Delta) { stream(model.Delta{Thinking: delta.Thinking}) })
	if err != nil {
		reply.Text = ""
		return reply, err
	}
	reply = Decode(reply)
	stream(model.Delta{Text: reply.Text})
	return reply, nil
}

// inWords rewrites the tools, calls and results as plain messages. The same history always gives the same words, so the cache holds.
func inWords(request model.Request) []model.Message {
	var messages []model.Message
	for _, message := range request.Messages {
		role, text := message.Role, message.Content
		switch {
		case role == model.System:
			text += "\n\n" + fmt.Sprintf(protocol, describe(request.Tools))
		case role == model.Tool:
			role, text = model.User, fmt.Sprintf("Result of %s:\n%s", message.Tool, text)
		case role == model.Assistant && len(message.Calls) == 0:
			said, _ := json.Marshal(answerArgs{text})
			text = encode(answer, said)
		case role == model.Assistant:
			var calls []string
			for _, call := range message.Calls {
				calls = append(calls, encode(call.Tool, call.Args))
			}
			text = strings.Join(calls, "\n")
		}
		// Many templates insist that the two sides take turns.
		if last := len(messages) - 1; last >= 0 && messages[last].Role == role {
			messages[last].Content += "\n\n" + text
		} else {
			messages = append(messages, model.Message{Role: role, Content: text})
		}
	}
	return messages
}

func describe(tools []event.ToolSpec) string {
	var lines []string
	for _, spec := range tools {
		lines = append(lines, fmt.Sprintf("- %s: %s Arguments: %s", spec.Name, spec.Description, spec.Parameters))
	}
	return strings.Join(lines, "\n")
}

// unrepeated leaves out the tool that the last two replies called alike. Under a schema such a model would go on with that for ever.
func unrepeated(request model.Request) []event.ToolSpec {
	var latest []model.Call
	for _, message := range slices.Backward(request.Messages) {
		if message.Role == model.User || len(latest) > 1 {
			break
		}
		latest = append(latest, message.Calls...)
	}
	if len(latest) < 2 || latest[0].Tool != latest[1].Tool || !bytes.Equal(latest[0].Args, latest[1].Args) {
		return request.Tools
	}
	return slices.DeleteFunc(slices.Clone(request.Tools), func(spec event.ToolSpec) bool { return spec.Name == latest[0].Tool })
}
