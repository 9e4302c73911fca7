package prompt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
)

// retryTemperature makes another try differ from the one that led nowhere.
const retryTemperature = 0.7

// Conversation folds events into messages. What may have been sent
// is only ever appended to, so that each request extends the last one.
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
	// ending is the request that the open message ends with, in a dialect that has it follow its context.
	ending string
	// retries is set while the next reply is another try, and retried if the latest was one.
	retries, retried bool
	course           course
	lessons          []lesson
	flow             []event.FlowStep
	// listing is the last workspace listing shown; an unchanged one is not repeated.
	listing string
	// dropped counts the messages that compactions took away.
	dropped int
	counted measure
}

// IsNative reports whether the model makes the server's own tool calls.
func (c *Conversation) IsNative() bool { return c.dialect() == dialect.Named(dialect.Native) }

func (c *Conversation) dialect() dialect.Dialect { return dialect.Of(c.frame) }

// Apply adds one event.
func (c *Conversation) Apply(body event.Body) {
	switch e := body.(type) {
	case event.Frame:
		becomesHeld := dialect.IsHeld(e) && !dialect.IsHeld(c.frame)
		c.frame = e
		c.describeTools()
		// With a flow, its note says how to reply.
		if becomesHeld && c.open && len(c.flow) == 0 {
			c.add(c.dialect().Cue(dialect.Guided))
		}
	case event.User:
		c.course, c.flow = course{request: repeatable(e.Text)}, nil
		c.addRequest(strings.TrimSpace(e.Text + "\n\n" + e.Attachment))
	case event.Hint:
		c.retries = c.retries || e.Cause.Discards() != "" && e.Cause != event.QuotedCall && e.Cause != event.NoSuchFile || e.Cause == event.SameResult
		c.open = c.open || e.Cause.Discards() != "" && len(c.messages) > 0 && c.newest().Role == model.Tool
		c.add(e.Text)
		if e.Cause == event.Steering {
			// Said again, the request would overrule what the user has just said.
			c.course.request = ""
		}
	case event.Choice:
		if e.Offered > 0 {
			c.addContext(render("offered", e.Candidates[:min(e.Offered, len(e.Candidates))]))
		}
	case event.Compaction:
		c.compact(e.Text, e.Keep)
		c.describeTools()
	case event.Flow:
		c.flow = e.Steps
	case event.Unload:
		c.add(e.Text)
	case event.Undo:
		c.add(e.Text)
	case event.Reply:
		c.calibrate(e.Usage.PromptTokens)
		c.course.startStep()
		c.open, c.retried, c.retries = false, c.retries, false
		if e.Kept != "" || !e.Partial && !e.Botched && strings.TrimSpace(e.Text) != "" {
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

func (c *Conversation) addRequest(request string) {
	c.open, c.fresh, c.retries, c.ending = false, c.owed > 0, false, ""
	c.course.joined = len(c.messages) > 0 && c.newest().Role == model.User
	if lead := c.dialect().Lead(); lead != "" {
		request = lead + request
		c.ending = request
	}
	c.add(request)
}

// describeTools tells of the tools that came after the system message was fixed. Appending keeps the server's cache.
func (c *Conversation) describeTools() {
	var lines []string
	for _, spec := range c.frame.Tools {
		line := c.dialect().Describe(spec)
		if !strings.Contains(c.frame.System, line) && !c.Holds(line) && !strings.Contains(strings.Join(c.held, ""), line) {
			lines = append(lines, line)
		}
	}
	if len(lines) > 0 {
		c.addContext(render("more_tools", lines))
	}
}

func (c *Conversation) applyCall(call event.Call) {
	if c.calls == nil {
		c.calls = map[string]event.Call{}
	}
	c.calls[call.ID] = call
	if call.Origin != event.ByModel {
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
	isFirstSkill := !c.course.guided && len(result.Loaded) > 0 && !call.Reloads
	if isFirstSkill {
		c.course.guided, c.course.shortSkill = true, shortSkillIn(result)
	}
	if call.Origin != event.ByModel {
		defer c.attach(result.Image)
		if c.addUnasked(call, result); isFirstSkill {
			c.introduce(result.Loaded[0])
		}
		return
	}
	c.messages = append(c.messages, model.Message{Role: model.Tool, Content: result.View, CallID: call.ID, Tool: call.Tool})
	c.attach(result.Image)
	c.open = true
	c.retries = c.retries || result.ErrorCode != "" && result.ErrorMessage == SameCode()
	c.course.note(call, result)
	if c.owed--; c.owed > 0 {
		return
	}
	// After the user's no, there is no cause to find.
	if !c.fresh && !userSaidNo(result) {
		c.ending = c.cue(result)
		c.add(c.ending)
	}
	c.open = !c.fresh
	c.add(strings.Join(c.held, "\n\n"))
	c.held, c.fresh = nil, false
}

func (c *Conversation) attach(image *event.Image) {
	if image != nil && len(c.messages) > 0 {
		c.newest().Images = append(slices.Clip(c.newest().Images), *image)
	}
}

// addUnasked shows the result of a call that the model did not make.
func (c *Conversation) addUnasked(call event.Call, result event.Result) {
	switch {
	case call.ForDraft():
	case call.TypedByUser():
		c.add("[The user ran a command:]\n$ " + call.Subject() + "\n" + result.View)
	case call.Origin == event.ByCheck:
		if !result.Worked() {
			c.add(render("check_failed", struct{ Command, Output string }{call.Subject(), result.View}))
		}
	case call.Origin == event.ByFlow && call.Tool == "ask_user":
		c.add(result.View)
	case call.Origin == event.ByFlow:
		c.add(fmt.Sprintf("[The harness called %s %s:]\n%s", call.Tool, call.Args, result.View))
	case result.ErrorCode != "" && call.Origin == event.ByUser && call.Tool != "skill_search":
		c.addContext(fmt.Sprintf("[%s is not attached: %s]", call.Subject(), result.ErrorMessage))
	case result.ErrorCode != "" && call.Tool != "skill_search":
	case call.Tool == "search_files" && call.Origin == event.ByUser:
		c.addContext(fmt.Sprintf("<folder path=%q>\n%s\n</folder>", call.Subject(), result.View))
	case call.Tool == "search_files" && string(call.Args) != "{}":
		c.addFindings(result)
	case call.Tool == "search_files":
		if result.View != c.listing {
			c.listing = result.View
			c.addContext("<workspace_files>\n" + result.View + "\n</workspace_files>")
		}
	case call.Tool == "read_file":
		c.addContext(fmt.Sprintf("<file path=%q>\n%s\n</file>", call.Subject(), strings.TrimSuffix(result.View, "\n")))
	default:
		c.addContext(result.View)
	}
}

// addFindings shows what a search of the harness found, which after a step is what that left behind.
func (c *Conversation) addFindings(result event.Result) {
	var found struct{ Count int }
	switch lines := strings.TrimSpace(result.View); {
	case json.Unmarshal(result.Data, &found) != nil || found.Count == 0:
	case len(c.messages) > 0 && c.newest().Role == model.Tool:
		c.addContext(render("still_used", lines))
	default:
		c.addContext("Found by a search:\n" + lines)
	}
}

func (c *Conversation) add(text string) {
	switch {
	case text == "":
	case c.owed > 0:
		c.held = append(c.held, text)
	// Where a reply was lost or dropped, a second user message would break the templates that insist on taking turns.
	case c.open || len(c.messages) > 0 && c.newest().Role == model.User:
		c.newest().Content, c.open = c.newest().Content+"\n\n"+text, true
	default:
		c.messages, c.open = append(c.messages, model.Message{Role: model.User, Content: text}), true
	}
}

// addContext goes ahead of an unsent request that is to stay last, where a small model looks.
func (c *Conversation) addContext(text string) {
	if c.open && c.owed == 0 && c.ending != "" {
		if at := strings.LastIndex(c.newest().Content, c.ending); at >= 0 {
			c.newest().Content = c.newest().Content[:at] + text + "\n\n" + c.newest().Content[at:]
			return
		}
	}
	c.add(text)
}

func (c *Conversation) newest() *model.Message { return &c.messages[len(c.messages)-1] }

// Branch is a copy to try things on.
func (c *Conversation) Branch() Conversation {
	branch := *c
	branch.messages, branch.held = slices.Clone(c.messages), slices.Clone(c.held)
	return branch
}

// Request is the next request of the conversation, as the server is sent it.
func (c *Conversation) Request() model.Request { return c.request(nil) }

func (c *Conversation) request(format json.RawMessage) model.Request {
	request := model.Request{
		Messages: append([]model.Message{{Role: model.System, Content: c.frame.System}}, c.taught()...),
		Tools:    c.frame.Tools, MaxTokens: OutputCap(c.frame), Format: format,
	}
	for i := range request.Messages {
		// The session may have moved to a model that would refuse them.
		if !c.frame.Vision {
			request.Messages[i].Images = nil
		}
	}
	if c.retries {
		request.Temperature = retryTemperature
	}
	if dialect.IsHeld(c.frame) {
		request.Tools = legalNow(request.Tools, c.flow)
	}
	request = c.dialect().Encode(request)
	request.Messages = slices.Insert(request.Messages, 1, c.demonstrations()...)
	return request
}

// Aside is Request with a question added, whose reply has a format. It shares all of the
// conversation's prefix, so the server keeps its cache, and it leaves no trace in later requests.
func (c *Conversation) Aside(question string, format json.RawMessage) model.Request {
	branch := c.Branch()
	branch.add(question)
	return branch.request(format)
}
