package tui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
)

func (s *screen) answered(want form.Answer) {
	s.t.Helper()
	want.Form = "f1"
	inputs := s.settle()
	if len(inputs) != 1 || inputs[0].Answer == nil {
		s.t.Fatalf("the agent got %+v; the screen:\n%s", inputs, s.text())
	}
	if !reflect.DeepEqual(*inputs[0].Answer, want) {
		s.t.Errorf("answer %#v, want %#v", *inputs[0].Answer, want)
	}
}

func fields(list ...form.Field) form.Form { return form.Form{Kind: form.Question, Fields: list} }

func TestEveryFieldType(t *testing.T) {
	abc := []string{"a", "b", "c"}
	for name, c := range map[string]struct {
		field form.Field
		keys  []string
		want  any
	}{
		"text":             {form.Field{Type: form.Text}, []string{"hi there"}, "hi there"},
		"text default":     {form.Field{Type: form.Text, Default: "x"}, nil, "x"},
		"default erased":   {form.Field{Type: form.Text, Default: "x"}, []string{"backspace"}, ""},
		"path":             {form.Field{Type: form.Path}, []string{"/a/b.csv"}, "/a/b.csv"},
		"multiline":        {form.Field{Type: form.Multiline}, []string{"a", "ctrl+j", "b"}, "a\nb"},
		"number":           {form.Field{Type: form.Number}, []string{"3.5"}, 3.5},
		"number default":   {form.Field{Type: form.Number, Default: 2e6}, nil, 2e6},
		"confirm":          {form.Field{Type: form.Confirm}, []string{"down"}, false},
		"confirm default":  {form.Field{Type: form.Confirm, Default: "no"}, nil, false},
		"choice":           {form.Field{Type: form.Choice, Options: abc}, []string{"down"}, "b"},
		"choice default":   {form.Field{Type: form.Choice, Options: abc, Default: "c"}, nil, "c"},
		"unlisted default": {form.Field{Type: form.Choice, Options: abc, Default: "z"}, nil, "z"},
		"choice other":     {form.Field{Type: form.Choice, Options: abc, Required: true}, []string{"up", "enter", "mine"}, "mine"},
		"other, then back": {form.Field{Type: form.Choice, Options: abc, Required: true}, []string{"up", "enter", "esc", "up"}, "c"},
		"multi":            {form.Field{Type: form.Multi, Options: abc}, []string{" ", "down", "down", " "}, []string{"a", "c"}},
		"multi default":    {form.Field{Type: form.Multi, Options: abc, Default: []any{"b"}}, nil, []string{"b"}},
		"multi other":      {form.Field{Type: form.Multi, Options: abc[:1]}, []string{" ", "down", " ", "enter", "mine"}, []string{"a", "mine"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.field.Name, c.field.Label = "x", "Which one?"
			open(t, asking(fields(c.field))...).shows("Which one?").press(c.keys...).press("enter").
				answered(form.Answer{Values: form.Values{"x": c.want}})
		})
	}
}

func TestValidationAndGoingBack(t *testing.T) {
	s := open(t, asking(fields(form.Field{Name: "n", Type: form.Number, Required: true}, form.Field{Name: "t", Type: form.Text}))...)
	s.press("enter").shows("an answer is required")
	s.press("x", "enter").shows("is not a number", "1 of 2")
	s.press("backspace", "4", "enter").shows("n → 4", "2 of 2")
	s.press("shift+tab", "2", "enter", "enter").shows("review", "n → 42", "t → (blank)")
	s.press("down", "enter", "0", "enter").shows("n → 420").press("enter").answered(form.Answer{Values: form.Values{"n": 420.0}})
}

func TestTabCompletesAPath(t *testing.T) {
	s := open(t, asking(fields(form.Field{Name: "x", Type: form.Path}))...)
	s.options.Workspace = t.TempDir()
	for _, folder := range []string{"data/runs-é", "data/runs-è", "data/r\u202e"} {
		if err := os.MkdirAll(filepath.Join(s.options.Workspace, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	tab := func() *screen {
		s.route(s.route(tea.KeyPressMsg{Code: tea.KeyTab})())
		return s
	}
	s.press("tab").shows("tab to answer").press("tab", "x")
	tab().shows("no file starts").press("backspace", "d").hides("no file starts")
	tab().shows("› data/")
	tab().shows("› data/runs-", "runs-è/ · runs-é/").press("é")
	tab().press("enter").answered(form.Answer{Values: form.Values{"x": "data/runs-é/"}})
}

func TestLongListsStayReachable(t *testing.T) {
	var options []string
	for i := range 12 {
		options = append(options, fmt.Sprintf("option %d %send%d", i, strings.Repeat("word ", 20), i))
	}
	for _, kind := range []form.Type{form.Choice, form.Multi} {
		s := open(t, asking(fields(form.Field{Name: "x", Type: kind, Options: options}))...).shows("options in all")
		for i := range options {
			s.shows(fmt.Sprintf("option %d ", i), fmt.Sprintf("end%d", i)).press("down")
		}
	}
}

func TestApproval(t *testing.T) {
	for name, c := range map[string]struct {
		covers string
		keys   []string
		want   form.Answer
	}{
		"once":       {"ls", []string{"enter"}, form.Answer{Values: form.Values{"approve": true}}},
		"session":    {"ls", []string{"down", "enter"}, form.Answer{Values: form.Values{"approve": true, "session": true}}},
		"no session": {"", []string{"down", "enter"}, form.Answer{Values: form.Values{"approve": false}}},
		"reason":     {"ls", []string{"up", "enter", "too wide", "enter"}, form.Answer{Values: form.Values{"approve": false, "reason": "too wide"}}},
		"declined":   {"ls", []string{"esc"}, form.Answer{Declined: true}},
	} {
		t.Run(name, func(t *testing.T) {
			open(t, asking(form.Approve("Run it?", "ls -l", "sh", c.covers))...).shows("Run it?", "$ ls -l").press(c.keys...).answered(c.want)
		})
	}
}

func TestApprovalShowsAllOfALongDiff(t *testing.T) {
	var diff string
	for i := range 60 {
		diff += fmt.Sprintf("+%s <%d>\n", strings.Repeat("x", 90), i)
	}
	s := open(t, asking(form.Approve("Write?", diff, "diff", ""))...).shows("↓ more")
	seen := s.text()
	for range 10 {
		seen += s.press("pgdown").shows("Yes, once").text()
	}
	s.hides("↓ more")
	for i := range 60 {
		if !strings.Contains(seen, fmt.Sprintf("<%d>", i)) {
			t.Errorf("the end of line %d was never shown", i)
		}
	}
}

func TestFormLeavesTheDraftItsKeys(t *testing.T) {
	s := open(t)
	s.agent.run = func(_ context.Context, _ engine.Input, o event.Observer) error {
		emit(o, asking(form.Quick("Name?", nil))...)
		return nil
	}
	s.press("go", "enter", "half a ").settle()
	s.press("thought").shows("› half a thought", "tab to answer")
	s.agent.inputs, s.agent.run = nil, nil
	s.press("tab", "Ada", "enter").answered(form.Answer{Values: form.Values{"answer": "Ada"}})
	s.shows("› half a thought")
}

func TestTypingCannotApprove(t *testing.T) {
	open(t, asking(form.Approve("Run it?", "ls", "sh", ""))...).press("just wait", "enter").sent("just wait")
}

func TestRefusedAnswerKeepsTheForm(t *testing.T) {
	s := open(t, asking(form.Quick("Name?", nil))...)
	s.agent.run = func(context.Context, engine.Input, event.Observer) error {
		return &engine.InputError{Reason: "not now"}
	}
	s.press("Ada", "enter").settle()
	s.shows("not now", "Name?", "› Ada")
}

func TestAnsweredFormIsNotRestored(t *testing.T) {
	for _, after := range []event.Body{event.Answer{}, event.Result{Call: "c1"}} {
		open(t, append(asking(form.Quick("Name?", nil)), after)...).hides("Name?").shows("/continue")
	}
}

func TestUnloadDoesNotFinishTheTask(t *testing.T) {
	open(t, event.User{Text: "do it"}, event.End{Reason: event.Interrupted}, event.Unload{Skill: "a"}, event.End{Reason: event.Done}).
		press("/continue", "enter").sent("")
}

func TestStepLimitOffersToGoOn(t *testing.T) {
	history := []event.Body{event.User{Text: "do it"}, event.End{Reason: event.StepLimit}}
	open(t, history...).shows("Go on for 15 more steps").press("enter").sent("")
	s := open(t, history...).press("esc").hides("Go on for")
	s.sent()
	s.press("/continue", "enter").sent("")
}
