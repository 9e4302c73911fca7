package openai

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"cinch/engine/model"
)

type chatRequest struct {
	Model         string          `json:"model"`
	Messages      []message       `json:"messages"`
	Tools         []tool          `json:"tools,omitempty"`
	ToolChoice    string          `json:"tool_choice,omitempty"`
	Format        *responseFormat `json:"response_format,omitempty"`
	MaxTokens     int             `json:"max_tokens,omitempty"`
	Temperature   float64         `json:"temperature"`
	Stream        bool            `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	*extensions
}

// extensions are fields that local servers add to the API. Most others pass over them.
type extensions struct {
	// Left out, thinking is on for the models that have it.
	Template struct {
		Think bool `json:"enable_thinking"`
	} `json:"chat_template_kwargs"`
	// Some servers penalise repeats by default, and calls must repeat paths and code exactly.
	RepeatPenalty float64 `json:"repeat_penalty"`
}

type message struct {
	Role    model.Role `json:"role"`
	Content string     `json:"content"`
	Calls   []call     `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
	Tool    string     `json:"name,omitempty"`
}

type call struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

type tool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
}

type responseFormat struct {
	Type   string      `json:"type"`
	Schema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Schema json.RawMessage `json:"schema"`
}

// encode leaves out the extensions for a strict server.
func encode(name string, request model.Request, strict bool) chatRequest {
	wire := chatRequest{Model: name, MaxTokens: request.MaxTokens, Temperature: request.Temperature, Stream: true}
	wire.StreamOptions.IncludeUsage = true
	if !strict {
		wire.extensions = &extensions{RepeatPenalty: 1}
		wire.Template.Think = request.Think
	}
	for _, spec := range request.Tools {
		wire.Tools = append(wire.Tools, tool{"function", function{spec.Name, spec.Description, spec.Parameters}})
	}
	if request.Format != nil {
		wire.Format = &responseFormat{"json_schema", namedSchema{"reply", request.Format}}
		// The tools stay in the prompt, so the cache holds, and their grammar does not compete with the schema's.
		if len(wire.Tools) > 0 {
			wire.ToolChoice = "none"
		}
	}
	for _, m := range request.Messages {
		wire.Messages = append(wire.Messages, encodeMessage(m))
	}
	return wire
}

func encodeMessage(m model.Message) message {
	encoded := message{Role: m.Role, Content: m.Content}
	if m.Role == model.Tool {
		encoded.CallID, encoded.Tool = callID(m.CallID), m.Tool
	}
	for _, made := range m.Calls {
		c := call{ID: callID(made.ID), Type: "function"}
		c.Function.Name, c.Function.Arguments = made.Tool, string(made.Args)
		encoded.Calls = append(encoded.Calls, c)
	}
	return encoded
}

// callID has nine letters and digits, which Mistral's templates insist on. It depends on id alone, so the cache holds.
func callID(id string) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:])[:9]
}
