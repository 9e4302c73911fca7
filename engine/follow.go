package engine

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/internal/plan"
	"cinch/engine/prompt"
)

// maxRounds is the most plans that a task gets.
const maxRounds = 4

// plansFirst reports whether the model is to plan rather than call tools. Only SmolLM was measured to do better that way,
// and a plan has no words for the tools, flows and allow-lists of a harness.yaml.
func (s *Session) plansFirst() bool {
	suits := s.config.PlanFirst || strings.Contains(strings.ToLower(s.model.Name()), "smollm")
	return suits && s.aids(aidPlanning) && len(s.tools.Specs()) == len(s.builtins.Specs()) &&
		!slices.ContainsFunc(s.guards, func(g guard) bool { return g.binds && (len(g.Flow) > 0 || g.Allow != nil) })
}

// follow does the next thing that a plan calls for.
func (s *Session) follow(ctx context.Context) error {
	c := &s.state.task.course
	switch {
	case c.asked == event.PlanNext:
		return s.hearPlan(ctx)
	case c.asked == event.DraftNext:
		return s.hearDraft(ctx)
	case c.asked == event.Conclude:
		return s.hearAnswer(ctx)
	case c.again != nil:
		return s.commit(ctx, s.state.newCalls(*c.again)...)
	case len(c.steps) > 0:
		return s.commit(ctx, s.take(c.steps[0])...)
	}
	return s.commit(ctx, s.nextAsk())
}

// nextAsk asks for a plan while there is reason to think that work is left, and then for the answer.
func (s *Session) nextAsk() event.Hint {
	task := &s.state.task
	c := &task.course
	lacks := s.lacks()
	switch {
	case c.rounds == 0:
		return event.Hint{Cause: event.PlanNext, Text: prompt.PlanFirst(task.request)}
	case c.rounds >= maxRounds:
	case c.replan:
		return event.Hint{Cause: event.PlanNext, Text: prompt.PlanAgain(task.request, c.why, c.dropped)}
	case c.rounds == 1 && len(lacks) > 0 && len(c.undone()) == 0 && s.pressing() && s.aids(aidReview):
		return event.Hint{Cause: event.PlanNext, Text: prompt.PlanAgain(task.request, "", []string{prompt.Lacking(lacks)})}
	}
	return event.Hint{Cause: event.Conclude, Text: prompt.Conclude(task.request, len(c.taken) > 0, c.undone())}
}

// take starts a step.
func (s *Session) take(step event.PlanStep) []event.Body {
	switch step.Verb {
	case event.RunStep:
		command := step.Text
		if s.aids(aidLeniency) {
			command = plan.Runnable(command, s.exists)
		}
		return s.stepCall("shell", struct {
			Command string `json:"command"`
		}{command})
	case event.AskStep:
		return s.stepCall("ask_user", struct {
			Question string `json:"question"`
		}{step.Text})
	case event.LoadStep:
		return s.stepCall("skill_search", selectCall(step.Path, event.ByModel).Args)
	case event.ReadStep:
		return s.stepCall("read_file", readArgs{Path: step.Path})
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
	reply.Steps = slices.DeleteFunc(read.Steps, func(step event.PlanStep) bool { return task.course.repeats(step, len(task.agenda.touches)) })
	return s.commit(ctx, reply)
}

// hearAnswer lets no answer claim a change that was not made, or keep quiet about a step that failed.
func (s *Session) hearAnswer(ctx context.Context) error {
	answer, err := s.consultModel(ctx, s.listen)
	reply := s.replyOf(answer)
	if err != nil {
		return s.keepPartial(ctx, reply, err)
	}
	if answer.Cut {
		return s.correctCut(ctx, reply, prompt.OutputCap(s.state.frame.Window))
	}
	_, isPlan := plan.Parse(reply.Text)
	_, untrue := s.untrueClaim(reply.Text)
	left := s.state.task.course.undone()
	if lacks := s.lacks(); len(left) == 0 && len(lacks) > 0 && len(s.state.task.agenda.touches) == 0 {
		left = []string{prompt.Lacking(lacks)}
	}
	switch reviews := s.aids(aidReview); {
	case isPlan, strings.TrimSpace(reply.Text) == "", reviews && (untrue || len(left) > 0 && !demand.Admits(reply.Text) && len(demand.Claims(s.state.task.request, reply.Text)) > 0):
		reply.Text = s.account(left)
	case reviews && len(left) > 0:
		reply.Text = strings.TrimSpace(reply.Text) + "\n\n" + notDone(left)
	}
	return s.commit(ctx, reply)
}

// account is an answer made from the journal alone.
func (s *Session) account(left []string) string {
	var facts []string
	for _, t := range s.state.task.agenda.touches {
		fact := "Changed " + t.path + "."
		if t.gone {
			fact = "Removed " + t.path + "."
		} else if t.created {
			fact = "Created " + t.path + "."
		}
		if t.path != "" && !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	if len(facts) == 0 {
		facts = []string{"No file has changed."}
	}
	if len(left) > 0 {
		facts = append(facts, notDone(left))
	}
	return strings.Join(facts, " ")
}

func notDone(left []string) string { return "Not done: " + strings.Join(left, "; ") + "." }
