package tui

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
)

// fakeAgent records its inputs, and answers each with run or with a plain end.
type fakeAgent struct {
	inputs []engine.Input
	mode   engine.Mode
	run    func(context.Context, engine.Input, event.Observer) error
}

func (a *fakeAgent) Run(ctx context.Context, in engine.Input, o event.Observer) error {
	a.inputs = append(a.inputs, in)
	if a.run != nil {
		return a.run(ctx, in, o)
	}
	if in.Answer != nil {
		emit(o, event.Answer{Answer: *in.Answer})
	}
	emit(o, event.End{Reason: event.Done})
	return nil
}

func (*fakeAgent) SkillNames(context.Context) ([]string, error) {
	return []string{"batch-qc", "help", "job-runner"}, nil
}

func (a *fakeAgent) Mode() engine.Mode { return a.mode }

func (a *fakeAgent) SetMode(mode engine.Mode) { a.mode = mode }

func (*fakeAgent) Standing() engine.Standing { return engine.Standing{} }

func emit(o event.Observer, bodies ...event.Body) {
	for _, body := range bodies {
		o.Event(event.Event{Body: body})
	}
}

func call(id, tool, subject string) event.Call {
	args, _ := json.Marshal(struct{ Path string }{subject})
	return event.Call{ID: id, Tool: tool, Args: args, Origin: event.ByModel}
}

func success(id string, effects event.Effects) event.Result {
	return event.Result{Call: id, Envelope: event.Envelope{Success: true}, Effects: effects}
}

// asking is a history that a crash cut off just after an Ask.
func asking(f form.Form) []event.Body {
	f.ID = "f1"
	return []event.Body{event.User{Text: "do it", MaxSteps: 15}, call("c1", "ask_user", ""), event.Ask{Call: "c1", Form: f}}
}

// screen drives the model without a terminal.
type screen struct {
	*model
	t     testing.TB
	agent *fakeAgent
	// output is what was meant for the terminal itself.
	output []tea.Msg
}

func open(t testing.TB, history ...event.Body) *screen {
	return openWithDraft(t, "", history...)
}

func openWithDraft(t testing.TB, draft string, history ...event.Body) *screen {
	agent := &fakeAgent{}
	o := Options{Agent: agent, Session: "s1", Model: "tiny", Window: 8000, MaxSteps: 15, Draft: draft}
	for i, body := range history {
		o.History = append(o.History, event.Event{Seq: i + 1, Body: body})
	}
	s := &screen{model: newModel(t.Context(), o), t: t, agent: agent}
	s.route(s.listSkills()())
	return s.resize(80, 24)
}

func (s *screen) resize(width, height int) *screen {
	s.route(tea.WindowSizeMsg{Width: width, Height: height})
	s.View()
	return s
}

// press takes names of keys, and types whatever is not one.
func (s *screen) press(keys ...string) *screen { return s.strike(func(tea.Cmd) {}, keys) }

// do is press, and also carries out what each key sets off.
func (s *screen) do(keys ...string) *screen {
	s.ticking = true
	return s.strike(s.carryOut, keys)
}

func (s *screen) carryOut(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, part := range msg {
			s.carryOut(part)
		}
	case then, progressMsg:
		s.carryOut(s.route(msg))
	default:
		s.output = append(s.output, msg)
	}
}

func (s *screen) strike(after func(tea.Cmd), keys []string) *screen {
	named := map[string]tea.KeyPressMsg{
		"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab},
		"up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown}, "pgup": {Code: tea.KeyPgUp}, "pgdown": {Code: tea.KeyPgDown},
		"left": {Code: tea.KeyLeft}, "f1": {Code: tea.KeyF1},
		"backspace": {Code: tea.KeyBackspace}, "shift+tab": {Code: tea.KeyTab, Mod: tea.ModShift},
		"shift+enter": {Code: tea.KeyEnter, Mod: tea.ModShift}, "alt+enter": {Code: tea.KeyEnter, Mod: tea.ModAlt},
	}
	for _, name := range keys {
		if key, ok := named[name]; ok {
			after(s.route(key))
		} else if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
			after(s.route(tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}))
		} else {
			for _, r := range name {
				after(s.route(tea.KeyPressMsg{Code: r, Text: string(r)}))
			}
		}
		s.View()
	}
	return s
}

// settle lets the agent finish, and returns all that it has been given.
func (s *screen) settle() []engine.Input {
	for s.job != nil {
		s.route(s.job.next())
	}
	return s.agent.inputs
}

func (s *screen) text() string { return ansi.Strip(s.View().Content) }

func (s *screen) shows(wanted ...string) *screen {
	s.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(s.text(), want) {
			s.t.Fatalf("no %q on screen:\n%s", want, s.text())
		}
	}
	return s
}

func (s *screen) hides(unwanted string) *screen {
	s.t.Helper()
	if strings.Contains(s.text(), unwanted) {
		s.t.Fatalf("%q is on screen:\n%s", unwanted, s.text())
	}
	return s
}

// sent checks the texts that the agent has been given.
func (s *screen) sent(wanted ...string) {
	s.t.Helper()
	inputs := s.settle()
	if len(inputs) != len(wanted) {
		s.t.Fatalf("the agent got %+v, want %q", inputs, wanted)
	}
	for i, want := range wanted {
		if inputs[i].Text != want {
			s.t.Errorf("input %d is %q, want %q", i, inputs[i].Text, want)
		}
	}
}
