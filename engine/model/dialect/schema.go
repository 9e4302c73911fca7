package dialect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
)

// schema has a model act through one JSON object, which the server constrains.
type schema struct{ worded }

// finalAnswer is the action that ends the work.
const finalAnswer = "final_answer"

// action has keys that sort in the order in which the model should decide them, since some servers sort them.
type action struct {
	Action    string          `json:"action"`
	Arguments json.RawMessage `json:"arguments"`
}

type answerArgs struct {
	Text string `json:"text"`
}

func (schema) Protocol() string                    { return text("schema") }
func (schema) Demonstrations() []event.Example     { return nil }
func (schema) Describe(spec event.ToolSpec) string { return signature(spec) }

// Encode leaves a side request its own format.
func (s schema) Encode(request model.Request) model.Request {
	if request.Format == nil {
		request.Format = actionSchema(request.Tools)
	}
	return inWords(s, request)
}

// actionSchema allows one call of the tools, or an answer.
func actionSchema(tools []event.ToolSpec) json.RawMessage {
	answer := event.ToolSpec{
		Name:       finalAnswer,
		Parameters: json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]}`),
	}
	const branch = `{"type":"object","properties":{"action":{"enum":[%s]},"arguments":%s},"required":["action","arguments"]}`
	var branches []string
	for _, spec := range append(slices.Clone(tools), answer) {
		// A reference is relative to the tool's own schema, and would dangle here. The gate checks the arguments anyway.
		if bytes.Contains(spec.Parameters, []byte(`"$ref"`)) {
			spec.Parameters = json.RawMessage(`{"type":"object"}`)
		}
		branches = append(branches, fmt.Sprintf(branch, encode(spec.Name), spec.Parameters))
	}
	return json.RawMessage(`{"anyOf":[` + strings.Join(branches, ",") + `]}`)
}

// Decode takes a reply that is no action for an answer, since some servers ignore a schema.
func (schema) Decode(reply model.Reply, _ []event.ToolSpec) Decoded {
	malformed := Decoded{Reply: reply, Malformed: text("schema_malformed")}
	var calls []model.Call
	for decoder := json.NewDecoder(strings.NewReader(reply.Text)); decoder.More(); {
		var next action
		var said answerArgs
		switch err := decoder.Decode(&next); {
		case (err != nil || next.Action == "") && opensAction(reply.Text):
			return malformed
		case err != nil || next.Action == "":
			return Decoded{Reply: reply}
		case next.Action == finalAnswer && calls == nil && json.Unmarshal(next.Arguments, &said) == nil:
			reply.Text = said.Text
			return Decoded{Reply: reply}
		}
		args, ok := object(string(next.Arguments))
		if !ok || next.Action == finalAnswer {
			return malformed
		}
		calls = append(calls, model.Call{Tool: next.Action, Args: args})
	}
	if calls != nil {
		reply.Text, reply.Calls = "", calls
	}
	return Decoded{Reply: reply}
}

func opensAction(reply string) bool {
	return strings.HasPrefix(strings.Join(strings.Fields(reply), ""), `{"action":`)
}

func (schema) Write(reply model.Reply) model.Reply {
	calls := reply.Calls
	if len(calls) == 0 {
		calls = []model.Call{{Tool: finalAnswer, Args: encode(answerArgs{reply.Text})}}
	}
	var lines []string
	for _, call := range calls {
		lines = append(lines, fmt.Sprintf(`{"action": %s, "arguments": %s}`, encode(call.Tool), call.Args))
	}
	reply.Text, reply.Calls = strings.Join(lines, "\n"), nil
	return reply
}
