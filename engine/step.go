package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/prompt"
)

// step asks the model once, and commits its reply together with its calls.
func (s *Session) step(ctx context.Context) error {
	news, err := s.libraryNews(ctx)
	if err != nil {
		return err
	}
	if err := s.commit(ctx, news...); err != nil {
		return err
	}
	// A skill may have come or gone, and its tools with it.
	if err := s.regard(ctx); err != nil {
		return err
	}
	if news, err = s.reframe(ctx); err != nil {
		return err
	}
	if err := s.commit(ctx, append(news, s.progressNote()...)...); err != nil {
		return err
	}
	request := s.state.conversation.Request()
	request.Think = s.config.Think
	s.observer.Live(event.Live{Phase: event.Reading})
	answer, err := s.listen(ctx, request)
	reply := event.Reply{Step: s.state.task.steps + 1, Text: answer.Text, Thinking: answer.Thinking, Cut: answer.Cut, Rescued: answer.rescued, Usage: answer.Usage}
	switch {
	case err != nil:
		return s.keepPartial(ctx, reply, err)
	case answer.Cut:
		return s.correct(ctx, reply, event.Hint{Cause: event.CutReply, Text: prompt.CutReply(request.MaxTokens)},
			fmt.Errorf("the model's reply was cut off twice, at %d tokens or at the end of the window; ask for less at a time, or raise --context", request.MaxTokens))
	case len(answer.Calls) == 0 && answer.astray != nil:
		reply.Botched = true
		return s.commit(ctx, reply, *answer.astray)
	case len(answer.Calls) == 0 && answer.botched:
		reply.Botched = true
		return s.correct(ctx, reply, event.Hint{Cause: event.BotchedCall, Text: prompt.BotchedCall()},
			errors.New("the model wrote a malformed tool call, also after a correction; rephrase the request, or try another model"))
	case len(answer.Calls) == 0 && strings.TrimSpace(answer.Text) == "":
		return s.correct(ctx, reply, event.Hint{Cause: event.EmptyReply, Text: prompt.EmptyReply()},
			errors.New("the model's reply was empty, also after a correction; rephrase the request, or try another model"))
	}
	calls := make([]event.Call, len(answer.Calls))
	for i, call := range answer.Calls {
		calls[i] = event.Call{Tool: call.Tool, Args: call.Args, Origin: event.ByModel}
	}
	return s.commit(ctx, append([]event.Body{reply}, s.state.newCalls(calls...)...)...)
}

// keepPartial journals what the user already saw of a reply that broke off, and returns why it did.
func (s *Session) keepPartial(ctx context.Context, reply event.Reply, cause error) error {
	if errors.Is(cause, model.ErrOverflow) {
		cause = fmt.Errorf("%w; raise --context and resume, or start a new session", cause)
	}
	if reply.Text == "" && reply.Thinking == "" {
		return cause
	}
	reply.Partial = true
	return errors.Join(cause, s.commit(ctx, reply))
}

// correct answers an unusable reply with one hint. A second in a row ends the run with failure.
func (s *Session) correct(ctx context.Context, reply event.Reply, hint event.Hint, failure error) error {
	if s.state.task.corrected {
		return errors.Join(failure, s.commit(ctx, reply))
	}
	return s.commit(ctx, reply, hint)
}
