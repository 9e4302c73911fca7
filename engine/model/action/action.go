// Package action has a model act through one JSON object that a schema constrains. That is the
// last resort with a model that will not make a proper call, and the only way with one that has no tools.
package action

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
)

// answer is the action that ends the work.
const answer = "final_answer"

// written has keys that sort in the order in which the model should decide them, since some servers sort them.
type written struct {
	Action    string          `json:"action"`
	Arguments json.RawMessage `json:"arguments"`
}

type answerArgs struct {
	Text string `json:"text"`
}

// Schema allows one call of the tools, and with mayAnswer also an answer in words.
func Schema(tools []event.ToolSpec, mayAnswer bool) json.RawMessage {
	if mayAnswer {
		tools = append(slices.Clone(tools), event.ToolSpec{
			Name: answer, Parameters: json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]}`),
		})
	}
	branches := make([]string, len(tools))
	for i, spec := range tools {
		name, _ := json.Marshal(spec.Name)
		parameters := spec.Parameters
		// A reference is relative to the tool's own schema, and would dangle here. The gate checks the arguments anyway.
		if bytes.Contains(parameters, []byte(`"$ref"`)) {
			parameters = json.RawMessage(`{"type":"object"}`)
		}
		branches[i] = fmt.Sprintf(`{"type":"object","properties":{"action":{"enum":[%s]},"arguments":%s},"required":["action","arguments"]}`, name, parameters)
	}
	return json.RawMessage(`{"anyOf":[` + strings.Join(branches, ",") + `]}`)
}

// Decode turns a reply that is an action into its call or its answer. Any other is left as it is, since some servers ignore a schema.
func Decode(reply model.Reply) model.Reply {
	var action written
	if reply.Cut || json.Unmarshal([]byte(reply.Text), &action) != nil || action.Action == "" {
		return reply
	}
	var said answerArgs
	var args bytes.Buffer
	switch {
	case action.Action == answer && json.Unmarshal(action.Arguments, &said) == nil:
		reply.Text = said.Text
	case bytes.HasPrefix(action.Arguments, []byte("{")) && json.Compact(&args, action.Arguments) == nil:
		reply.Text, reply.Calls = "", []model.Call{{Tool: action.Action, Args: args.Bytes()}}
	}
	return reply
}

func encode(name string, arguments json.RawMessage) string {
	return fmt.Sprintf(`{"action": %q, "arguments": %s}`, name, arguments)
}
