package engine_test

import (
	"errors"
	"testing"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/tool"
)

func TestAWaitingFormComesBackWithNoModelCall(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	asked := r.run(event.Waiting, text("hello"), call("ask_user", `{"question":"Which?","options":["red","blue"]}`))
	r.equal(asked.Form.Fields, []form.Field{{Name: "answer", Label: "Which?", Type: form.Choice, Options: []string{"red", "blue"}, Required: true}})
	r.equal(r.run(event.Waiting, engine.Input{}).Form, asked.Form)
	r.equal(len(r.model.Requests), 1)
	r.run(event.Done, answer(form.Values{"answer": "something greenish"}), say("ok"))
	r.has(r.newest(), "something greenish")
}

func TestAnswersAreCheckedAndDefaultsFilledIn(t *testing.T) {
	r := newRig(t, nil)
	r.run(event.Waiting, text("hello"), call("ask_user", `{"fields":[
		{"name":"n","type":"number","required":true}, {"name":"ok","type":"confirm","default":true}, {"name":"where","type":"path"},
		{"name":"tags","type":"multi","options":["a","b"]}, {"name":"size","options":["S","L"],"default":"L"}, {"name":"why","type":"multiline"}]}`))
	before := len(r.events)
	for problem, given := range map[string]form.Answer{
		"required":        {},
		"not a number":    {Values: form.Values{"n": "many"}},
		`no field "typo"`: {Values: form.Values{"n": 1.0, "typo": 1.0}},
		"neither true":    {Values: form.Values{"n": 1.0, "ok": "perhaps"}},
		"not f0":          {Form: "f0", Declined: true},
	} {
		_, err := r.try(t.Context(), engine.Input{Answer: &given})
		var refused *engine.InputError
		if !errors.As(err, &refused) {
			t.Fatalf("%v was accepted", given)
		}
		r.has(refused.Reason, problem)
		r.equal(len(r.events), before)
	}
	r.run(event.Done, answer(form.Values{"n": "2.5", "tags": []any{"B", "other"}, "why": "a\nb"}), say("ok"))
	r.equal(string(last[event.Result](r).Data), `{"n":2.5,"ok":true,"size":"L","tags":["b","other"],"why":"a\nb"}`)
}

func TestDecliningAndMovingOn(t *testing.T) {
	r := newRig(t, nil)
	ask := call("ask_user", `{"question":"Name?"}`)
	r.run(event.Waiting, text("hello"), ask)
	r.run(event.Waiting, engine.Input{Answer: &form.Answer{Declined: true}}, ask)
	r.equal(last[event.Result](r).ErrorCode, tool.Declined)
	r.run(event.Done, text("never mind"), say("ok"))
	r.everyCallHasOneResult()
}

func TestAWriteShowsItsDiffAndWaits(t *testing.T) {
	r := newRig(t, map[string]string{"a.txt": "old\n"})
	edit := call("edit_file", `{"path":"a.txt","old":"old","new":"new"}`)
	r.has(r.run(event.Waiting, text("go"), edit).Form.Detail, "-old\n+new\n")
	r.run(event.Waiting, answer(form.Values{"approve": false, "reason": "keep it old"}), edit)
	r.has(r.newest(), tool.Denied, "keep it old")
	r.equal(r.read("a.txt"), "old\n")
	r.run(event.Done, answer(form.Values{"approve": true}), say("ok"))
	r.equal(r.read("a.txt"), "new\n")
}

func TestAYesCoversOnlyTheDiffThatWasShown(t *testing.T) {
	r := newRig(t, map[string]string{"a.txt": "old\n"})
	r.run(event.Waiting, text("go"), call("edit_file", `{"path":"a.txt","old":"old","new":"new"}`))
	r.write("a.txt", "bold\n")
	r.has(r.run(event.Waiting, answer(form.Values{"approve": true})).Form.Detail, "+bnew")
	r.equal(r.read("a.txt"), "bold\n")
}

func TestAYesForTheSessionCoversThatCommandAlone(t *testing.T) {
	r := newRig(t, nil)
	same := call("shell", `{"command":"echo x >> log"}`)
	r.run(event.Waiting, text("go"), same)
	r.run(event.Waiting, answer(form.Values{"approve": true}), same)
	other := r.run(event.Waiting, answer(form.Values{"approve": true, "session": true}), same, call("shell", `{"command":"echo x >> log; rm log"}`))
	r.equal(other.Form.Detail, "echo x >> log; rm log")
	r.equal(r.read("log"), "x\nx\nx\n")
}

func TestYesRunsNoCommandWithoutASandboxUnlessToldTo(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes, r.tools.Unconfined = true, false
	r.has(r.run(event.Waiting, text("go"), call("shell", `{"command":"touch x"}`)).Form.Title, "--unconfined")
}

func TestFilesThatBindTheAgentNeedAPersonalYes(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	for _, path := range []string{".git/hooks/pre-commit", ".cinch/config.yaml", "sub/.GIT/config"} {
		r.run(event.Waiting, text("go"), call("write_file", `{"path":"`+path+`","content":"x"}`))
	}
}

func TestAnOptionMayBeANumberOrALabelledValue(t *testing.T) {
	r := newRig(t, nil)
	end := r.run(event.Waiting, text("go"),
		call("ask_user", `{"fields":[{"name":"size","options":[{"id":1}]}]}`),
		call("ask_user", `{"fields":[{"name":"size","options":[41,{"label":"Large","value":"l"},{"value":"xl"}]}]}`))
	r.has(r.newest(), "a list of texts")
	r.equal(end.Form.Fields[0].Options, []string{"41", "Large", "xl"})
}

func TestTheUserIsNotAskedAfterAFailedCallOfTheSameReply(t *testing.T) {
	const question = `{"question":"Which of its lines?"}`
	r := newRig(t, nil)
	r.run(event.Waiting, text("go"), call("read_file", `{"path":"none.txt"}`, "ask_user", question), call("ask_user", question))
	r.has(r.newest(), "was not asked")
}
