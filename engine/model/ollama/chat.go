package ollama

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
	ollamamodel "github.com/ollama/ollama/types/model"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/internal/failure"
)

// keepAlive outlasts a person's pause between two requests.
const keepAlive = 30 * time.Minute

// Chat is a model.Model and a model.Loader.
type Chat struct {
	server
	name   string
	traits model.Traits
	// asked is the window of every request, since a change would restart the model. given is what the server made of it.
	asked int
	// recurrent is set for a model whose cache cannot be cut at any token.
	recurrent bool
	given     atomic.Int64
	onCPU     atomic.Bool
	// thoughtless is set once the server has said that the model cannot think.
	thoughtless atomic.Bool
}

// OpenChat checks that the model is local.
func OpenChat(ctx context.Context, host *url.URL, name string, window Window) (*Chat, error) {
	s := connect(host)
	shown, err := s.show(ctx, name)
	if err != nil {
		return nil, err
	}
	// Older servers list no capabilities.
	can := func(capability ollamamodel.Capability) bool {
		return len(shown.Capabilities) == 0 || slices.Contains(shown.Capabilities, capability)
	}
	if !can(ollamamodel.CapabilityCompletion) && !can(ollamamodel.CapabilityTools) {
		return nil, fmt.Errorf("%s cannot chat; name a model that can with --model", name)
	}
	parameters, _ := shown.ModelInfo["general.parameter_count"].(float64)
	// Without a digest and a size the model still works; only its dialect is not remembered, nor its window fitted.
	listed, _ := s.listed(ctx, name)
	traits := model.Traits{
		NoTools: !can(ollamamodel.CapabilityTools) || dropsCalls(shown), Vision: slices.Contains(shown.Capabilities, ollamamodel.CapabilityVision),
		Parameters: int64(parameters), Digest: listed.Digest,
	}
	return &Chat{server: s, name: name, traits: traits, asked: window.size(shown, listed.Size), recurrent: modelInfo(shown.ModelInfo).isRecurrent()}, nil
}

// dropsCalls is true of a Go template that shows the model its tools and not its earlier calls, which it then repeats.
func dropsCalls(shown *api.ShowResponse) bool {
	return shown.Renderer == "" && shown.Parser == "" && strings.Contains(shown.Template, ".Tools") && !strings.Contains(shown.Template, ".ToolCalls")
}

func (c *Chat) Name() string { return c.name }

func (c *Chat) Traits() model.Traits {
	traits := c.traits
	traits.OnCPU = c.onCPU.Load()
	return traits
}

func (c *Chat) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	wire, err := c.encode(request)
	if err != nil {
		return model.Reply{}, fmt.Errorf("encode request: %w", err)
	}
	var reply model.Reply
	var text, thinking strings.Builder
	done := false
	err = c.client.Chat(ctx, wire, func(chunk api.ChatResponse) error {
		if chunk.RemoteHost != "" {
			return cloudError(c.name)
		}
		message := chunk.Message
		text.WriteString(message.Content)
		thinking.WriteString(message.Thinking)
		if message.Content != "" || message.Thinking != "" || !chunk.Done {
			stream(model.Delta{Text: message.Content, Thinking: message.Thinking})
		}
		for _, call := range message.ToolCalls {
			reply.Calls = append(reply.Calls, model.Call{Tool: call.Function.Name, Args: json.RawMessage(call.Function.Arguments.String())})
			stream(model.Delta{Call: call.Function.Name + " " + call.Function.Arguments.String()})
		}
		if chunk.Done {
			done, reply.Cut, reply.Usage = true, chunk.DoneReason == "length", usage(chunk.Metrics)
		}
		return nil
	})
	reply.Text, reply.Thinking = text.String(), thinking.String()
	switch {
	case done:
		return reply, nil
	case ctx.Err() != nil:
		return reply, ctx.Err()
	// The client reports a line that was broken off as an error whose words are that line.
	case err == nil || errors.Is(err, io.ErrUnexpectedEOF) || strings.HasPrefix(err.Error(), "{"):
		return reply, failure.Mark(fmt.Errorf("the stream from %s ended before the reply was complete; see the server's log", c.host), model.ErrUnavailable)
	// One of the server's XML parsers says only this of a call with no element. A lost connection is the client's own io.EOF.
	case wordsOf(err) == "EOF" && !errors.Is(err, io.EOF):
		return reply, failure.Mark(err, model.ErrMalformed)
	case errors.Is(kindOf(err), model.ErrOverflow):
		return reply, fmt.Errorf("%w of %d tokens (%w)", model.ErrOverflow, c.Window(), err)
	case wire.Think.Bool() && strings.Contains(err.Error(), "does not support thinking"):
		c.thoughtless.Store(true)
		return c.Chat(ctx, request, stream)
	}
	return reply, c.explain(c.name, err)
}

func usage(m api.Metrics) event.Usage {
	return event.Usage{
		PromptTokens:  m.PromptEvalCount,
		OutputTokens:  m.EvalCount,
		PrefillMillis: m.PromptEvalDuration.Milliseconds(),
		OutputMillis:  m.EvalDuration.Milliseconds(),
		LoadMillis:    m.LoadDuration.Milliseconds(),
		CachedTokens:  m.PromptEvalCachedCount,
	}
}

func (c *Chat) options() map[string]any {
	options := map[string]any{
		"num_ctx": c.asked,
		// Older servers penalise repeats by default, and calls must repeat paths and code exactly.
		"repeat_penalty": 1,
		// Some models are packaged with these, which do the same harm.
		"presence_penalty": 0, "frequency_penalty": 0,
	}
	// The server rewinds such a cache only to a checkpoint, which it takes a batch before a prompt's end. After a side
	// request it reads that batch again, and left to itself makes batches of up to 2,048 tokens.
	if c.recurrent {
		options["num_batch"] = 256
	}
	return options
}

func (c *Chat) encode(request model.Request) (*api.ChatRequest, error) {
	wire := &api.ChatRequest{
		Model:     c.name,
		Format:    request.Format,
		KeepAlive: &api.Duration{Duration: keepAlive},
		// Left out, thinking is on for the models that have it.
		Think: &api.ThinkValue{Value: request.Think && !c.thoughtless.Load()},
		// Left out, the server drops the oldest messages without a word.
		Truncate: new(false),
		Shift:    new(false),
		Options:  c.options(),
	}
	wire.Options["num_predict"], wire.Options["temperature"] = request.MaxTokens, request.Temperature
	for _, spec := range request.Tools {
		tool := api.Tool{Type: "function", Function: api.ToolFunction{Name: spec.Name, Description: spec.Description}}
		// The server's types have no oneOf, and would drop it with all its choices.
		parameters := bytes.ReplaceAll(spec.Parameters, []byte(`"oneOf":[`), []byte(`"anyOf":[`))
		if err := json.Unmarshal(parameters, &tool.Function.Parameters); err != nil {
			return nil, fmt.Errorf("parameters of %s: %w", spec.Name, err)
		}
		wire.Tools = append(wire.Tools, tool)
	}
	for _, message := range request.Messages {
		encoded := api.Message{Role: string(message.Role), Content: message.Content, ToolName: message.Tool, ToolCallID: message.CallID}
		for _, image := range message.Images {
			encoded.Images = append(encoded.Images, image.Content)
		}
		for i, call := range message.Calls {
			function := api.ToolCallFunction{Index: i, Name: call.Tool}
			if err := json.Unmarshal(call.Args, &function.Arguments); err != nil {
				return nil, fmt.Errorf("arguments of call %s: %w", call.ID, err)
			}
			encoded.ToolCalls = append(encoded.ToolCalls, api.ToolCall{ID: call.ID, Function: function})
		}
		wire.Messages = append(wire.Messages, encoded)
	}
	return wire, nil
}
