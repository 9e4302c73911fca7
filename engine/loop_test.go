package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model"
	"cinch/engine/model/scripted"
	"cinch/engine/tool"
)

func TestACallsResultReachesTheModel(t *testing.T) {
	r := newRig(t, map[string]string{"a.txt": "alpha\n"})
	end := r.run(event.Done, text("hello"), call("read_file", `{"path":"a.txt"}`), say("It says alpha."))
	r.equal(end.Text, "It says alpha.")
	messages := r.lastRequest().Messages
	r.equal(len(messages), 4)
	r.equal(messages[3], model.Message{Role: model.Tool, Content: "alpha\n", CallID: messages[2].Calls[0].ID, Tool: "read_file"})
	r.equal(r.lastRequest().MaxTokens, 2048)
	r.has(messages[0].Content, "Never do a specialised procedure from memory", "[data] - batch-qc: ")
}

func TestASmallWindowGetsASmallerOutputCap(t *testing.T) {
	r := newRig(t, nil)
	r.model.Tokens = 4096
	r.run(event.Done, text("hello"), say("hi"))
	r.equal(r.lastRequest().MaxTokens, 1024)
}

func TestEachRequestExtendsTheLast(t *testing.T) {
	r := newRig(t, map[string]string{"a.txt": "alpha\n"})
	r.run(event.Waiting, text("look at a.txt"), say(""), call("note", `{"text":"x"}`, "shell", `{"command":"true"}`, "read_file", `{"path":"a.txt"}`))
	r.write(".agents/skills/late/SKILL.md", skillFile("late", "Arrives in mid-session.", "Be late."))
	r.refresh()
	r.run(event.Done, engine.Input{Text: "and then b", Answer: &form.Answer{Values: form.Values{"approve": true}}}, say("one"))
	r.has(r.newest(), "and then b", "The skill menu changed", "late: Arrives")
	r.run(event.Failed, text("/late now"))
	r.run(event.Done, text("/unload late"))
	r.run(event.Done, text("again"), say("two"))
	r.eachRequestExtendsTheLast()
	r.everyCallHasOneResult()
	for i, message := range r.lastRequest().Messages {
		r.equal(message.Role == model.System, i == 0)
	}
}

func TestBadCallsBecomeResults(t *testing.T) {
	r := newRig(t, nil)
	for _, c := range []struct{ tool, args, code, advice string }{
		{"fetch_url", `{}`, tool.UnknownTool, "read_file, write_file"},
		{"read_file", `{}`, tool.BadArgs, "read_file(path: string"},
		{"read_file", `{"path":[7]}`, tool.BadArgs, "path: got array, want string"},
		{"read_file", `{"path":"a","lines":3}`, tool.BadArgs, "'lines' not allowed"},
		{"skill_search", `{"mode":"load","query":"x"}`, tool.BadArgs, "'search', 'select'"},
		{"ask_user", `{"fields":[{"name":"a","type":"choice"}]}`, tool.BadArgs, "needs options"},
	} {
		result := r.use(c.tool, c.args)
		r.equal(result.ErrorCode, c.code)
		r.has(r.newest(), c.code, c.advice)
	}
	r.equal(r.use("search_files", `{"pattern":null}`).Success, true)
}

func TestTheStepLimitStopsAndGoingOnRenewsIt(t *testing.T) {
	r := newRig(t, nil)
	r.config.MaxSteps = 2
	note := call("note", `{"text":"x"}`)
	r.run(event.StepLimit, text("loop"), note, note)
	r.everyCallHasOneResult()
	r.run(event.Done, engine.Input{}, note, say("done"))
}

func TestACallInACutReplyDoesNotRun(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	cut := scripted.Reply(model.Reply{Text: "Writing", Cut: true, Calls: []model.Call{{Tool: "write_file", Args: json.RawMessage(`{"path":"a","content":"half"}`)}}})
	r.has(r.run(event.Failed, text("hello"), cut, cut).Text, "cut off")
	r.equal(r.read("a"), "")
}

func TestACallWrittenAsTextPassesTheSameGateOnce(t *testing.T) {
	r := newRig(t, nil)
	end := r.run(event.Waiting, text("hello"), say(strings.Repeat("<tools>\n"+`{"name": "shell", "arguments": {"command": "ls"}}`+"\n</tools>\n", 3)))
	r.equal([]any{end.Form.Detail, last[event.Reply](r).Rescued, len(all[event.Call](r))}, []any{"ls", true, 2})
}

func TestOnlyCallsThatGoRoundInCirclesAreCutShort(t *testing.T) {
	for sent, want := range map[string]string{"tatbt": "tatbt", "xababab": "xab"} {
		r := newRig(t, nil)
		var calls []string
		for _, name := range sent {
			calls = append(calls, "note", fmt.Sprintf(`{"text":"%c"}`, name))
		}
		r.run(event.Done, text("hello"), call(calls...), say("ok"))
		made := ""
		for _, c := range all[event.Call](r) {
			made += c.Subject()
		}
		r.equal(made, want)
	}
}

func TestAMalformedCallIsNoAnswer(t *testing.T) {
	r := newRig(t, nil)
	r.equal(r.run(event.Done, text("hello"), say("Now:\n<tool_call>\nshell ls"), say("ok")).Text, "ok")
	r.has(r.newest(), "malformed")
	r.lacks(fmt.Sprint(r.lastRequest().Messages), "shell ls")
}

func TestABrokenStreamIsAnErrorAndItsTextNoAnswer(t *testing.T) {
	r := newRig(t, nil)
	end := r.run(event.Failed, text("hello"), func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{Text: "The answer is"}, errors.New("the stream ended")
	})
	r.equal(end.Text, "the stream ended")
	r.equal(last[event.Reply](r).Partial, true)
	r.run(event.Done, engine.Input{}, say("42"))
	r.equal(len(r.lastRequest().Messages), 2)
}

func TestAnInterruptEndsACommandAndAnswersEveryCall(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.onLive = func(live event.Live) {
		if strings.Contains(live.Text, "started") {
			interrupt()
		}
	}
	end, err := r.try(ctx, text("go"), call("shell", `{"command":"echo started; sleep 600"}`, "write_file", `{"path":"never","content":"x"}`))
	check(t, err)
	r.equal(end.Reason, event.Interrupted)
	r.everyCallHasOneResult()
	results := all[event.Result](r)
	r.has(results[1].View, "may have taken effect")
	r.has(results[2].View, "did not run")
	r.run(event.Done, engine.Input{}, say("ok"))
	r.equal(r.read("never"), "")
}

// dyingJournal refuses every commit from the nth on, as if the process had been killed there.
type dyingJournal struct {
	event.Journal
	left int
}

func (j *dyingJournal) Append(ctx context.Context, events []event.Event) error {
	if j.left--; j.left < 0 {
		return errors.New("killed")
	}
	return j.Journal.Append(ctx, events)
}

func TestDeathAtAnyCommitRunsNoWriteTwice(t *testing.T) {
	reply := func(ctx context.Context, request model.Request) (model.Reply, error) {
		if len(request.Messages) == 2 {
			return call("shell", `{"command":"echo a >> log"}`, "read_file", `{"path":"log"}`, "shell", `{"command":"echo b >> log"}`)(ctx, request)
		}
		return model.Reply{Text: "done"}, nil
	}
	for commits := 1; ; commits++ {
		r := newRig(t, nil)
		r.config.Yes = true
		journal := r.config.Journal
		r.config.Journal = &dyingJournal{journal, commits}
		if _, err := r.try(t.Context(), text("go"), reply, reply); err == nil {
			r.equal(commits > 10, true)
			return
		}
		stored, err := journal.Events(t.Context(), "s")
		check(t, err)
		r.equal(len(r.events), len(stored))
		r.config.Journal = journal
		end, err := r.try(t.Context(), engine.Input{}, reply, reply)
		check(t, err)
		r.equal(fmt.Sprintf("%s %q", end.Reason, r.read("log")), `done "a\nb\n"`)
		r.everyCallHasOneResult()
	}
}

func TestEventsSurviveTheirJSON(t *testing.T) {
	r := newRig(t, nil)
	r.run(event.Waiting, text("/batch-qc x"), say(""), call("write_file", `{"path":"a","content":"x"}`))
	r.run(event.Done, answer(form.Values{"approve": true}), say("ok"))
	stored, err := r.config.Journal.Events(t.Context(), "s")
	check(t, err)
	shown, _ := json.Marshal(r.events)
	reread, _ := json.Marshal(stored)
	r.equal(string(reread), string(shown))
	r.has(string(shown), `"type":"result"`, `"success":true,"data":{`, `"error_code":"","error_message":""`, `"version":1,"session":"s","seq":1,`)
	r.has(new(event.Event).UnmarshalJSON([]byte(`{"version":2,"type":"end"}`)).Error(), "upgrade cinch")
}

// BenchmarkStep reports the median time from one request to the next, around step 5 and around step 500.
func BenchmarkStep(b *testing.B) {
	const steps, span = 505, 9
	var early, late []time.Duration
	for b.Loop() {
		r := newRig(b, map[string]string{"a.txt": "alpha\n"})
		r.config.MaxSteps, r.model.Tokens = steps, 16384
		script := make([]scripted.Step, steps)
		for i := range script {
			script[i] = call("read_file", fmt.Sprintf(`{"path":"a.txt","limit":%d}`, i+1))
		}
		var asked []time.Time
		r.onLive = func(live event.Live) {
			if live.Phase == event.Reading {
				asked = append(asked, time.Now())
			}
		}
		r.run(event.StepLimit, text("go"), script...)
		for i := range span {
			early, late = append(early, asked[i+1].Sub(asked[i])), append(late, asked[steps-1-i].Sub(asked[steps-2-i]))
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, times := range map[string][]time.Duration{"ms/step-5": early, "ms/step-500": late} {
		b.ReportMetric(slices.Sorted(slices.Values(times))[len(times)/2].Seconds()*1000, unit)
	}
}

func TestAReplyThatLeadsNowhereIsDroppedOnce(t *testing.T) {
	for cause, reply := range map[event.Cause]string{
		event.LoopingReply:   strings.Repeat("Now I will call the script that checks the file. ", 30),
		event.InventedResult: "Here it is:\n<file path=\"a.csv\">\n1,2",
	} {
		r := newRig(t, nil)
		r.equal(r.run(event.Done, text("hello"), say(reply), say("ok")).Text, "ok")
		r.equal(last[event.Hint](r).Cause, cause)
		r.lacks(fmt.Sprint(r.lastRequest().Messages), reply[:20])
		r.equal(r.run(event.Done, text("hello"), say(reply), say(reply)).Text, strings.TrimSpace(reply))
	}
}
