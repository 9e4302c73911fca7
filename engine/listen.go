package engine

import (
	"context"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/rescue"
	"cinch/engine/prompt"
)

// heard is a reply, with the calls that it wrote as text made real.
type heard struct {
	model.Reply
	rescued, botched bool
	// astray corrects a reply that was stopped because it led nowhere.
	astray *event.Hint
}

// listen gets one reply. It ends the stream where a small model would go on up to the output cap.
func (s *Session) listen(ctx context.Context, request model.Request) (answer heard, err error) {
	streaming, stop := context.WithCancel(ctx)
	defer stop()
	var text strings.Builder
	answer.Reply, err = s.model.Chat(streaming, request, func(delta model.Delta) {
		s.stream(delta)
		text.WriteString(delta.Text)
		if answer.astray == nil {
			answer.astray = s.strayed(text.String())
		}
		if answer.astray != nil || strings.Contains(delta.Text, "}") && rescue.Calls(text.String(), request.Tools).Repeats {
			stop()
		}
	})
	written := rescue.Calls(answer.Text, request.Tools)
	answer.botched = written.Botched
	if (written.Repeats || answer.astray != nil) && ctx.Err() == nil {
		answer.Cut, err = false, nil
	}
	if answer.rescued = err == nil && !answer.Cut && len(answer.Calls) == 0 && len(written.Calls) > 0; answer.rescued {
		answer.Text, answer.Calls = written.Text, written.Calls
	}
	return answer, err
}

// strayed lets any text be after a correction, since the user may have asked for just that.
func (s *Session) strayed(text string) *event.Hint {
	switch {
	case s.state.task.corrected:
	case rescue.Invents(text):
		return &event.Hint{Cause: event.InventedResult, Text: prompt.InventedResult()}
	case rescue.Loops(text):
		return &event.Hint{Cause: event.LoopingReply, Text: prompt.LoopingReply()}
	}
	return nil
}

func (s *Session) stream(delta model.Delta) {
	if delta.Thinking != "" {
		s.observer.Live(event.Live{Phase: event.Thinking, Text: delta.Thinking})
	}
	if delta.Text != "" {
		s.observer.Live(event.Live{Phase: event.Writing, Text: delta.Text})
	}
}
