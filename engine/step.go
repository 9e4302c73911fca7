package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/model"
	"cinch/engine/prompt"
)

// step asks the model once, and commits its reply together with its calls.
func (s *Session) step(ctx context.Context) error {
	if err := s.prepare(ctx); err != nil {
		return err
	}
	if s.showStanding(); s.state.frame.Plans() {
		return s.follow(ctx)
	}
	if err := s.commit(ctx, slices.Concat(s.progressNote(), s.coaching(), s.nudge())...); err != nil {
		return err
	}
	answer, err := s.consultModel(ctx, s.listen)
	reply := s.replyOf(answer)
	switch {
	case err != nil:
		return s.keepPartial(ctx, reply, err)
	case answer.Cut:
		return s.correctCut(ctx, reply, prompt.OutputCap(s.state.frame.Window))
	case len(answer.Calls) == 0:
		return s.weigh(ctx, reply, answer.fault)
	}
	var calls []event.Call
	for _, call := range answer.Calls {
		calls = append(calls, s.meant(ctx, event.Call{Tool: call.Tool, Args: call.Args, Origin: event.ByModel})...)
	}
	return s.commit(ctx, append([]event.Body{reply}, s.state.newCalls(calls...)...)...)
}

func (s *Session) consultModel(ctx context.Context, listen func(context.Context, model.Request) (heard, error)) (heard, error) {
	request := s.state.conversation.Request()
	request.Think = s.config.Think
	s.announce(ctx, event.Live{Phase: event.Reading, Text: s.state.cacheMiss})
	return listen(ctx, request)
}

func (s *Session) replyOf(answer heard) event.Reply {
	return event.Reply{
		Step: s.state.task.steps + 1, Text: answer.Text, Thinking: answer.Thinking, Cut: answer.Cut, Rescued: answer.rescued,
		Usage: answer.Usage, CacheMiss: s.whyMissed(answer.Usage),
	}
}

// prepare brings the conversation up to date.
func (s *Session) prepare(ctx context.Context) error {
	news, err := s.libraryNews(ctx)
	if err != nil {
		return err
	}
	if err := s.commit(ctx, append(news, s.fresh(s.remoteNotices)...)...); err != nil {
		return err
	}
	// A skill may have come or gone, and its tools with it.
	if err := s.regard(ctx); err != nil {
		return err
	}
	if news, err = s.reframe(ctx); err != nil {
		return err
	}
	if err := s.commit(ctx, news...); err != nil {
		return err
	}
	return s.commit(ctx, s.compaction(false)...)
}

// weigh takes a reply with no call as the answer, unless it has a fault or fails the review.
func (s *Session) weigh(ctx context.Context, reply event.Reply, fault *event.Hint) error {
	task := &s.state.task
	if fault == nil && strings.TrimSpace(reply.Text) == "" {
		fault = &event.Hint{Cause: event.EmptyReply, Text: prompt.EmptyReply()}
	}
	if fault != nil && !s.aids(aidRepair) {
		reply.Botched = true
		return errors.Join(errors.New("the model's reply was empty or malformed"), s.commit(ctx, reply))
	}
	mustAct := &event.Constraint{Tools: s.toolsBut("skill_search", "search_files", "ask_user", "note")}
	if fault != nil {
		last := &event.Constraint{Tools: s.toolsBut(), MayAnswer: true}
		switch {
		case s.pressing() && s.aids(aidReview) && len(s.lacks()) > 0:
			last, fault.Text = mustAct, prompt.Next(fault.Text, s.nextCall())
		// Made to choose among tools, a small model writes a file where it was only asked to say something.
		case demand.OnlyAsks(task.request):
			last.Tools = []string{"read_file", "search_files"}
		}
		return s.repair(ctx, reply, *fault, task.corrections, last)
	}
	doubt := s.review(reply.Text)
	if doubt == "" {
		return s.commit(ctx, reply)
	}
	if !s.pressing() {
		mustAct = nil
	}
	return s.repair(ctx, reply, event.Hint{Cause: event.Unproven, Text: doubt}, task.agenda.doubts, mustAct)
}

// keepPartial journals what the user already saw of a reply that broke off, and returns why it did.
func (s *Session) keepPartial(ctx context.Context, reply event.Reply, cause error) error {
	if reply.Text == "" && reply.Thinking == "" {
		return cause
	}
	reply.Partial = true
	return errors.Join(cause, s.commit(ctx, reply))
}

// correctCut gives one hint. No schema would make a second try shorter.
func (s *Session) correctCut(ctx context.Context, reply event.Reply, limit int) error {
	if s.state.task.corrections > 0 {
		return errors.Join(fmt.Errorf("the model's reply was cut off twice, at %d tokens or at the end of the window; ask for less at a time, or raise --context", limit), s.commit(ctx, reply))
	}
	return s.commit(ctx, reply, event.Hint{Cause: event.CutReply, Text: prompt.CutReply(limit)})
}

// surmount returns nil if the step that failed with cause can be tried again.
func (s *Session) surmount(ctx context.Context, cause error) error {
	switch {
	case cause == nil || errors.Is(cause, ErrJournal) || ctx.Err() != nil:
		return cause
	case !errors.Is(cause, model.ErrOverflow):
		return s.outwait(ctx, cause)
	}
	if smaller := s.compaction(true); len(smaller) > 0 {
		return s.commit(ctx, smaller...)
	}
	return fmt.Errorf("%w; raise --context and resume, or start a new session", cause)
}
