package engine

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/plan"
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
	// own counts the plans that the harness made, and debugs those that came from corrected code.
	own, debugs int
	// shown holds the files that the survey showed some of, and glanced is set once it has looked at what commands wrote.
	shown   []string
	glanced bool
	// page is the text that the step in hand edits, and redrafted is set once a draft of it was turned down.
	page      *prompt.Page
	redrafted bool
	// again is a call to make once more, and retried is set once the step in hand has had that.
	again   *event.Call
	retried bool
	// replan is set when the results call for another plan. why says what went wrong, and dropped holds the steps not reached.
	replan  bool
	why     string
	dropped []event.PlanStep
	// carried holds all steps that were ever dropped. One of them is no remedy for the failure that came before it.
	carried []event.PlanStep
	// learned is set once a step has brought something to tell the user, and reasked once a reply that was no plan has been turned down.
	learned, reasked bool
	// vetoed is set once all steps of a plan were dropped. The model takes them for done.
	vetoed bool
	// asks is what the user has said since the request, and answer their latest to a question.
	asks, answer string
	// complaint is what the latest command that failed printed.
	complaint string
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
			c.asked, c.replan, c.reasked = e.Cause, false, c.reasked || c.asked == event.PlanNext
		case event.DebugNext:
			c.asked = e.Cause
		case event.DraftNext, event.Conclude:
			c.asked, c.redrafted = e.Cause, c.redrafted || c.asked == event.DraftNext
		case event.Steering:
			c.asked, c.rounds, c.page, c.again, c.asks = "", min(c.rounds, 1), nil, nil, c.asks+"\n"+e.Text
			c.steps, c.dropped, c.replan, c.why, c.own, c.debugs = nil, nil, true, "", 0, 0
		case event.Guidance:
			*c = course{replan: true, asks: c.asks + "\n" + e.Text}
		}
	case event.Result:
		if e.Tool == "ask_user" || e.ErrorCode == tool.Denied {
			c.asks += "\n" + e.View
		}
		if e.Tool == "ask_user" && e.Success {
			c.answer = e.Summary
		}
	case event.Reply:
		if e.Partial || e.Cut || e.Botched {
			break
		}
		if e.Purpose == event.ForPlan {
			listed, _ := plan.Parse(e.Text)
			c.vetoed = c.vetoed || len(listed.Steps) > 0 && len(e.Steps) == 0
			c.adopt(e.Steps)
		}
		c.asked = ""
	case event.Skip:
		c.finish(strings.TrimPrefix(e.Why, alreadySo), "", changes)
	case event.Call:
		if c.again = nil; e.Origin == event.ByHarness && e.Tool == "read_file" {
			c.shown, c.glanced = append(c.shown, e.Subject()), c.rounds > 0
		}
	}
}

func (c *course) adopt(steps []event.PlanStep) {
	switch c.asked {
	case "":
		c.own++
	case event.DebugNext:
		c.debugs++
	}
	c.steps, c.rounds, c.replan = steps, c.rounds+1, c.replan && len(steps) == 0
}

// planned counts the plans that the model listed.
func (c *course) planned() int { return c.rounds - c.own - c.debugs }

// triedInVain reports whether the command that was said to fail has worked at once, which leaves all of the request to plan.
func (c *course) triedInVain() bool {
	return c.rounds == 1 && c.own == 1 && len(c.taken) == 1 && c.taken[0].Verb == event.RunStep && c.taken[0].failure == ""
}

// lastFailed is the latest step, if that was a command which failed or found nothing.
func (c *course) lastFailed() (event.PlanStep, bool) {
	if len(c.taken) == 0 {
		return event.PlanStep{}, false
	}
	last := c.taken[len(c.taken)-1]
	return last.PlanStep, last.Verb == event.RunStep && last.code == exited
}

func (c *course) took(fits func(event.PlanStep) bool) bool {
	return slices.ContainsFunc(c.taken, func(t taken) bool { return fits(t.PlanStep) })
}

func (c *course) finish(failure, code string, changes int) {
	c.taken = append(c.taken, taken{c.steps[0], failure, code, changes})
	c.steps, c.page, c.redrafted, c.retried = c.steps[1:], nil, false, false
}

// rethink drops the rest of the plan, which was made without knowing the latest result.
func (c *course) rethink(why string) {
	c.dropped, c.carried = c.steps, append(c.carried, c.steps...)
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
	// Only a command's result has one.
	if _ = json.Unmarshal(result.Data, &command); plan.Answers(step.Text, command.ExitCode) {
		command.ExitCode = 0
	}
	if call.Tool == "shell" && !strings.HasPrefix(result.View, "[No output.]") && result.Success && command.ExitCode == 0 || step.Verb == event.ReadStep {
		c.learned = true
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
	case step.Verb == event.ComputeStep && !c.retried && (command.ExitCode != 0 || plan.Idle(result.View)):
		c.retried, c.redrafted = true, false
	case step.Verb == event.ComputeStep && plan.Idle(result.View):
		c.finish(fruitless, exited, changes)
		c.rethink(prompt.Fruitless())
	case command.ExitCode != 0:
		c.finish(fmt.Sprintf("it ended with exit code %d", command.ExitCode), exited, changes)
		c.rethink("That command failed. Do it another way.")
		c.complaint = result.View
	case call.Tool == "shell" && plan.Fruitless(step.Text, result.View):
		c.finish(fruitless, exited, changes)
		c.rethink(prompt.Fruitless())
		c.complaint = ""
	case call.Prepares():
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

// alreadySo is why a step is skipped that needs no doing.
const alreadySo = "the file is already so"

const fruitless = "it found nothing"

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
			// An edit that changed nothing mends no command.
			acted := later.Verb == event.RunStep || later.Verb == event.ComputeStep || later.changes > t.changes
			return later.PlanStep == t.PlanStep || later.failure == "" && t.code != tool.Denied && !slices.Contains(c.carried, later.PlanStep) && (t.Path == "" && acted || t.Path != "" && later.Path == t.Path)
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

var spares = regexp.MustCompile(`(?i)\b(?:keep|leave|not|don['’]t|never)\b`)

// fresh is a plan without the steps that were taken. A plan that passes over a failure, or over the user's "keep it", deletes nothing.
// One that mends what a command found runs that command again, ahead of any deletion.
func (c *course) fresh(steps []event.PlanStep, request string, changes int) []event.PlanStep {
	if len(c.taken) == 0 {
		return steps
	}
	last := c.taken[len(c.taken)-1]
	failed := last.code == exited && last.failure != fruitless
	insists := failed && slices.Contains(steps, last.PlanStep)
	for i, step := range steps {
		if failed && step.Verb == event.EditStep && c.repeats(step, changes) {
			steps[i].Text += plan.Blame(step.Path, c.complaint)
		}
	}
	steps = slices.DeleteFunc(steps, func(step event.PlanStep) bool { return c.repeats(step, changes) })
	passesOver := !slices.ContainsFunc(steps, func(step event.PlanStep) bool { return !slices.Contains(c.carried, step) })
	switch {
	case last.failure == "" || len(steps) == 0:
	case passesOver && insists:
		// It is the same plan, whose later steps count on the one that failed.
		return nil
	case passesOver, last.code == tool.Denied && spares.MatchString(c.asks[strings.LastIndex(c.asks, "said:")+1:]):
		return slices.DeleteFunc(steps, plan.Removes)
	case failed && !slices.Contains(steps, last.PlanStep) && c.wantsAgain(last.PlanStep, steps, insists, request):
		if after := slices.IndexFunc(steps, func(step event.PlanStep) bool {
			return plan.Removes(step) || step.Verb == event.RunStep && slices.Contains(c.carried, step)
		}); after >= 0 {
			return slices.Insert(steps, after, last.PlanStep)
		}
		return append(steps, last.PlanStep)
	}
	return steps
}

// wantsAgain reports whether a plan mends what a command found, and is not another way to do the same.
func (c *course) wantsAgain(failed event.PlanStep, steps []event.PlanStep, insists bool, request string) bool {
	object := path.Base(failed.Text[strings.LastIndex(failed.Text, " ")+1:])
	edits := slices.ContainsFunc(steps, plan.Writes)
	rewords := slices.ContainsFunc(steps, func(step event.PlanStep) bool {
		return isProgram(step) && strings.Contains(step.Text, object)
	})
	wanted := insists || strings.Contains(request, object) || c.own > 0 && failed == c.taken[0].PlanStep
	return failed.Verb == event.RunStep && wanted && (edits || plan.IsProgram(failed.Text) && !rewords)
}

// repeats reports whether a step was taken before. Only a change since then gives a command that failed a reason to run again.
func (c *course) repeats(step event.PlanStep, changes int) bool {
	return slices.ContainsFunc(c.taken, func(t taken) bool {
		return t.PlanStep == step && (t.code != exited || t.changes == changes)
	})
}
