package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/internal/plan"
	"cinch/engine/internal/survey"
	"cinch/engine/prompt"
	"cinch/engine/tool/builtin"
)

// maxRounds is the most plans that a task gets.
const maxRounds = 4

var inquires = regexp.MustCompile(`(?i)\b(?:tell|what|which|why|how|who|when|explain|show|say|let me know|summar\w+|is there|are there)\b`)

// plansFirst reports whether the model is to plan rather than call tools. Only SmolLM was measured to do better that way.
// A skill is written for tools, so it brings them, and a plan has no words for the tools, flows and allow-lists of a harness.yaml.
func (s *Session) plansFirst() bool {
	// The harness makes the search for tools.
	tools := slices.DeleteFunc(s.tools.Specs(), func(spec event.ToolSpec) bool { return spec.Name == builtin.ToolSearch && len(s.remote) > 0 })
	return s.suitsPlans() && len(s.state.loaded) == 0 && len(tools) == len(s.builtins.Specs()) &&
		!slices.ContainsFunc(s.guards, func(g guard) bool { return g.binds && (len(g.Flow) > 0 || g.Allow != nil) })
}

func (s *Session) suitsPlans() bool {
	return (s.config.PlanFirst || strings.Contains(strings.ToLower(s.model.Name()), "smollm")) && s.aids(aidPlanning)
}

// follow does the next thing that a plan calls for.
func (s *Session) follow(ctx context.Context) error {
	c := &s.state.task.course
	switch {
	case c.asked == event.PlanNext:
		return s.hearPlan(ctx)
	case c.asked == event.DraftNext:
		return s.hearDraft(ctx)
	case c.asked == event.DebugNext:
		return s.hearDebug(ctx)
	case c.asked == event.Conclude:
		return s.hearAnswer(ctx)
	case c.again != nil:
		return s.commit(ctx, s.state.newCalls(*c.again)...)
	case len(c.steps) > 0:
		return s.commit(ctx, s.take(c.steps[0])...)
	}
	if steps := s.ownPlan(); len(steps) > 0 {
		return s.commit(ctx, event.Reply{Step: s.state.task.steps + 1, Purpose: event.ForPlan, Steps: steps})
	}
	next := s.nextAsk()
	if calls := s.glances(); next.Cause == event.Conclude && len(calls) > 0 {
		return s.commit(ctx, s.state.newCalls(calls...)...)
	}
	// Where there is only work to report, the journal does that sooner than the model, and truly.
	if task := &s.state.task; next.Cause == event.Conclude && len(c.taken) > 0 && !c.learned && !inquires.MatchString(task.request) && s.aids(aidReview) {
		return s.commit(ctx, event.Reply{Step: task.steps + 1, Text: s.account(s.shortfall())})
	}
	return s.commit(ctx, next)
}

// nextAsk asks for a plan while there is reason to think that work is left, and then for the answer.
func (s *Session) nextAsk() event.Hint {
	task := &s.state.task
	c := &task.course
	lacks := s.lacks()
	switch {
	case c.rounds == 0 && !s.wantsWork() && demand.OnlyInquires(task.request) && s.tally() != "":
	case c.rounds == 0, c.triedInVain():
		return event.Hint{Cause: event.PlanNext, Text: prompt.Checked(s.findings(), prompt.PlanFirst(task.request, s.commands())), Examples: s.precedents()}
	case c.replan && s.mayDebug():
		return event.Hint{Cause: event.DebugNext, Text: prompt.Debug(c.complaint, c.debugs > 0)}
	case c.planned() >= maxRounds:
	case c.replan:
		var left []string
		for _, step := range c.dropped {
			left = append(left, step.String())
		}
		return event.Hint{Cause: event.PlanNext, Text: prompt.PlanAgain(task.request, c.why, left)}
	case c.planned() <= 1 && len(lacks) > 0 && len(c.undone()) == 0 && s.pressing() && s.aids(aidReview):
		return event.Hint{Cause: event.PlanNext, Text: prompt.PlanAgain(task.request, "", []string{prompt.Lacking(lacks)})}
	}
	tally := cmp.Or(s.tally(), s.rowsMade())
	return event.Hint{Cause: event.Conclude, Text: prompt.Counted(tally, prompt.Conclude(task.request, len(c.taken) > 0 || tally != "", c.undone()))}
}

// take starts a step.
func (s *Session) take(step event.PlanStep) []event.Body {
	switch step.Verb {
	case event.RunStep:
		command := step.Text
		if s.aids(aidLeniency) {
			command = plan.Runnable(command, s.exists)
		}
		return s.stepCall("shell", shellArgs{command})
	case event.AskStep:
		return s.stepCall("ask_user", struct {
			Question string `json:"question"`
		}{step.Text})
	case event.LoadStep:
		return s.stepCall("skill_search", selectCall(step.Path, event.ByModel).Args)
	case event.NoteStep:
		return s.stepCall("note", struct {
			Text  string `json:"text"`
			Keep  string `json:"keep"`
			Scope string `json:"scope"`
		}{step.Text, "always", step.Path})
	case event.ReadStep:
		return s.stepCall("read_file", readArgs{Path: step.Path})
	case event.ComputeStep:
		return s.askScript(step)
	}
	return s.takeWrite(step)
}

// stepCall is a call for the step in hand. It counts as the model's, and passes the gate like any other.
func (s *Session) stepCall(name string, args any) []event.Body {
	encoded, _ := json.Marshal(args)
	return s.state.newCalls(event.Call{Tool: name, Args: encoded, Origin: event.ByModel, Planned: &s.state.task.course.steps[0]})
}

func (s *Session) hearPlan(ctx context.Context) error {
	reply, err := s.overhear(ctx, func(text string) bool {
		read, _ := plan.Parse(text)
		return read.Ended
	})
	read, isPlan := plan.Parse(reply.Text)
	switch {
	case err != nil:
		return s.keepPartial(ctx, reply, err)
	case reply.Cut && len(read.Steps) > 0:
		read.Steps = read.Steps[:len(read.Steps)-1]
	}
	if reply.Purpose, reply.Cut = event.ForPlan, false; isPlan {
		reply.Text = read.Text
	}
	task := &s.state.task
	// Told to ask, a small model only says that it will.
	asks := slices.ContainsFunc(read.Steps, func(step event.PlanStep) bool { return step.Verb == event.AskStep })
	if question := demand.Question(task.request); question != "" && !asks && task.course.rounds == 0 && s.aids(aidTips) {
		read.Steps, isPlan = slices.Insert(read.Steps, 0, event.PlanStep{Verb: event.AskStep, Text: question}), true
	}
	// Given the command for a question, it may still answer from nothing.
	if command := prompt.Lookup(task.request, namedFiles(s.config.Tools.Workspace, task.request)); command != "" && len(read.Steps) == 0 && task.course.rounds == 0 && s.aids(aidTips) {
		read.Steps, reply.Text, isPlan = []event.PlanStep{{Verb: event.RunStep, Text: command}}, "", true
	}
	unplanned := !isPlan && task.course.rounds == 0 && (s.wantsWork() || s.state.conversation.Borrows(reply.Text))
	if (unplanned || read.Counts) && !task.course.reasked && s.aids(aidRepair) {
		reply.Botched = true
		return s.commit(ctx, reply, event.Hint{Cause: event.PlanNext, Text: prompt.Unplanned()})
	}
	reply.Steps = task.course.fresh(s.vet(read.Steps), task.request, len(task.agenda.touches))
	reply.Kept = plan.Restated(reply.Text, reply.Steps)
	if c := &task.course; len(reply.Steps) == 0 && !c.reasked && len(c.taken) > 0 && c.taken[len(c.taken)-1].code == exited && demand.Writes(task.request) && s.aids(aidRepair) {
		reply.Botched = true
		return s.commit(ctx, reply, event.Hint{Cause: event.PlanNext, Text: prompt.Otherwise()})
	}
	if len(reply.Steps) == 0 && task.course.rounds > 0 && len(task.course.undone()) == 0 && s.pressing() && s.aids(aidReview) {
		reply.Steps = task.course.fresh(s.owed(), task.request, len(task.agenda.touches))
	}
	return s.commit(ctx, reply)
}

// owed are the steps for the new files that the request names, and that no plan has made.
func (s *Session) owed() (steps []event.PlanStep) {
	if slices.Contains(demand.Acts(s.state.task.request), demand.Compute) {
		return nil
	}
	for _, want := range s.lacks() {
		if demand.IsFileName(want.Path) && !want.Gone && !want.Edits && !s.exists(want.Path) {
			step := event.PlanStep{Verb: event.CreateStep, Path: want.Path}
			if answer := s.state.task.course.answer; answer != "" {
				step.Text = "the user's answer, which is: " + answer
			}
			steps = append(steps, step)
		}
	}
	return steps
}

var runs = regexp.MustCompile(`(?i)\b(?:run|execute)\b`)

// wantsWork reports whether words alone cannot meet the request.
func (s *Session) wantsWork() bool {
	request := s.state.task.request
	amends := len(s.state.seen) > 0 && slices.ContainsFunc(demand.Acts(request), func(act demand.Act) bool { return act >= demand.Append })
	return amends || len(s.lacks()) > 0 || !demand.OnlyAsks(request) && len(s.state.earlierTouches) > 0 || runs.MatchString(request) && len(namedFiles(s.config.Tools.Workspace, request)) > 0
}

func (s *Session) vet(steps []event.PlanStep) []event.PlanStep {
	if len(steps) == 0 || !s.aids(aidLeniency) {
		return steps
	}
	steps = slices.DeleteFunc(steps, func(step event.PlanStep) bool { return s.state.conversation.Borrows(step.String()) })
	c, scene := &s.state.task.course, s.scene()
	if steps = scene.Vet(steps); c.planned() == 0 {
		steps = s.heldToFindings(scene, scene.Aimed(scene.Completed(steps)))
	}
	if s.scripts() {
		steps = scene.Computed(steps, c.shown)
	}
	return steps
}

func (s *Session) scene() plan.Scene {
	task := &s.state.task
	return plan.Scene{Asked: task.request + task.course.asks, Files: survey.Files(s.config.Tools.Workspace), Text: s.peek, Barred: s.outOfScope}
}
