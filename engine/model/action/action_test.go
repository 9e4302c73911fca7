package action_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/action"
	"cinch/engine/model/scripted"
)

const (
	readA    = `{"action": "read", "arguments": {"path":"a"}}`
	list     = `{"action": "list", "arguments": {}}`
	answered = `{"action": "final_answer", "arguments": {"text":"Alpha."}}`
)

func tools() []event.ToolSpec {
	return []event.ToolSpec{
		{Name: "read", Description: "Read a file.", Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`)},
		{Name: "list", Parameters: json.RawMessage(`{"type":"object","properties":{"in":{"$ref":"#/$defs/p"}},"$defs":{"p":{"type":"string"}}}`)},
	}
}

func allows(t *testing.T, schema json.RawMessage, reply string) bool {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	value, unreadable := jsonschema.UnmarshalJSON(strings.NewReader(reply))
	compiler := jsonschema.NewCompiler()
	if err := errors.Join(err, unreadable, compiler.AddResource("action.json", document)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("action.json")
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Validate(value) == nil
}

func TestTheSchemaAllowsOnlyTheToolsWithTheirOwnArguments(t *testing.T) {
	for reply, want := range map[string]bool{
		readA: true, list: true, answered: true,
		`{"action":"read","arguments":{}}`:         false,
		`{"action":"erase","arguments":{}}`:        false,
		`{"action":"final_answer","arguments":{}}`: false,
	} {
		if allows(t, action.Schema(tools(), true), reply) != want {
			t.Errorf("%s: want %t", reply, want)
		}
	}
	if allows(t, action.Schema(tools(), false), answered) {
		t.Error("an answer is allowed where a call is due")
	}
}

func TestDecodeTakesOnlyAWholeAction(t *testing.T) {
	for text, want := range map[string]string{readA: ` [{ read {"path":"a"}}]`, answered: "Alpha. []"} {
		if got := action.Decode(model.Reply{Text: text}); fmt.Sprintf("%s %s", got.Text, got.Calls) != want {
			t.Errorf("%s became %q and %s", text, got.Text, got.Calls)
		}
	}
	for _, reply := range []model.Reply{
		{Text: readA, Cut: true}, {Text: "Words."}, {Text: "Like so: " + readA}, {Text: `{"skill":"none"}`}, {Text: `{"action":"read","arguments":"a"}`},
	} {
		if got := action.Decode(reply); got.Text != reply.Text || len(got.Calls) > 0 {
			t.Errorf("%+v became %q and %s", reply, got.Text, got.Calls)
		}
	}
}

func after(messages ...[]model.Message) model.Request {
	start := []model.Message{{Role: model.System, Content: "Help."}, {Role: model.User, Content: "What is in a?"}}
	return model.Request{Tools: tools(), Messages: append(start, slices.Concat(messages...)...)}
}

func read(path string) []model.Message {
	return []model.Message{
		{Role: model.Assistant, Calls: []model.Call{{ID: "c", Tool: "read", Args: json.RawMessage(`{"path":"` + path + `"}`)}}},
		{Role: model.Tool, Tool: "read", CallID: "c", Content: "alpha"},
	}
}

// exchange sends one request through Wrap to a model that says text.
func exchange(t *testing.T, request model.Request, text string) (sent model.Request, reply model.Reply, shown string) {
	t.Helper()
	plain := &scripted.Model{Steps: []scripted.Step{scripted.Say(text)}}
	reply, err := action.Wrap(plain).Chat(t.Context(), request, func(delta model.Delta) { shown += delta.Text })
	if err != nil {
		t.Fatal(err)
	}
	return plain.Requests[0], reply, shown
}

func TestAModelWithNoToolsCallsAndAnswers(t *testing.T) {
	first, reply, shown := exchange(t, after(), readA)
	if len(reply.Calls) != 1 || shown != "" || first.Tools != nil || !strings.Contains(first.Messages[0].Content, "- read: Read a file.") {
		t.Errorf("%+v gave %+v, and showed %q", first, reply, shown)
	}
	second, reply, shown := exchange(t, after(read("a"), []model.Message{{Role: model.User, Content: "Be brief."}}), answered)
	if reply.Text != "Alpha." || shown != reply.Text {
		t.Errorf("got %+v, and showed %q", reply, shown)
	}
	want := append(slices.Clone(first.Messages), model.Message{Role: model.Assistant, Content: readA}, model.Message{Role: model.User, Content: "Result of read:\nalpha\n\nBe brief."})
	if fmt.Sprint(second.Messages) != fmt.Sprint(want) {
		t.Errorf("sent %q, want %q", second.Messages, want)
	}
}

func TestASideRequestKeepsItsSchemaAndThePrefix(t *testing.T) {
	usual, _, _ := exchange(t, after(), answered)
	request := after()
	request.Format = json.RawMessage(`{"type":"object"}`)
	side, reply, _ := exchange(t, request, `{"skill":"none"}`)
	if !bytes.Equal(side.Format, request.Format) || side.Tools != nil || fmt.Sprint(side.Messages) != fmt.Sprint(usual.Messages) || reply.Text != `{"skill":"none"}` {
		t.Errorf("%+v gave %+v", side, reply)
	}
}

func TestACallCannotBeMadeThreeTimesRunning(t *testing.T) {
	usual, _, _ := exchange(t, after(), answered)
	for name, c := range map[string]struct {
		request model.Request
		allowed bool
	}{
		"once":                 {after(read("a")), true},
		"twice":                {after(read("a"), read("a")), false},
		"twice, then another":  {after(read("a"), read("a"), read("b")), true},
		"twice, then the user": {after(read("a"), read("a"), []model.Message{{Role: model.User, Content: "Again."}}), true},
	} {
		sent, _, _ := exchange(t, c.request, answered)
		if allows(t, sent.Format, readA) != c.allowed || !allows(t, sent.Format, list) || !allows(t, sent.Format, answered) {
			t.Errorf("%s: the schema is %s", name, sent.Format)
		}
		if sent.Messages[0].Content != usual.Messages[0].Content {
			t.Errorf("%s: the prefix changed", name)
		}
	}
}

func TestHalfAnActionIsNotShownAsWords(t *testing.T) {
	plain := &scripted.Model{Steps: []scripted.Step{func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{Text: readA[:20]}, model.ErrUnavailable
	}}}
	if reply, err := action.Wrap(plain).Chat(t.Context(), after(), func(model.Delta) {}); reply.Text != "" || !errors.Is(err, model.ErrUnavailable) {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

type onDemand struct {
	scripted.Model
	loaded bool
}

func (m *onDemand) Loaded(context.Context) bool { return m.loaded }
func (m *onDemand) Load(context.Context) error  { m.loaded = true; return nil }

func TestWrapForwardsLoading(t *testing.T) {
	loader := action.Wrap(new(onDemand)).(model.Loader)
	if loader.Loaded(t.Context()) || loader.Load(t.Context()) != nil || !loader.Loaded(t.Context()) {
		t.Error("the model behind the wrapper was not asked")
	}
	if !action.Wrap(new(scripted.Model)).(model.Loader).Loaded(t.Context()) {
		t.Error("a model that is always there counts as unloaded")
	}
}
