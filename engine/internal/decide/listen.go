package decide

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
	"cinch/engine/model/rescue"
	"cinch/engine/prompt"
)

// maxSameCalls lets a reply run a check before and after a change.
const maxSameCalls = 2

// heard is a decoded reply.
type heard struct {
	dialect.Decoded
	// written is its text as it came.
	written string
	rescued bool
	// strayed corrects a reply that was stopped because it led nowhere.
	strayed *event.Hint
}

// listen gets one reply. It ends the stream where a small model would go on up to the output cap.
func (d *Decider) listen(ctx context.Context) (answer heard, err error) {
	frame, request := d.State.Frame, d.State.Conversation.Request()
	request.Think = d.Think
	streaming, stop := context.WithCancel(ctx)
	defer stop()
	var text strings.Builder
	made := map[string]int{}
	reply, err := d.Server.chat(streaming, request, func(delta model.Delta) {
		text.WriteString(delta.Text)
		if made[delta.Call]++; answer.strayed == nil {
			answer.strayed = d.strayed(text.String())
		}
		repeats := d.Repair && delta.Call != "" && made[delta.Call] > maxSameCalls ||
			d.Rescue && strings.Contains(delta.Text, "}") && rescue.Calls(text.String(), request.Tools).Repeats
		if repeats || answer.strayed != nil || d.runsOn(text.String(), delta.Text) {
			stop()
		}
		// JSON under a schema is nothing to show a person.
		if request.Format != nil {
			delta.Text = ""
		}
		d.show(delta)
	})
	stopped := streaming.Err() != nil && ctx.Err() == nil
	switch {
	case stopped:
		reply.Cut, reply.Calls = false, upToRepeat(reply.Calls)
	case errors.Is(err, model.ErrMalformed):
		return heard{Decoded: dialect.Decoded{Reply: reply, Malformed: prompt.MalformedCall()}, written: reply.Text}, nil
	case err != nil:
		return heard{Decoded: dialect.Decoded{Reply: reply}}, err
	}
	if thinking, rest := rescue.Thinking(reply.Text); d.Rescue && rest != reply.Text {
		reply.Thinking, reply.Text = strings.TrimSpace(reply.Thinking+"\n"+thinking), rest
	}
	answer.written, answer.Decoded = reply.Text, dialect.Decoded{Reply: reply}
	if reply.Cut || answer.strayed != nil && frame.Dialect != dialect.Native {
		return answer, nil
	}
	if answer.Decoded = dialect.Named(frame.Dialect).Decode(reply, frame.Tools); d.Rescue {
		answer.rescue(frame, stopped)
	}
	return answer, nil
}

// rescue makes real the native calls that were written as text. In another dialect they are only malformed.
func (h *heard) rescue(frame event.Frame, stopped bool) {
	written := rescue.Calls(h.Text, frame.Tools)
	if written.Unclosed && stopped {
		written.Calls = written.Calls[:len(written.Calls)-1]
	}
	switch {
	case len(h.Calls) > 0 && len(written.Calls) > 0:
		// Sent back, the call that it also wrote as text would teach it to do so again.
		h.Text = written.Text
	case len(h.Calls) > 0 || h.Malformed != "":
	case len(written.Calls) > 0 && frame.Dialect == dialect.Native:
		h.Text, h.Calls, h.rescued = written.Text, written.Calls, true
	case (written.Botched || len(written.Calls) > 0) && h.strayed == nil:
		h.Malformed = prompt.MalformedCall()
	}
}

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

// runsOn reports whether a reply has gone on for a line past its call. A small model makes up the result there.
func (d *Decider) runsOn(text, latest string) bool {
	if !strings.Contains(latest, "\n") || !d.doubts(event.QuotedCall) {
		return false
	}
	head := dialect.Named(d.State.Frame.Dialect).Decode(model.Reply{Text: text}, d.State.Frame.Tools).Quoted
	// One line may lead to another call.
	return head != "" && strings.Count(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), head)), "\n") > 0
}

func (d *Decider) strayed(text string) *event.Hint {
	switch {
	case d.doubts(event.InventedResult) && rescue.Invents(text):
		return &event.Hint{Cause: event.InventedResult, Text: prompt.InventedResult()}
	case d.doubts(event.LoopingReply) && rescue.Loops(text):
		return &event.Hint{Cause: event.LoopingReply, Text: prompt.LoopingReply()}
	}
	return nil
}

func (d *Decider) show(delta model.Delta) {
	if delta.Thinking != "" {
		d.Live(event.Live{Phase: event.Thinking, Text: delta.Thinking})
	}
	if delta.Text != "" || delta.Thinking == "" {
		d.Live(event.Live{Phase: event.Writing, Text: delta.Text})
	}
}
