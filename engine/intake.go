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
	"cinch/engine/internal/brief"
	"cinch/engine/prompt"
	"cinch/engine/tool/builtin"
	"cinch/skills"
)

// intake turns the user's input into events.
type intake struct{ *Session }

// opening is the events that an input becomes. end is set when the input needs no model.
type opening struct {
	events []event.Body
	end    *event.End
}

// accept commits an input's events together, so that one which is refused leaves no trace.
func (in intake) accept(ctx context.Context, input Input) (*event.End, error) {
	if in.config.Remote != nil && in.NeedsModel(input) && input.Command == "" {
		in.config.Remote.Wait(ctx)
	}
	if err := cmp.Or(in.journal.commitEach(ctx, in.runner.Watch.AfterDeath), in.tools.Update(ctx)); err != nil {
		return nil, err
	}
	opened, err := in.open(ctx, input)
	if err != nil {
		return nil, err
	}
	return opened.end, in.journal.Commit(ctx, opened.events...)
}

func (in intake) open(ctx context.Context, input Input) (opening, error) {
	text, own := strings.TrimSpace(input.Text), commands{in.state}
	name, unloads := unloadCommand(text)
	switch {
	case (input.Command != "" || input.Compact) && in.state.Form() != nil:
		return opening{}, errFormWaits
	case input.Compact:
		return own.compact(in.compaction(true))
	case input.Command != "":
		frame, err := in.reframe(ctx)
		call := in.state.Calls.New(builtin.ShellCall(input.Command, event.ByUser))
		return opening{events: slices.Concat(in.state.Calls.Abandon("cinch stopped"), frame, call)}, err
	case unloads:
		return own.unload(name)
	case isCheckpointCommand(text) || input.Rewind > 0:
		return undoer{state: in.state, tracker: in.config.Tools.Tracker}.run(ctx, input)
	case in.state.Task.Handover != nil && (input.Answer != nil || !strings.HasPrefix(text, "/")):
		return in.afterHandover(input.Answer, text)
	case input.Answer == nil && text == "" && in.state.Task.Request == "":
		return opening{}, &InputError{"there is nothing to go on with; give a request"}
	case !in.NeedsModel(input):
		return opening{}, nil
	}
	events, err := in.settle(ctx, input.Answer, text)
	if err != nil {
		return opening{}, err
	}
	frames, err := in.reframe(ctx)
	if err != nil || text == "" {
		return opening{events: append(events, frames...)}, err
	}
	frame := in.state.Frame
	if len(frames) > 0 {
		frame = frames[0].(event.Frame)
	}
	request, err := in.request(ctx, frame, text, input.Attachment)
	return opening{events: slices.Concat(events, frames, request)}, err
}

// settle deals with what was going on before the input.
func (in intake) settle(ctx context.Context, given *form.Answer, text string) ([]event.Body, error) {
	if given == nil && text != "" {
		return in.state.Calls.Abandon("the user sent a new request instead"), nil
	}
	if given == nil {
		return []event.Body{event.Resume{MaxSteps: in.config.MaxSteps}}, nil
	}
	answer, err := in.checkAnswer(*given)
	if err != nil {
		return nil, err
	}
	if call := in.state.Calls.Waiting(); answer.Yes(form.ApproveField) && answer.Yes(form.WorkspaceField) {
		grant := call.Ask.Lasting
		if call.Ask.Otherwise != nil {
			grant = call.Ask.Otherwise.Refusal
		}
		if grant != nil {
			err = in.config.Tools.Keeper.Grant(ctx, *grant)
		}
	}
	return []event.Body{event.Answer{Answer: answer}}, err
}

func (in intake) checkAnswer(answer form.Answer) (form.Answer, error) {
	waiting := in.state.Form()
	if waiting == nil {
		return answer, &InputError{"no form is waiting for an answer"}
	}
	if answer.Form != "" && answer.Form != waiting.ID {
		return answer, &InputError{fmt.Sprintf("the form that waits is %s, not %s", waiting.ID, answer.Form)}
	}
	if answer.Declined {
		return form.Answer{Form: waiting.ID, Declined: true}, nil
	}
	values, err := waiting.Check(answer.Values)
	if err != nil {
		return answer, &InputError{fmt.Sprintf("answer to form %s: %v", waiting.ID, err)}
	}
	return form.Answer{Form: waiting.ID, Values: values}, nil
}

// afterHandover retries, guides or stops. Text is guidance rather than a new request, so that the task's flow still binds.
func (in intake) afterHandover(given *form.Answer, text string) (opening, error) {
	answer := form.Answer{Form: in.state.Task.Handover.Form.ID}
	if given != nil {
		var err error
		if answer, err = in.checkAnswer(*given); err != nil {
			return opening{}, err
		}
	}
	action := answer.Text(form.ActionField)
	events := []event.Body{event.Answer{Answer: answer}, event.Resume{MaxSteps: in.config.MaxSteps}}
	if answer.Declined || action == form.Stop {
		return opening{events, &event.End{Reason: event.Handoff, Text: "Stopped, as you chose. The task is not done."}}, nil
	}
	if action == form.Retry || action == form.Guide {
		action = ""
	}
	guidance := strings.Join(strings.Fields(action+" "+answer.Text(form.GuidanceField)), " ")
	guidance = cmp.Or(strings.TrimSpace(guidance+"\n"+text), "Try again.")
	return opening{events: append(events, event.Hint{Cause: event.Guidance, Text: "The user says: " + guidance})}, nil
}

// request starts a task: the user's words, what is recalled for them, and the calls that ground them and load the skills that they name.
func (in intake) request(ctx context.Context, frame event.Frame, text, attachment string) ([]event.Body, error) {
	named, err := in.library.Named(ctx, text)
	if skills.IsRefusal(err) {
		if missing, ok := errors.AsType[*skills.NotFoundError](err); ok {
			return nil, unknownName{&InputError{err.Error()}, missing}
		}
		return nil, &InputError{err.Error()}
	} else if err != nil {
		return nil, err
	}
	edited, err := in.library.Edited(ctx, named)
	if err != nil {
		return nil, err
	}
	world := in.config.Tools
	recalled, err := brief.Recall(ctx, in.state, frame, world.Workspace, world.Memory, text)
	if err != nil {
		return nil, err
	}
	events := append([]event.Body{event.User{Text: text, Attachment: attachment, MaxSteps: in.config.MaxSteps, Check: in.config.Check}}, recalled...)
	for _, call := range named {
		events = append(events, event.Choice{Skill: call.Subject(), How: event.Named})
	}
	calls, leftOut := brief.Attach(world, text, frame.Window, prompt.ResultBudget(frame.Window, in.decider.KnownSpeed()))
	events = append(events, leftOut...)
	if in.config.aids(aidGrounding) {
		calls = append(brief.Ground(world.Workspace, text, calls), calls...)
	}
	if in.config.aids(aidSelection) {
		calls = append(calls, in.tools.Search(ctx, text)...)
	}
	return append(events, in.state.Calls.New(slices.Concat(calls, edited, named)...)...), nil
}
