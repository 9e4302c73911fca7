// Package rescue recovers tool calls that a model wrote as JSON text instead of making them.
package rescue

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
)

// Written is a reply taken apart.
type Written struct {
	// Text is what came before the calls.
	Text  string
	Calls []model.Call
	// Repeats is set when a call comes a second time: the model is going round in circles.
	Repeats bool
	// Botched is set when a call tag opens something that is not a call.
	Botched bool
}

var (
	tagLine    = regexp.MustCompile(`(?m)^<(?:tool_call|tools)>`)
	contextTag = regexp.MustCompile(`(?m)^(?:<(?:file path="[^"]*"|tool_response|workspace_files)>|\[(?:Step \d+ of \d+\. |The (?:harness|tool \w+) called ))`)
	// wrapping is what models put around and between calls.
	wrapping = regexp.MustCompile("^(?:\\s|;|</?(?:tool_call|tools)>|</think>|```(?:json)?)*")
)

// Calls finds calls to offered tools that make up the whole of a reply, or all of it from
// a call tag on. A call among prose or in a quoted block is an example, and is left alone.
func Calls(reply string, offered []event.ToolSpec) Written {
	start, tagged := 0, false
	if tag := tagLine.FindStringIndex(reply); tag != nil && strings.Count(reply[:tag[0]], "```")%2 == 0 {
		start, tagged = tag[0], true
	}
	written := Written{Text: strings.TrimSpace(reply[:start])}
	for rest := reply[start:]; ; {
		if rest = rest[len(wrapping.FindString(rest)):]; rest == "" {
			return written
		}
		// What follows real calls is often their result, made up.
		if invented := contextTag.FindStringIndex(rest); len(written.Calls) > 0 && invented != nil && invented[0] == 0 {
			return written
		}
		call, length := decode(rest)
		if !slices.ContainsFunc(offered, func(spec event.ToolSpec) bool { return spec.Name == call.Tool }) {
			return Written{Botched: tagged}
		}
		if written.Repeats = slices.ContainsFunc(written.Calls, func(c model.Call) bool { return c.Tool == call.Tool && bytes.Equal(c.Args, call.Args) }); written.Repeats {
			return written
		}
		written.Calls, rest = append(written.Calls, call), rest[length:]
	}
}

// Invents reports whether a reply opens one of the tags in which the model is shown files, notes and
// results. What follows would be made up, and a small model goes on with it up to the output cap.
func Invents(reply string) bool {
	tag := contextTag.FindStringIndex(reply)
	return tag != nil && strings.Count(reply[:tag[0]], "```")%2 == 0
}

// Loops reports whether a reply's latest words have come several times before. A small model does not find its way out of that.
func Loops(reply string) bool {
	const passage, times = 120, 4
	return len(reply) >= passage*times && strings.Count(reply, reply[len(reply)-passage:]) >= times
}

// decode returns no call unless text starts with a whole one.
func decode(text string) (call model.Call, length int) {
	var object struct {
		Name      string
		Arguments json.RawMessage
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	var args bytes.Buffer
	if decoder.Decode(&object) != nil || !bytes.HasPrefix(object.Arguments, []byte("{")) || json.Compact(&args, object.Arguments) != nil {
		return model.Call{}, 0
	}
	return model.Call{Tool: object.Name, Args: args.Bytes()}, int(decoder.InputOffset())
}
