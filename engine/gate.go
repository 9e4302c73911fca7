package engine

import (
	"context"
	"fmt"
	"time"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/prompt"
	"cinch/engine/tool"
)

// gate is the one way from a call to its effect, whoever made the call: schema,
// then the tool's own checks, then the user. It commits the call's result, or
// returns an end when the call must wait for a form.
func (s *Session) gate(ctx context.Context, call *openCall) (*event.End, error) {
	if call == s.state.waiting() {
		return waitFor(call.ask.Form), nil
	}
	if call.start != nil && call.start.Writes {
		return nil, s.commit(ctx, abandoned(call, "cinch stopped"))
	}
	plan, err := s.plan(ctx, call.Call)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, s.commit(ctx, failure(call.Call, err))
	}
	verdict := s.consult(call, plan)
	switch {
	case verdict.ask != nil:
		verdict.ask.Form.ID = fmt.Sprintf("f%d", s.state.seq+1)
		return waitFor(verdict.ask.Form), s.commit(ctx, *verdict.ask)
	case verdict.refusal != nil:
		return nil, s.commit(ctx, failure(call.Call, verdict.refusal))
	}
	if err := s.commit(ctx, event.Start{Call: call.ID, Writes: plan.Writes, Approved: verdict.approved}); err != nil {
		return nil, err
	}
	return nil, s.execute(ctx, call, plan, verdict.run)
}

func (s *Session) plan(ctx context.Context, call event.Call) (tool.Plan, error) {
	target, args, err := s.config.Tools.Resolve(call)
	if err != nil {
		return tool.Plan{}, err
	}
	call.Args = args
	request := tool.Request{Call: call, Window: s.state.frame.Window, Budget: prompt.ResultBudget(s.state.frame.Window), History: &s.state}
	if call.Origin == event.ByHarness {
		request.Budget = groundingBudget(call.Tool, request.Budget)
	}
	return target.Plan(ctx, request)
}

// verdict has ask or refusal set when the call may not run now.
type verdict struct {
	ask      *event.Ask
	refusal  error
	approved string
	run      tool.Run
}

// consult finds out what the user has said, or must still say, about a plan.
func (s *Session) consult(call *openCall, plan tool.Plan) verdict {
	switch {
	case plan.Approval != nil:
		return s.approve(call, *plan.Approval)
	case plan.Question == nil:
		return verdict{}
	case call.answer == nil:
		return verdict{ask: &event.Ask{Call: call.ID, Form: *plan.Question}}
	case call.answer.Declined:
		return verdict{refusal: tool.Errorf(tool.Declined, "The user declined to answer. Do not ask again: go on with a sensible default, or say what is missing.")}
	}
	return verdict{run: tool.Run{Answer: *call.answer}}
}

func (s *Session) approve(call *openCall, approval tool.Approval) verdict {
	answer := call.answer
	refused := answer != nil && !answer.Yes(form.ApproveField)
	switch {
	case refused && approval.Optional:
		return verdict{run: tool.Run{Refused: true}}
	case refused && answer.Text(form.ReasonField) != "":
		return verdict{refusal: tool.Errorf(tool.Denied, "The user did not allow this call, and said: %s", answer.Text(form.ReasonField))}
	case refused:
		return verdict{refusal: tool.Errorf(tool.Denied, "The user did not allow this call. Do not repeat it: find another way, or stop and say why.")}
	case s.state.approved[approval.Scope]:
		return verdict{approved: "session"}
	// A yes covers what was shown. If the file has changed since, so has the diff, and the user is asked again.
	case answer != nil && call.ask.Form.Detail == approval.Detail:
		return verdict{approved: "once"}
	case s.config.Yes && !approval.Personal:
		return verdict{approved: "yes_flag"}
	}
	question := form.Approve(approval.Title, approval.Detail, approval.Syntax, approval.Covers)
	return verdict{ask: &event.Ask{Call: call.ID, Form: question, Scope: approval.Scope}}
}

func (s *Session) execute(ctx context.Context, call *openCall, plan tool.Plan, run tool.Run) error {
	s.observer.Live(event.Live{Phase: event.Running})
	run.Output = func(text string) { s.observer.Live(event.Live{Phase: event.Running, Text: text}) }
	began := time.Now()
	outcome, err := plan.Run(ctx, run)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	result := success(call.Call, outcome)
	if err != nil {
		result = failure(call.Call, err)
	}
	result.Millis = time.Since(began).Milliseconds()
	return s.commit(ctx, result)
}

func waitFor(waiting form.Form) *event.End {
	return &event.End{Reason: event.Waiting, Text: "Waiting for an answer.", Form: &waiting}
}
