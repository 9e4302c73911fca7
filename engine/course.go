package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/prompt"
	"cinch/engine/tool"
	"cinch/skills"
)

// course is where a task stands whose model plans, and whose calls the harness makes.
type course struct {
	// steps holds what is left of the latest plan. The first is in hand.
	steps []event.PlanStep
	// rounds counts the plans, and asked is the hint that awaits its reply.
	rounds int
	asked  event.Cause
	// page is the text that the step in hand edits, and redrafted is set once a draft of it was turned down.
	page      *prompt.Page
	redrafted bool
	// again is a call to make once more, and retried is set once the step in hand has had that.
	again   *event.Call
	retried bool
	// replan is set when the results call for another plan. why says what went wrong, and dropped holds the steps not reached.
	replan  bool
	why     string
	dropped []string
	// taken holds each step that was finished or given up.
	taken []taken
}

type taken struct {
	event.PlanStep
	// failure is empty for a step that worked, and code is its tool's error code.
	failure, code string
	// changes counts the task's changes up to its end.
	changes int
}

func (c *course) apply(body event.Body, changes int) {
	switch e := body.(type) {
	case event.Hint:
		switch e.Cause {
		case event.PlanNext:
			c.asked, c.replan, c.why, c.dropped = e.Cause, false, "", nil
		case event.DraftNext, event.Conclude:
			c.asked, c.redrafted = e.Cause, c.redrafted || c.asked == event.DraftNext
		case event.Guidance:
			*c = course{replan: true}
		}
	case event.Reply:
		if e.Partial || e.Cut || e.Botched {
			break
		}
		if c.asked = ""; e.Purpose == event.ForPlan {
			c.steps, c.rounds = e.Steps, c.rounds+1
		}
	case event.Skip:
		c.finish(e.Why, "", changes)
	case event.Call:
		c.again = nil
	}
}

func (c *course) finish(failure, code string, changes int) {
	c.taken = append(c.taken, taken{c.steps[0], failure, code, changes})
	c.steps, c.page, c.redrafted, c.retried = c.steps[1:], nil, false, false
}

// rethink drops the rest of the plan, which was made without knowing the latest result.
func (c *course) rethink(why string) {
	for _, step := range c.steps {
		c.dropped = append(c.dropped, step.String())
	}
	c.steps, c.replan, c.why = nil, true, why
}

func (c *course) note(call *openCall, result event.Result, changes int) {
	if call.Planned == nil || len(c.steps) == 0 {
		return
	}
	step := c.steps[0]
	var command struct {
		ExitCode int `json:"exit_code"`
	}
	switch code := result.ErrorCode; {
	case code == tool.Declined, code == tool.Denied && call.reason() == "":
		c.finish("the user said no", code, changes)
		c.steps = nil
	case code == tool.Denied:
		c.finish("the user said no", code, changes)
		c.rethink("The user refused that step, and said: " + call.reason())
	case code == tool.NotFound && step.Verb == event.EditStep:
		c.finish("there is no such file", code, changes)
	case !result.Success && mayPass(call, code) && !c.retried:
		c.again, c.retried = &call.Call, true
	case !result.Success:
		c.finish(skills.Shorten(result.ErrorMessage, 200), code, changes)
		c.rethink("That step failed.")
	case json.Unmarshal(result.Data, &command) == nil && command.ExitCode != 0:
		c.finish(fmt.Sprintf("it ended with exit code %d", command.ExitCode), exited, changes)
		c.rethink("That command failed.")
	case call.Tool == "read_file" && step.Verb != event.ReadStep:
		c.page = &prompt.Page{}
		_ = json.Unmarshal(result.Data, c.page)
	case step.Verb == event.AskStep, step.Verb == event.LoadStep:
		c.finish("", "", changes)
		c.rethink("")
	default:
		c.finish("", "", changes)
		c.replan = step.Verb == event.ReadStep && len(c.steps) == 0
	}
}

// exited is the code of a command that ran and failed.
const exited = "EXITED"

// mayPass reports whether a failure may be the machine's rather than the call's, and the call had no effect that a second would repeat.
func mayPass(call *openCall, code string) bool {
	final := []string{tool.BadArgs, tool.NotFound, tool.NoMatch, tool.Ambiguous, tool.NotRead, tool.Stale, tool.NotText, tool.Forbidden, tool.Interrupted}
	return call.admitted != nil && !slices.Contains(final, code)
}

// undone lists the steps that failed, and that no later one made good.
func (c *course) undone() (left []string) {
	for i, t := range c.taken {
		mended := slices.ContainsFunc(c.taken[i+1:], func(later taken) bool {
			return later.PlanStep == t.PlanStep || later.failure == "" && t.code != tool.Denied && (t.Path == "" && later.Verb != event.ReadStep || later.Path == t.Path)
		})
		if t.failure != "" && !mended {
			subject := event.PlanStep{Verb: t.Verb, Path: t.Path}
			if t.Path == "" {
				subject.Text = skills.Shorten(t.Text, 100)
			}
			left = append(left, subject.String()+" ("+strings.TrimSuffix(t.failure, ".")+")")
		}
	}
	return left
}

// repeats reports whether a step was taken before. Only a change since then gives a command that failed a reason to run again.
func (c *course) repeats(step event.PlanStep, changes int) bool {
	return slices.ContainsFunc(c.taken, func(t taken) bool {
		return t.PlanStep == step && (t.code != exited || t.changes == changes)
	})
}
