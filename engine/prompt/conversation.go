package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/action"
)

// Conversation folds events into messages. A message that may have been sent
// is never changed again, so that each request extends the last one.
type Conversation struct {
	frame    event.Frame
	messages []model.Message
	// open is set while the newest message is unsent, and so can take more text.
	open  bool
	calls map[string]event.Call
	// owed counts the model's calls that lack a result. Nothing may come between
	// a call and its result, so other text is held until then.
	owed int
	held []string
	// fresh is set when what is held starts with a request, which gets a message of its own.
	fresh bool
	// listing is the last workspace listing shown; an unchanged one is not repeated.
	listing string
	// dropped counts the messages that compactions took away.
	dropped int
	counted measure
	// constraint holds the next reply.
	constraint *event.Constraint
	// precedents holds the requests of the worked examples, which are not the user's.
	precedents []string
}

// Apply adds one event.
func (c *Conversation) Apply(body event.Body) {
	switch e := body.(type) {
	case event.Frame:
		c.frame = e
	case event.User:
		c.open, c.fresh, c.constraint = false, c.owed > 0, nil
		c.add(strings.TrimSpace(e.Text + "\n\n" + e.Attachment))
	case event.Hint:
		c.add(e.Text)
		c.precede(e.Examples)
		c.constraint = cmp.Or(e.Constraint, c.constraint)
	case event.Compaction:
		c.compact(e.Text, e.Keep)
	case event.Unload:
		c.add(e.Text)
	case event.Undo:
		c.add(e.Text)
	case event.Reply:
		c.calibrate(e.Usage.PromptTokens)
		if c.open = false; !e.Partial {
			c.constraint = nil
		}
		if !e.Partial && !e.Botched && strings.TrimSpace(e.Text) != "" {
			c.messages = append(c.messages, model.Message{Role: model.Assistant, Content: cmp.Or(e.Kept, e.Text)})
		}
	case event.Call:
		c.applyCall(e)
	case event.Result:
		c.applyResult(e)
	case event.End:
		c.open = c.open && e.Reason == event.Waiting
	}
}

func (c *Conversation) applyCall(call event.Call) {
	if c.calls == nil {
		c.calls = map[string]event.Call{}
	}
	c.calls[call.ID] = call
	if call.Origin != event.ByModel || call.Planned != nil {
		return
	}
	if len(c.messages) == 0 || c.newest().Role != model.Assistant {
		c.messages = append(c.messages, model.Message{Role: model.Assistant})
	}
	c.newest().Calls = append(c.newest().Calls, model.Call{ID: call.ID, Tool: call.Tool, Args: call.Args})
	c.owed++
}

func (c *Conversation) applyResult(result event.Result) {
	call := c.calls[result.Call]
	delete(c.calls, result.Call)
	if call.Origin != event.ByModel || call.Planned != nil {
		c.addUnasked(call, result)
		return
	}
	c.messages = append(c.messages, model.Message{Role: model.Tool, Content: result.View, CallID: call.ID, Tool: call.Tool})
	c.open = true
	if c.owed--; c.owed == 0 && len(c.held) > 0 {
		c.open = !c.fresh
		c.add(strings.Join(c.held, "\n\n"))
		c.held, c.fresh = nil, false
	}
}

// addUnasked shows the result of a call that the model did not make as context for the request.
func (c *Conversation) addUnasked(call event.Call, result event.Result) {
	switch {
	case call.Planned != nil:
		if text := stepResult(call, result); text != "" {
			c.add(text)
		}
	case call.TypedByUser():
		c.add("[The user ran a command:]\n$ " + call.Subject() + "\n" + result.View)
	case call.Origin == event.ByFlow && call.Tool == "ask_user":
		c.add(result.View)
	case call.Origin == event.ByFlow:
		c.add(fmt.Sprintf("[The harness called %s %s:]\n%s", call.Tool, call.Args, result.View))
	case result.ErrorCode != "" && call.Tool != "skill_search":
	case call.Tool == "search_files" && string(call.Args) != "{}" && c.frame.Plans():
		c.add("Found by a search:\n" + strings.TrimSpace(result.View))
	case call.Tool == "search_files" && string(call.Args) != "{}":
		c.add("Further down:\n" + strings.TrimSpace(result.View))
	case call.Tool == "search_files":
		if result.View != c.listing {
			c.listing = result.View
			c.add("<workspace_files>\n" + result.View + "\n</workspace_files>")
		}
	case call.Tool == "read_file" && c.frame.Plans():
		c.add(fileBlock(result))
	case call.Tool == "read_file":
		c.add(fmt.Sprintf("<file path=%q>\n%s\n</file>", call.Subject(), strings.TrimSuffix(result.View, "\n")))
	default:
		c.add(result.View)
	}
}

func (c *Conversation) add(text string) {
	switch {
	case c.owed > 0:
		c.held = append(c.held, text)
	case c.open:
		c.newest().Content += "\n\n" + text
	default:
		c.messages, c.open = append(c.messages, model.Message{Role: model.User, Content: text}), true
	}
}

// precede puts worked examples ahead of the unsent message.
func (c *Conversation) precede(examples []event.Example) {
	if c.owed > 0 || c.newest().Role != model.User {
		return
	}
	for _, example := range examples {
		c.messages = slices.Insert(c.messages, len(c.messages)-1, model.Message{Role: model.User, Content: example.User}, model.Message{Role: model.Assistant, Content: example.Assistant})
		c.precedents = append(c.precedents, example.User)
	}
}

// wasTold reports whether a word came from the user or the workspace.
func (c *Conversation) wasTold(word string) bool {
	return slices.ContainsFunc(c.messages, func(m model.Message) bool {
		return m.Role == model.User && !slices.Contains(c.precedents, m.Content) && strings.Contains(strings.ToLower(m.Content), strings.ToLower(word))
	})
}

func (c *Conversation) newest() *model.Message { return &c.messages[len(c.messages)-1] }

func (c *Conversation) prefix() ([]model.Message, []event.ToolSpec) {
	messages := []model.Message{{Role: model.System, Content: c.frame.System}}
	if !c.frame.Plans() {
		return messages, c.frame.Tools
	}
	for _, example := range c.frame.Examples {
		messages = append(messages, model.Message{Role: model.User, Content: example.User}, model.Message{Role: model.Assistant, Content: example.Assistant})
	}
	return messages, nil
}

// Request is the next request of the conversation.
func (c *Conversation) Request() model.Request {
	prefix, tools := c.prefix()
	request := model.Request{Messages: slices.Concat(prefix, c.messages), Tools: tools, MaxTokens: OutputCap(c.frame.Window), Greedy: c.frame.Plans()}
	if c.constraint != nil {
		allowed := slices.DeleteFunc(slices.Clone(c.frame.Tools), func(spec event.ToolSpec) bool { return !slices.Contains(c.constraint.Tools, spec.Name) })
		request.Format = action.Schema(allowed, c.constraint.MayAnswer)
	}
	return request
}

// Aside is Request with a question added. It shares all of the conversation's
// prefix, so the server keeps its cache, and it leaves no trace in later requests.
func (c *Conversation) Aside(question string) model.Request {
	branch := Conversation{frame: c.frame, messages: slices.Clone(c.messages), open: c.open}
	branch.add(question)
	return branch.Request()
}
