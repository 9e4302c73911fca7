package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/prompt"
	"cinch/engine/rule"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin"
)

// admission is the gate's answer for one call. At most one of first, refusal and ask is set; with none, the call runs.
type admission struct {
	call     *openCall
	request  tool.Request
	plan     tool.Plan
	run      tool.Run
	verdicts []event.Body
	steps    []string
	approved string
	// first holds calls that a flow must make before this one is judged.
	first   []event.Call
	refusal error
	ask     *event.Ask
	// ordered is set when the answer could change with the result of an earlier call.
	ordered bool
	// observing turns every objection into a mere record.
	observing bool
}

func (a admission) runs() bool { return len(a.first) == 0 && a.refusal == nil && a.ask == nil }

// gate is the one way from a call to its effect, whoever made the call. It takes
// the first open call as far as it can go, and returns an end if that is to a form.
func (s *Session) gate(ctx context.Context) (*event.End, error) {
	call := s.state.open[0]
	switch {
	case call == s.state.waiting():
		return waitFor(call.ask.Form), nil
	case call.start != nil && call.start.Writes && call.start.RequestID == "":
		return nil, s.commit(ctx, abandoned(call, "cinch stopped"))
	case call.start == nil && call.offered() && !call.answer.Yes(form.ApproveField):
		return nil, s.commit(ctx, *call.ask.Otherwise)
	}
	a := s.admit(ctx, call)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(a.first) > 0:
		return nil, s.commit(ctx, s.state.newCalls(a.first...)...)
	case a.refusal != nil:
		return nil, s.commit(ctx, append(a.verdicts, failure(call.Call, a.refusal))...)
	case s.untold(a):
		return nil, s.commit(ctx, event.Notice{Text: a.plan.Notice})
	case a.ask != nil:
		return s.ask(ctx, *a.ask, a.verdicts...)
	}
	batch := []admission{a}
	for _, next := range s.state.open[1:] {
		if !a.plan.Concurrent || len(batch) == maxConcurrent {
			break
		}
		if a = s.admit(ctx, next); a.runs() && a.plan.Concurrent && !a.ordered && !s.untold(a) {
			batch = append(batch, a)
		} else {
			break
		}
	}
	return s.execute(ctx, batch)
}

func (s *Session) untold(a admission) bool {
	return a.plan.Notice != "" && !s.state.noticed[a.plan.Notice]
}

func (s *Session) ask(ctx context.Context, ask event.Ask, before ...event.Body) (*event.End, error) {
	ask.Form.ID = s.state.formID(len(before))
	return waitFor(ask.Form), s.commit(ctx, append(before, ask)...)
}

func waitFor(waiting form.Form) *event.End {
	return &event.End{Reason: event.Waiting, Text: "Waiting for an answer.", Form: &waiting}
}

// admit takes a call through the schema, the allow-lists, the flows, the rules, the tool's own
// checks and the user's approval. It changes nothing. The strictest answer wins.
func (s *Session) admit(ctx context.Context, call *openCall) admission {
	a := admission{call: call, observing: s.config.Observe}
	var target tool.Tool
	if target, a.request, a.refusal = s.resolve(ctx, call.Call); a.refusal != nil {
		return a
	}
	// A write that runs again, under its request id or with a grant, was admitted when it first started.
	// Judged anew, it could be refused because of its own effect. So was a call that goes on after its own form.
	if earlier := call.admitted; earlier != nil && (earlier.Writes || call.offered() || len(call.midway) > 0) {
		a.steps, a.approved, a.run.Grants, a.run.Answered = earlier.Steps, earlier.Approved, call.grants, call.midway
		if a.plan, a.refusal = s.config.Plan(target, ctx, a.request); len(call.midway) > 0 && s.asking != call.ID && !call.answer.Declined {
			a.plan.Notice = fmt.Sprintf("The call of %s ended with the cinch that showed the form %s. It is made again, with your answer.", call.Tool, call.ask.Form.ID)
		}
		return a
	}
	var questions []string
	// A job was judged when it started, and no list of commands should keep it from being stopped.
	judged := !builtin.ControlsJob(a.request)
	// A flow and an allow-list bind a task, which the user's own command is no part of. Rules bind everyone.
	if judged && !call.TypedByUser() {
		s.checkAllowed(&a)
	}
	if a.runs() && !call.TypedByUser() {
		s.checkFlows(ctx, &a)
	}
	if a.runs() && judged {
		questions = s.checkRules(&a)
	}
	if !a.runs() {
		return a
	}
	if a.plan, a.refusal = s.config.Plan(target, ctx, a.request); a.refusal != nil {
		return a
	}
	if a.refusal = cmp.Or(s.checkMode(a), s.checkScope(a)); a.refusal == nil {
		s.consult(&a, questions)
	}
	return a
}

// resolve validates a call, and gives its arguments the one spelling that is both judged and run.
func (s *Session) resolve(ctx context.Context, call event.Call) (tool.Tool, tool.Request, error) {
	if s.repeatsEdit(call) {
		return nil, tool.Request{}, tool.Errorf(tool.Failed, editMade)
	}
	tools := s.withRemote(call.Tool)
	if call.Origin == event.ByModel && s.aids(aidLeniency) {
		call.Args = tools.Guess(call)
	}
	target, args, err := tools.Resolve(call)
	if failure, ok := errors.AsType[*tool.Error](err); ok && failure.Code == tool.UnknownTool {
		if advice := s.config.Tools.NotLoaded(ctx, call.Tool, s.state.loaded); advice != nil {
			err = advice
		}
	}
	if err != nil {
		return nil, tool.Request{}, err
	}
	call.Args = args
	window := s.state.frame.Window
	request := tool.Request{Call: call, Window: window, Budget: prompt.ResultBudget(window), History: history{&s.state, s.guards, s.config.Tools.Workspace}}
	request.Goal, request.Literal, request.Terse = s.state.task.goal(), !s.aids(aidLeniency), !s.aids(aidTips)
	if agenda := &s.state.task.agenda; s.aids(aidReview) && !s.state.task.skilled {
		for _, part := range agenda.parts {
			request.Wants = append(request.Wants, part.Wants...)
		}
	}
	if call.Origin == event.ByHarness {
		request.Budget = groundingBudget(call, request.Budget)
	}
	if normalizer, ok := target.(tool.Normalizer); ok {
		request.Args = normalizer.Normalize(ctx, request)
	}
	request.Identity = s.state.identity(s.config.ID, call.Tool, request.Args)
	return target, request, nil
}

func (a *admission) record(g guard, rule, decision, message string) {
	a.verdicts = append(a.verdicts, event.Verdict{Call: a.call.ID, Rule: rule, Source: g.Source, Decision: decision, Message: message, Observed: a.observing})
}

func (a *admission) refuse(code, message string) {
	if !a.observing {
		a.refusal = tool.Errorf(code, "%s", message)
	}
}

// checkAllowed spares the harness's own loading of a skill and asking for its inputs, which no list is expected to name.
func (s *Session) checkAllowed(a *admission) {
	name, origin := a.call.Tool, a.call.Origin
	if origin != event.ByModel && (name == "skill_search" || name == "ask_user" || name == builtin.ToolSearch) {
		return
	}
	for _, g := range s.guards {
		switch {
		case !g.binds || g.Allow == nil:
		case slices.Contains(g.Allow, name):
			a.record(g, "allow", "allow", "")
		default:
			message := fmt.Sprintf("%s is not allowed in this task. The allowed tools are: %s.", name, strings.Join(g.Allow, ", "))
			a.record(g, "allow", "deny", message)
			a.refuse(tool.NotAllowed, message)
		}
	}
}

// checkRules returns what the rules that ask have to say, unless one denies.
func (s *Session) checkRules(a *admission) (questions []string) {
	subject := rule.Subject{Tool: a.call.Tool}
	var denials []string
	for _, g := range s.guards {
		for _, r := range g.Rules {
			if !r.Covers(a.call.Tool) {
				continue
			}
			if subject.Args == nil {
				subject.Args, _ = decode(a.request.Args).(map[string]any)
			}
			decision, why := r.Judge(subject, s.state.facts)
			a.record(g, r.Name, decision.String(), why)
			a.ordered = a.ordered || r.Require.Stateful
			switch decision {
			case rule.Deny:
				denials = append(denials, fmt.Sprintf("The rule %s refuses this call. %s", r.Name, why))
			case rule.Ask:
				questions = append(questions, fmt.Sprintf("The rule %s asks first. %s", r.Name, why))
			}
		}
	}
	if len(denials) > 0 {
		a.refuse(tool.RuleDenied, strings.Join(denials, "\n"))
	}
	if a.observing {
		return nil
	}
	return questions
}
