// Package dialect is how a model writes its calls: a codec between the engine's one form of a conversation and a
// model's. Nothing past it knows which is in use.
package dialect

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
)

// The names that --dialect takes.
const (
	Auto   = "auto"
	Native = "native"
	Blocks = "blocks"
	Schema = "schema"
)

// Dialect is one way of writing calls. Each method gives the same for the same input, so that the server's cache holds.
type Dialect interface {
	// Protocol tells the model how to act. It is part of the system message.
	Protocol() string
	// Demonstrations are fixed turns that show it.
	Demonstrations() []event.Example
	// Describe words a tool for the model. It is empty where the protocol or the server does that.
	Describe(event.ToolSpec) string
	// Lead comes before a request that is to follow its context. If it is empty, the request comes first.
	Lead() string
	// Cue follows the last result of a step.
	Cue(Outcome) string
	// Encode turns a request with tools, calls and results into what the server is sent.
	Encode(model.Request) model.Request
	// Decode finds the calls in a reply. It changes the meaning of none.
	Decode(reply model.Reply, tools []event.ToolSpec) Decoded
	// Write is the inverse of Decode: the reply as a model would write it in this dialect.
	Write(model.Reply) model.Reply
}

// Outcome is how a step went.
type Outcome string

const (
	Printed Outcome = "printed"
	Changed Outcome = "changed"
	// Idle is a command that printed nothing and changed nothing.
	Idle Outcome = "idle"
	// Loaded is the loading of a skill for a request.
	Loaded Outcome = "loaded"
	// Scripted is the loading of one that has scripts.
	Scripted Outcome = "scripted"
	// Stepwise is the loading of one that is short enough to follow line by line, or that has a manifest.
	Stepwise Outcome = "stepwise"
	// Guided is a step that worked, in a task that has a skill.
	Guided Outcome = "guided"
	// Mended is a change to a file, after a command that failed.
	Mended Outcome = "mended"
	Shrunk Outcome = "shrunk"
	Failed Outcome = "failed"
	// Misused is the failure of a skill's script.
	Misused Outcome = "misused"
	// Stuck is the third failure in a row, or a later one.
	Stuck Outcome = "stuck"
	// Faulty is a failure that points at a line of source.
	Faulty Outcome = "faulty"
)

// Decoded is a reply whose Text is only its prose.
type Decoded struct {
	model.Reply
	// Malformed says what is wrong with a call that cannot be decoded, and how to correct it.
	Malformed string
	// Imitation is advice for a reply that looks like a call and is none. It may be an answer all the same.
	Imitation string
	// Quoted is set when prose follows a call, which may then be a mere example. It is the reply up to
	// that prose. Text is left whole, and there are no Calls.
	Quoted string
}

// Check fails for a name that --dialect does not take.
func Check(name string) error {
	if !slices.Contains([]string{Auto, Native, Blocks, Schema}, strings.ToLower(name)) {
		return fmt.Errorf("dialect is %q, and must be auto, native, blocks or schema", name)
	}
	return nil
}

// Named is native for any other name, as for a frame that has none.
func Named(name string) Dialect {
	switch name {
	case Blocks:
		return blocks{}
	case Schema:
		return schema{}
	}
	return native{}
}

//go:embed text
var texts embed.FS

// text panics because its files are fixed at build time.
func text(name string) string {
	content, err := texts.ReadFile("text/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(string(content))
}

// SkillAgain repeats a short skill, since a small model does its first line and then claims the rest.
func SkillAgain(instructions string) string {
	return fmt.Sprintf(text("skill_again"), instructions) + "\n\n" + worded{}.Cue(Guided)
}

// RequestWas repeats the request after a step, since a small model forgets its later parts.
func RequestWas(request string) string { return fmt.Sprintf(text("request_was"), request) }

// RequestAgain also asks for those parts.
func RequestAgain(request string) string { return RequestWas(request) + "\n" + text("request_again") }

// FailureAgain repeats the error of a call that others followed, since a small model heeds only the last result.
func FailureAgain(message string) string { return fmt.Sprintf(text("failure_again"), message) }

// worded is what the dialects share in which calls are the model's text.
type worded struct{}

func (worded) Lead() string { return "Request: " }

func (worded) Cue(outcome Outcome) string { return text("cue_" + string(outcome)) }

// inWords is a request for a server that is told of no tools: calls are the model's text, and results the user's.
func inWords(d Dialect, request model.Request) model.Request {
	var messages []model.Message
	for _, message := range request.Messages {
		switch message.Role {
		case model.Tool:
			message.Role = model.User
		case model.Assistant:
			message.Content = d.Write(model.Reply{Text: message.Content, Calls: message.Calls}).Text
		}
		// Many templates insist that the two sides take turns.
		if last := len(messages) - 1; last >= 0 && messages[last].Role == message.Role {
			messages[last].Content += "\n\n" + message.Content
			messages[last].Images = slices.Concat(messages[last].Images, message.Images)
		} else {
			messages = append(messages, model.Message{Role: message.Role, Content: message.Content, Images: message.Images})
		}
	}
	request.Messages, request.Tools = messages, nil
	return request
}
