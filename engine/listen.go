package engine

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/action"
	"cinch/engine/model/rescue"
	"cinch/engine/prompt"
)

// heard is a reply, with the calls that it wrote as text made real.
type heard struct {
	model.Reply
	rescued bool
	// fault corrects a reply that is neither an answer nor a call.
	fault *event.Hint
}

// listen gets one reply. It ends the stream where a small model would go on up to the output cap.
func (s *Session) listen(ctx context.Context, request model.Request) (answer heard, err error) {
	streaming, stop := context.WithCancel(ctx)
	defer stop()
	var text strings.Builder
	made := map[string]int{}
	answer.Reply, err = s.chat(streaming, request, func(delta model.Delta) {
		text.WriteString(delta.Text)
		if made[delta.Call]++; delta.Call != "" && made[delta.Call] > maxSameCalls && s.aids(aidRepair) {
			stop()
		}
		if request.Format != nil {
			delta.Text = ""
		}
		s.stream(delta)
		if answer.fault == nil {
			answer.fault = s.strayed(text.String())
		}
		if answer.fault != nil || s.aids(aidRescue) && strings.Contains(delta.Text, "}") && rescue.Calls(text.String(), request.Tools).Repeats {
			stop()
		}
	})
	stopped := streaming.Err() != nil && ctx.Err() == nil
	switch {
	case stopped:
		answer.Cut, answer.Calls, err = false, upToRepeat(answer.Calls), nil
	case errors.Is(err, model.ErrMalformed):
		answer.fault, err = &event.Hint{Cause: event.BotchedCall, Text: prompt.BotchedCall()}, nil
	// A model that was held to the schema once often keeps to it.
	case err == nil && (request.Format != nil || s.state.knowsActions):
		answer.Reply = action.Decode(answer.Reply)
	}
	if err == nil && s.aids(aidRescue) {
		answer.rescue(request.Tools, stopped)
	}
	return answer, err
}

// maxSameCalls lets a reply run a check before and after a change.
const maxSameCalls = 2

// upToRepeat is the first round of calls that went on in a loop.
func upToRepeat(calls []model.Call) []model.Call {
	for i, call := range calls {
		if slices.ContainsFunc(calls[:i], func(earlier model.Call) bool {
			return earlier.Tool == call.Tool && bytes.Equal(earlier.Args, call.Args)
		}) {
			return calls[:i]
		}
	}
	return calls
}

// overhear gets a plan or a draft, which is shown as work and not as an answer. It ends the stream once that is complete.
func (s *Session) overhear(ctx context.Context, complete func(text string) bool) (event.Reply, error) {
	answer, err := s.consultModel(ctx, func(ctx context.Context, request model.Request) (answer heard, err error) {
		streaming, stop := context.WithCancel(ctx)
		defer stop()
		var text strings.Builder
		// A reply that ends by itself brings the server's counts, so it is cut only when more comes.
		over := false
		answer.Reply, err = s.chat(streaming, request, func(delta model.Delta) {
			if over && strings.TrimSpace(delta.Text) != "" {
				stop()
				return
			}
			text.WriteString(delta.Text)
			s.stream(model.Delta{Thinking: delta.Thinking + delta.Text})
			over = complete(text.String())
		})
		if streaming.Err() != nil && ctx.Err() == nil {
			answer.Text, answer.Cut, err = text.String(), false, nil
		}
		return answer, err
	})
	return s.replyOf(answer), err
}

func (h *heard) rescue(offered []event.ToolSpec, stopped bool) {
	if thinking, text := rescue.Thinking(h.Text); text != h.Text {
		h.Thinking, h.Text = strings.TrimSpace(h.Thinking+"\n"+thinking), text
	}
	written := rescue.Calls(h.Text, offered)
	if written.Unclosed && stopped {
		written.Calls = written.Calls[:len(written.Calls)-1]
	}
	switch {
	case h.Cut:
	case len(h.Calls) > 0 && len(written.Calls) > 0:
		// Sent back, the call that it also wrote as text would teach it to do so again.
		h.Text = written.Text
	case len(h.Calls) > 0:
	case len(written.Calls) > 0:
		h.Text, h.Calls, h.rescued = written.Text, written.Calls, true
	case written.Botched && h.fault == nil:
		h.fault = &event.Hint{Cause: event.BotchedCall, Text: prompt.BotchedCall()}
	}
}

var asksForRepeats = regexp.MustCompile(`(?i)\b\w+ times\b|\brepeat`)

// strayed lets a text be that the user may have asked for.
func (s *Session) strayed(text string) *event.Hint {
	switch request := s.state.task.request; {
	case !s.aids(aidRepair):
	case rescue.Invents(text) && !strings.Contains(request, "<"):
		return &event.Hint{Cause: event.InventedResult, Text: prompt.InventedResult()}
	case rescue.Loops(text) && !asksForRepeats.MatchString(request):
		return &event.Hint{Cause: event.LoopingReply, Text: prompt.LoopingReply()}
	}
	return nil
}

func (s *Session) stream(delta model.Delta) {
	if delta.Thinking != "" {
		s.observer.Live(event.Live{Phase: event.Thinking, Text: delta.Thinking})
	}
	if delta.Text != "" || delta.Thinking == "" {
		s.observer.Live(event.Live{Phase: event.Writing, Text: delta.Text})
	}
}
