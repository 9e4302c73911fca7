package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/rescue"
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
	answer, rescued, err := s.listen(ctx, request)
	reply := event.Reply{Step: s.state.task.steps + 1, Text: answer.Text, Thinking: answer.Thinking, Cut: answer.Cut, Rescued: rescued, Usage: answer.Usage}
	switch {
	case err != nil:
		return s.keepPartial(ctx, reply, err)
	case answer.Cut:
		return s.correct(ctx, reply, event.Hint{Cause: event.CutReply, Text: prompt.CutReply(request.MaxTokens)},
			fmt.Errorf("the model's reply was cut off twice, at %d tokens or at the end of the window; ask for less at a time, or raise --context", request.MaxTokens))
	case len(answer.Calls) == 0 && s.invents(answer.Text):
		reply.Botched = true
		return s.commit(ctx, reply, event.Hint{Cause: event.InventedResult, Text: prompt.InventedResult()})
	case len(answer.Calls) == 0 && rescue.Calls(answer.Text, request.Tools).Botched:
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

// listen gets one reply, with the calls that it wrote as text made real. A model
// that does so often repeats the call up to the output cap, so a repeat ends the stream.
func (s *Session) listen(ctx context.Context, request model.Request) (answer model.Reply, rescued bool, err error) {
	streaming, stop := context.WithCancel(ctx)
	defer stop()
	var text strings.Builder
	answer, err = s.model.Chat(streaming, request, func(delta model.Delta) {
		s.stream(delta)
		text.WriteString(delta.Text)
		if strings.Contains(delta.Text, "}") && rescue.Calls(text.String(), request.Tools).Repeats || strings.Contains(delta.Text, ">") && s.invents(text.String()) {
			stop()
		}
	})
	written := rescue.Calls(answer.Text, request.Tools)
	if (written.Repeats || s.invents(answer.Text)) && ctx.Err() == nil {
		answer.Cut, err = false, nil
	}
	if rescued = err == nil && !answer.Cut && len(answer.Calls) == 0 && len(written.Calls) > 0; rescued {
		answer.Text, answer.Calls = written.Text, written.Calls
	}
	return answer, rescued, err
}

// invents reports a reply that makes up a file or a result. After a correction it is let be, since the user may have asked for such text.
func (s *Session) invents(text string) bool { return !s.state.task.corrected && rescue.Invents(text) }

func (s *Session) stream(delta model.Delta) {
	if delta.Thinking != "" {
		s.observer.Live(event.Live{Phase: event.Thinking, Text: delta.Thinking})
	}
	if delta.Text != "" {
		s.observer.Live(event.Live{Phase: event.Writing, Text: delta.Text})
	}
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
