package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/internal/demand"
	"cinch/engine/prompt"
	"cinch/skills"
)

// opening is the events that an input becomes. They are committed together, so
// a refused input leaves no trace. end is set when the input needs no model.
type opening struct {
	events []event.Body
	end    *event.End
}

func (s *Session) accept(ctx context.Context, input Input) (opening, error) {
	text := strings.TrimSpace(input.Text)
	if input.Command != "" || input.Compact {
		return s.acceptAside(ctx, input)
	}
	if name, ok := unloadCommand(text); ok {
		return s.acceptUnload(name)
	}
	if text == undoCommand {
		return s.acceptUndo(ctx)
	}
	if s.state.task.handover != nil && (input.Answer != nil || !strings.HasPrefix(text, "/")) {
		return s.acceptHandover(input.Answer, text)
	}
	var events []event.Body
	switch {
	case input.Answer != nil:
		answer, err := s.checkAnswer(*input.Answer)
		if err != nil {
			return opening{}, err
		}
		if call := s.state.waiting(); answer.Yes(form.ApproveField) && answer.Yes(form.WorkspaceField) && call.ask.Otherwise != nil {
			if err := s.config.Tools.Keeper.Grant(ctx, *call.ask.Otherwise.Refusal); err != nil {
				return opening{}, err
			}
		}
		events = append(events, event.Answer{Answer: answer})
	case text != "":
		events = s.state.abandonCalls("the user sent a new request instead")
	case s.state.task.request == "":
		return opening{}, &InputError{"there is nothing to go on with; give a request"}
	case !s.NeedsModel(input):
		return opening{}, nil
	default:
		events = append(events, event.Resume{MaxSteps: s.config.MaxSteps})
	}
	frame, err := s.reframe(ctx)
	if err != nil {
		return opening{}, err
	}
	events = append(events, frame...)
	if text == "" {
		return opening{events: events}, nil
	}
	system := s.state.frame.System
	if len(frame) > 0 {
		system = frame[0].(event.Frame).System
	}
	recalled, err := s.recall(ctx, system, text)
	if err != nil {
		return opening{}, err
	}
	task, err := s.beginTask(ctx, text, input.Attachment)
	if err != nil {
		return opening{}, err
	}
	return opening{events: slices.Concat(events, task[:1], recalled, task[1:])}, nil
}

func (s *Session) checkAnswer(answer form.Answer) (form.Answer, error) {
	waiting := s.state.form()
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

// acceptHandover retries, guides or stops. Text is guidance rather than a new request, so that the task's flow still binds.
func (s *Session) acceptHandover(given *form.Answer, text string) (opening, error) {
	answer := form.Answer{Form: s.state.task.handover.Form.ID}
	if given != nil {
		var err error
		if answer, err = s.checkAnswer(*given); err != nil {
			return opening{}, err
		}
	}
	action := answer.Text(form.ActionField)
	events := []event.Body{event.Answer{Answer: answer}, event.Resume{MaxSteps: s.config.MaxSteps}}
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

// reframe returns a new frame only when the old one cannot serve, since it costs the server its cache.
func (s *Session) reframe(ctx context.Context) ([]event.Body, error) {
	old := s.state.frame
	frame := event.Frame{Model: s.model.Name(), Window: s.model.Window(), Tools: s.tools.Specs()}
	if old.Model == frame.Model && old.Window == frame.Window && old.Plans() == s.plansFirst() {
		if sameJSON(old.Tools, frame.Tools) {
			return nil, nil
		}
		frame.Menu, frame.System, frame.Examples = old.Menu, old.System, old.Examples
		return []event.Body{frame}, nil
	}
	menu, err := s.menu(ctx)
	if err != nil {
		return nil, err
	}
	frame.Menu, frame.System = menu, prompt.SystemFor(frame.Window, menu, s.config.Notes)
	if s.plansFirst() {
		frame.System, frame.Examples = prompt.Planner(frame.Window, menu, s.config.Notes)
	}
	if instructions, _ := s.instructions(); instructions != "" {
		frame.System += "\n\n" + instructions
	}
	return []event.Body{frame}, nil
}

// beginTask records a request, and after it the calls that ground it and load the skills that it names.
func (s *Session) beginTask(ctx context.Context, text, attachment string) ([]event.Body, error) {
	named, err := s.namedSkills(ctx, text)
	if err != nil {
		return nil, err
	}
	edited, err := s.editedSkills(ctx, named)
	if err != nil {
		return nil, err
	}
	request := event.User{Text: text, Attachment: attachment, MaxSteps: s.config.MaxSteps}
	// What follows a skill's name is for the skill to interpret.
	if len(named) == 0 && (s.aids(aidChecklist) || s.aids(aidReview)) {
		request.Parts, request.Scope = demand.Parts(text, s.exists), demand.Scope(text, s.exists)
	}
	var grounding []event.Call
	search := s.toolSearch(ctx, text)
	switch {
	case !s.aids(aidGrounding):
	case s.plansFirst() && len(named)+len(search) == 0:
		grounding = s.surveyCalls(text)
	default:
		grounding = groundingCalls(s.config.Tools.Workspace, text)
	}
	events := []event.Body{request}
	for _, call := range named {
		events = append(events, event.Choice{Skill: call.Subject(), How: event.Named})
	}
	return append(events, s.state.newCalls(slices.Concat(grounding, search, edited, named)...)...), nil
}

func (s *Session) acceptUnload(name string) (opening, error) {
	var events []event.Body
	var loaded, dropped []string
	for _, skill := range s.state.loaded {
		loaded = append(loaded, skill.Name)
	}
	loaded = append(loaded, s.state.found...)
	for _, one := range loaded {
		if name == "" || skills.KeyOf(name) == skills.KeyOf(one) {
			events, dropped = append(events, event.Unload{Skill: one, Text: prompt.Unloaded(one)}), append(dropped, one)
		}
	}
	switch {
	case s.state.waiting() != nil:
		return opening{}, &InputError{"answer or decline the waiting form first"}
	case len(loaded) == 0:
		return opening{}, &InputError{"no skill is loaded"}
	case len(dropped) == 0:
		return opening{}, &InputError{fmt.Sprintf("%s is not loaded; these are: %s", name, strings.Join(loaded, ", "))}
	}
	return opening{events, &event.End{Reason: event.Done, Text: "Unloaded " + strings.Join(dropped, ", ") + "."}}, nil
}

// sameJSON compares as the journal would store them, since a frame that was read back has been through that.
func sameJSON(a, b []event.ToolSpec) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}
