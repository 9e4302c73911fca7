package acp

import (
	"context"
	"path/filepath"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"cinch/engine/event"
	"cinch/ui/internal/view"
)

// updates is the event.Observer of a session.
type updates struct {
	ctx       context.Context
	client    *sdk.AgentSideConnection
	session   sdk.SessionId
	workspace string

	calls map[string]event.Call
	// asking is the call that the waiting form is about.
	asking string
	// written is the present reply so far, and streamed the part of it that was sent. said is the last reply.
	written, streamed, said string
	// spoke is set once the turn has text, from which the next must stand apart. thought is set once the reply's reasoning was streamed.
	spoke, thought bool
}

// send drops an error: a client that has gone away ends the connection.
func (u *updates) send(update sdk.SessionUpdate) {
	_ = u.client.SessionUpdate(u.ctx, sdk.SessionNotification{SessionId: u.session, Update: update})
}

// say starts a paragraph.
func (u *updates) say(text string) {
	if text == "" {
		return
	}
	if u.spoke {
		text = "\n\n" + text
	}
	u.spoke = true
	u.send(sdk.UpdateAgentMessageText(text))
}

func (u *updates) Live(live event.Live) {
	switch {
	case live.Phase == event.Thinking && live.Text != "":
		u.thought = true
		u.send(sdk.UpdateAgentThoughtText(live.Text))
	case live.Phase == event.Writing:
		// What is sent cannot be taken back, so a block or JSON, which may be a call, waits for the whole reply.
		u.written += live.Text
		if prose, _, _ := strings.Cut(strings.TrimSpace(u.written), "```"); !strings.HasPrefix(prose, "{") {
			u.extend(strings.TrimRight(prose, "` \n"))
		}
	}
}

// extend sends what a text has beyond that which was streamed.
func (u *updates) extend(text string) {
	rest, goesOn := strings.CutPrefix(text, u.streamed)
	switch {
	case rest == "" || strings.HasPrefix(u.streamed, text):
		return
	case goesOn && u.streamed != "":
		u.send(sdk.UpdateAgentMessageText(rest))
	default:
		u.say(text)
	}
	u.streamed = text
}

func (u *updates) Event(e event.Event) {
	switch body := e.Body.(type) {
	case event.Reply:
		// Another try goes on from what was streamed, if it starts alike.
		if u.written = ""; body.Partial {
			return
		}
		if body.Thinking != "" && !u.thought {
			u.send(sdk.UpdateAgentThoughtText(body.Thinking))
		}
		if u.said = strings.TrimSpace(body.Text); !body.Botched && body.Purpose == "" {
			u.extend(u.said)
		}
		u.streamed, u.thought = "", false
	case event.Call:
		u.calls[body.ID] = body
		u.send(sdk.StartToolCall(sdk.ToolCallId(body.ID), view.Call(body, 100), sdk.WithStartKind(kindOf(body.Tool)),
			sdk.WithStartStatus(sdk.ToolCallStatusPending), sdk.WithStartRawInput(body.Args), sdk.WithStartLocations(u.locations(body))))
	case event.Ask:
		u.asking = body.Call
	case event.Start:
		u.send(sdk.UpdateToolCall(sdk.ToolCallId(body.Call), sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress)))
	case event.Result:
		u.result(body)
	case event.Flow:
		u.send(flowPlan(body))
	case event.Notice:
		u.say(body.Text)
	case event.Rollback:
		u.say(view.Rollback(body, func(id string) string { return u.calls[id].Tool }))
	case event.End:
		u.end(body)
	default:
		if aside := view.Aside(body); aside != "" {
			u.send(sdk.UpdateAgentThoughtText(aside + "\n"))
		}
	}
}

func (u *updates) result(result event.Result) {
	status, content := sdk.ToolCallStatusCompleted, diffsOf(u.workspace, result.Diff)
	if !result.Worked() {
		status = sdk.ToolCallStatusFailed
	}
	if len(content) == 0 || kindOf(result.Tool) != sdk.ToolKindEdit {
		content = append(content, fenced("", result.View))
	}
	u.send(sdk.UpdateToolCall(sdk.ToolCallId(result.Call), sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content)))
}

func (u *updates) end(end event.End) {
	if text := strings.TrimSpace(end.Text); end.Form == nil && end.Reason != event.Failed && text != u.said {
		u.say(text)
	}
	u.said, u.written, u.streamed = "", "", ""
	if facts := view.Facts(end); len(facts) > 0 {
		u.say(fence("", "facts: "+strings.Join(facts, "\nfacts: ")))
	}
}

func kindOf(tool string) sdk.ToolKind {
	switch tool {
	case "read_file":
		return sdk.ToolKindRead
	case "write_file", "edit_file":
		return sdk.ToolKindEdit
	case "search_files", "skill_search", "tool_search":
		return sdk.ToolKindSearch
	case "shell":
		return sdk.ToolKindExecute
	}
	return sdk.ToolKindOther
}

func (u *updates) locations(call event.Call) []sdk.ToolCallLocation {
	if kind, file := kindOf(call.Tool), call.Subject(); (kind == sdk.ToolKindRead || kind == sdk.ToolKindEdit) && filepath.IsLocal(file) {
		return []sdk.ToolCallLocation{{Path: filepath.Join(u.workspace, file)}}
	}
	return nil
}
