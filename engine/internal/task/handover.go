package task

import (
	"cmp"
	"fmt"
	"strings"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/tool"
	"cinch/skills"
)

// Handover stops the task, and tells the user where it stands.
func (s *State) Handover() event.Handover {
	t := &s.Task
	done := cmp.Or(strings.Join(s.Record.toolsSince(t.firstRan), ", "), "nothing")
	lines := []string{"Goal: " + skills.Shorten(t.Request, 200), fmt.Sprintf("State: stopped at step %d. Done: %s.", t.Steps, done)}
	if len(t.Flow.Undone) > 0 {
		lines = append(lines, "Rolled back: "+strings.Join(t.Flow.Undone, ", ")+".")
	}
	var left []string
	for _, step := range t.Flow.Left() {
		left = append(left, step.ID)
	}
	if len(left) > 0 {
		lines = append(lines, "Not done: "+strings.Join(left, ", ")+".")
	}
	lines = append(lines, "Causes:")
	var last string
	for _, cause := range t.Trouble.setbacks {
		lines, last = append(lines, "- "+skills.Shorten(cause.text, 300)), cause.code
	}
	advice := suggestion(last)
	if t.Flow.Stuck {
		advice = "the rollback did not finish, so check by hand what is left of the writes above."
	}
	report := strings.Join(append(lines, "Suggested next step: "+advice), "\n")
	handover := event.Handover{Report: report, Form: form.HandOver(report)}
	handover.Form.ID = s.FormID(0)
	return handover
}

func suggestion(code string) string {
	switch code {
	case string(event.EmptyReply), string(event.BotchedCall), string(event.InventedResult), string(event.LoopingReply):
		return "rephrase the request, or try another model or --dialect."
	case string(event.CutReply):
		return "ask for less at a time, or raise --max-reply."
	case string(event.RepeatedCall):
		return "guide the agent with the exact call or command to use."
	case checkFailed:
		return "read the check's output, and guide the agent to its cause."
	case tool.RuleDenied, tool.NotAllowed, tool.Forbidden:
		return "this is forbidden, and a retry will not change that. Guide the agent to something that is allowed, or change the rule."
	case tool.NeedsUnmet, string(event.Unfinished):
		return "give the agent what the missing step needs, or stop."
	case tool.Denied:
		return "say what you want instead, or stop."
	case sandboxRefused:
		return "grant what the sandbox refused with an --allow flag, and retry."
	case tool.BadArgs, tool.UnknownTool, tool.NotLoaded, tool.NotFound, tool.NoMatch, tool.Ambiguous, tool.NotRead, tool.Stale:
		return "guide the agent with the exact name or value to use."
	}
	return "mend what the last error names, or wait for it to pass, and retry."
}
