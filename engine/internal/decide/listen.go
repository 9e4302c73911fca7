package decide

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
	"cinch/engine/model/rescue"
	"cinch/engine/prompt"
)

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
	var made []string
	reply, err := d.Server.chat(streaming, request, func(delta model.Delta) {
		text.WriteString(delta.Text)
		if delta.Call != "" && streaming.Err() == nil {
			made = append(made, delta.Call)
		}
		if answer.strayed == nil {
			answer.strayed = d.strayed(text.String())
		}
		repeats := d.Repair && beforeCycle(made) < len(made) ||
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
		reply.Cut, reply.Calls = false, reply.Calls[:min(len(reply.Calls), beforeCycle(made))]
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
	if answer.Decoded = dialect.Of(frame).Decode(reply, frame.Tools); d.Rescue {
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

// beforeCycle counts the calls up to the end of the first round, if they end in the same round three times. Else it counts all.
func beforeCycle(calls []string) int {
	for round := 1; 3*round <= len(calls); round++ {
		if last := calls[len(calls)-3*round:]; slices.Equal(last[round:], last[:2*round]) {
			return len(calls) - 2*round
		}
	}
	return len(calls)
}

// runsOn reports whether a reply has gone on for a line past its call. A small model makes up the result there.
func (d *Decider) runsOn(text, latest string) bool {
	if !strings.Contains(latest, "\n") || !d.doubts(event.QuotedCall) {
		return false
	}
	lines := text[:strings.LastIndex(text, "\n")]
	head := dialect.Named(d.State.Frame.Dialect).Decode(model.Reply{Text: lines}, d.State.Frame.Tools).Quoted
	// What seemed the end of a file may be the start of a block within it.
	return head != "" && !strings.Contains(head, "write_file")
}

func (d *Decider) strayed(text string) *event.Hint {
	// A small model starts a new file as an edit, and would have to write all of it twice.
	if d.State.Frame.Dialect == dialect.Blocks && d.doubts(event.NoSuchFile) {
		if path := dialect.EditBegun(text); path != "" && d.isNew(path) {
			return &event.Hint{Cause: event.NoSuchFile, Text: createInstead(path)}
		}
	}
	switch {
	case d.doubts(event.InventedResult) && rescue.Invents(text):
		return &event.Hint{Cause: event.InventedResult, Text: prompt.InventedResult()}
	case d.doubts(event.LoopingReply) && rescue.Loops(text):
		return &event.Hint{Cause: event.LoopingReply, Text: prompt.LoopingReply()}
	}
	return nil
}

// isNew is true of a file that the model may create. What may be known of one outside the workspace, or of a namesake, the gate decides.
func (d *Decider) isNew(path string) bool {
	if !slices.ContainsFunc(d.State.Frame.Tools, func(t event.ToolSpec) bool { return t.Name == "write_file" }) {
		return false
	}
	root, err := os.OpenRoot(d.Workspace)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(path, ":~$") && namesake(d.Workspace, path) == ""
}

func (d *Decider) show(delta model.Delta) {
	if delta.Thinking != "" {
		d.Live(event.Live{Phase: event.Thinking, Text: delta.Thinking})
	}
	if delta.Text != "" || delta.Thinking == "" {
		d.Live(event.Live{Phase: event.Writing, Text: delta.Text})
	}
}
