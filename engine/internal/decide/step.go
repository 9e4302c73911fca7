// Package decide asks the model: for a step, for a choice, and again when a reply cannot be used.
package decide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/task"
	"cinch/engine/internal/workspace"
	"cinch/engine/model/dialect"
	"cinch/engine/prompt"
)

// Decider turns the model's replies into events. It commits none.
type Decider struct {
	State     *task.State
	Server    *Server
	Workspace string
	Live      func(event.Live)
	Think     bool
	// Rescue recovers calls that were written as text, and Repair asks again for a reply that cannot be used.
	Rescue, Repair bool
	// Spell decodes the name of a call's tool. It may be nil.
	Spell func(context.Context, event.Call) event.Call
}

const reloaded = "the server had unloaded the model"

// Step asks the model once. It returns the reply with its calls, or with the hint that asks for another.
// Beside an error it returns what the user has already seen.
func (d *Decider) Step(ctx context.Context) ([]event.Body, error) {
	missed := d.State.Cache.Miss
	if d.Server.load(ctx, d.Live) && d.State.Cache.Tokens > 0 {
		missed = reloaded
	}
	d.Live(d.reading(missed))
	answer, err := d.listen(ctx)
	if cache := d.State.Cache; missed == "" {
		d.Server.meter.note(d.Server.Model.Traits(), d.Server.SpeedFolder, answer.Usage, cache.Tokens)
	}
	reply := event.Reply{
		Step: d.State.Task.Steps + 1, Text: answer.Text, Thinking: answer.Thinking, Cut: answer.Cut, Rescued: answer.rescued,
		Usage: answer.Usage, CacheMiss: d.whyMissed(missed, answer.Usage),
	}
	if err != nil && reply.Text == "" && reply.Thinking == "" {
		return nil, err
	}
	if reply.Partial = err != nil; reply.Partial {
		return []event.Body{reply}, err
	}
	if hint := d.judge(answer); hint != nil {
		reply.Text, reply.Kept = answer.written, d.kept(answer, hint.Cause)
		reply.Botched = strings.TrimSpace(reply.Text) != ""
		if err := d.hopeless(hint.Cause); err != nil {
			return []event.Body{reply}, err
		}
		return []event.Body{reply, *hint}, nil
	}
	var calls []event.Call
	for _, made := range answer.Calls {
		call := event.Call{Tool: made.Tool, Args: made.Args, Origin: event.ByModel}
		if d.Spell != nil {
			call = d.Spell(ctx, call)
		}
		calls = append(calls, call)
	}
	return append([]event.Body{reply}, d.State.Calls.New(calls...)...), nil
}

// judge returns a hint if a reply cannot be used. It goes by the reply's form alone.
func (d *Decider) judge(answer heard) *event.Hint {
	switch {
	case answer.Cut:
		return &event.Hint{Cause: event.CutReply, Text: prompt.CutReply(prompt.OutputCap(d.State.Frame))}
	case answer.Malformed != "":
		return &event.Hint{Cause: event.BotchedCall, Text: prompt.BotchedCall(answer.Malformed)}
	case len(answer.Calls) == 0 && answer.strayed != nil:
		return answer.strayed
	case len(answer.Calls) == 0 && strings.TrimSpace(answer.Text) == "":
		return &event.Hint{Cause: event.EmptyReply, Text: prompt.EmptyReply()}
	case answer.Quoted != "" && d.doubts(event.QuotedCall):
		return &event.Hint{Cause: event.QuotedCall, Text: prompt.QuotedCall()}
	case answer.Imitation != "" && d.doubts(event.UnknownBlock):
		return &event.Hint{Cause: event.UnknownBlock, Text: prompt.BotchedCall(answer.Imitation)}
	}
	futile := len(answer.Calls) > 0
	for _, call := range answer.Calls {
		command := event.Call{Args: call.Args}.Subject()
		if call.Tool == "shell" && d.doubts(event.BadScript) && workspace.ParseShell(command) != nil {
			return &event.Hint{Cause: event.BadScript, Text: prompt.BadScript(command)}
		}
		futile = futile && d.State.Task.Progress.Futile(task.Key(call.Tool, call.Args))
	}
	if futile && d.mayDoubt() {
		return &event.Hint{Cause: event.RepeatedCall, Text: prompt.RepeatedCall()}
	}
	return nil
}

// kept is what the model is shown of a reply that was discarded. It sees its own block, or it would not know what to correct.
// It sees no call in a foreign form and no text that ran away, which it would copy.
func (d *Decider) kept(answer heard, cause event.Cause) string {
	switch {
	case d.State.Frame.Dialect == dialect.Native:
	case cause == event.QuotedCall:
		return answer.Quoted
	case cause == event.RepeatedCall, cause == event.UnknownBlock, cause == event.BotchedCall && answer.Malformed != prompt.MalformedCall():
		return answer.written
	}
	return ""
}

// doubts is true once for each fault that may be no fault. If the model then does the same again, it means it.
func (d *Decider) doubts(cause event.Cause) bool {
	return d.mayDoubt() && !slices.Contains(d.State.Task.Trouble.Discarded, cause)
}

// mayDoubt is false on the last try, so that no task is handed over for a reply that may be right.
func (d *Decider) mayDoubt() bool { return d.Repair && len(d.State.Task.Trouble.Discarded) < 2 }

// hopeless fails if another try would be of no use.
func (d *Decider) hopeless(cause event.Cause) error {
	switch {
	case cause == event.CutReply && slices.Contains(d.State.Task.Trouble.Discarded, cause):
		const advice = "ask for less at a time, or raise --max-reply or --context"
		return fmt.Errorf("the model's reply was cut off twice, at %d tokens or at the end of the window; %s", prompt.OutputCap(d.State.Frame), advice)
	case cause != event.CutReply && !d.Repair:
		return fmt.Errorf("the model's reply could not be used: %s", cause.Discards())
	}
	return nil
}

// Nudge tells a model that its last call brought nothing new.
func (d *Decider) Nudge() []event.Body {
	switch progress := d.State.Task.Progress; {
	case !d.Repair:
	case progress.Repeated:
		return []event.Body{event.Hint{Cause: event.SameResult, Text: prompt.SameResult()}}
	case progress.Unmended:
		return []event.Body{event.Hint{Cause: event.SameResult, Text: prompt.SameFailure()}}
	}
	return nil
}

// whyMissed adds the causes of a cache miss that only the server's figures show.
func (d *Decider) whyMissed(known string, usage event.Usage) string {
	const reloadMillis = 2000
	switch sent := d.State.Cache.Tokens; {
	case known != "" || sent == 0:
		return known
	case usage.LoadMillis > reloadMillis:
		return reloaded
	case usage.CachedTokens != nil && *usage.CachedTokens < sent/2:
		return "the server dropped it, perhaps for another client"
	}
	return ""
}
