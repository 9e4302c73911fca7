package engine_test

import (
	"fmt"
	"testing"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model/scripted"
	"cinch/engine/tool"
)

// person says something once the model has replied so many times.
type person struct {
	*rig
	after    int
	says     string
	standing engine.Standing
}

func (p *person) Steering() (said string) {
	if len(all[event.Reply](p.rig)) >= p.after {
		said, p.says = p.says, ""
	}
	return said
}

func (p *person) Standing(standing engine.Standing) { p.standing = standing }

func (p *person) attend(mode engine.Mode, input engine.Input, steps ...scripted.Step) event.End {
	p.Helper()
	p.config.Tools = p.tools
	session, _, err := engine.Open(p.Context(), p.config)
	check(p, err)
	p.model.Steps = steps
	session.Use(p.model)
	session.SetMode(mode)
	end, err := session.Run(p.Context(), input, p)
	check(p, err)
	return end
}

func TestSteeringJoinsTheTaskAtItsNextStep(t *testing.T) {
	p := &person{rig: newRig(t, map[string]string{"a.txt": "x"}), after: 1, says: "No, never delete it."}
	end := p.attend(engine.AskMode, text("Delete a.txt"), call("read_file", `{"path":"a.txt"}`), say("I kept it."))
	p.has(p.newest(), "The user adds: No, never delete it.")
	p.equal(end.Text, "I kept it.")
	p.has(p.standing.Ledger.Goal, "No, never delete it.")
	p.eachRequestExtendsTheLast()
}

func TestSteeringDuringTheAnswerReopensTheTask(t *testing.T) {
	p := &person{rig: newRig(t, nil), after: 1, says: "in French"}
	p.equal(p.attend(engine.AskMode, text("Say hi"), say("Hi."), say("Salut.")).Text, "Salut.")
}

func TestEachModeSettlesAWriteItsOwnWay(t *testing.T) {
	write := call("write_file", `{"path":"a.txt","content":"x"}`)
	p := &person{rig: newRig(t, nil)}
	p.config.Yes = true
	p.attend(engine.ReadOnlyMode, text("hello"), write, call("shell", `{"command":"touch a.txt"}`), say("I may not."))
	p.equal(last[event.Result](p.rig).ErrorCode, tool.NotAllowed)
	p.equal(p.attend(engine.AskMode, text("hello"), write).Reason, event.Waiting)
	p.equal(p.read("a.txt"), "")
	p.attend(engine.AutoMode, text("hello"), write, say("Written."))
	p.equal(p.read("a.txt"), "x")
}

func TestTheUsersCommandPassesTheRulesAndLeavesTheTaskAlone(t *testing.T) {
	r := rigWith(t, `rules: [{name: no-rm, tool: shell, require: '!args.command.startsWith("rm")'}]`, nil)
	r.config.Yes = false
	r.equal(r.run(event.Done, engine.Input{Command: "echo $((6*7)) | tee a.txt"}).Aside, true)
	r.run(event.Done, engine.Input{Command: "rm a.txt"})
	r.equal([]string{r.read("a.txt"), last[event.Result](r).ErrorCode}, []string{"42\n", tool.RuleDenied})

	r.config.MaxSteps = 1
	r.run(event.StepLimit, text("hello"), call("note", `{"text":"n"}`))
	r.has(r.sent(), "The user ran a command", "42")
	r.run(event.Done, engine.Input{Command: "true"})
	r.equal(r.run(event.Done, engine.Input{}, say("Hi.")).Text, "Hi.")
	r.everyCallHasOneResult()
	r.eachRequestExtendsTheLast()
}

func TestNothingIsDoneAsideWhileAFormWaits(t *testing.T) {
	r := newRig(t, nil)
	r.run(event.Waiting, text("hello"), call("ask_user", `{"question":"Who?"}`))
	for _, input := range []engine.Input{{Command: "true"}, {Compact: true}} {
		_, err := r.try(t.Context(), input)
		r.has(err.Error(), "waiting form")
	}
	r.run(event.Done, answer(form.Values{"answer": "me"}), say("Hi."))
}

func TestTheUserCanCompactEarly(t *testing.T) {
	r, story := newRig(t, nil), ""
	for i := range 100 {
		story += fmt.Sprintf("This is chapter %d of it. ", i)
	}
	r.run(event.Done, text("Always be brief. Tell a story"), say(story))
	r.run(event.Done, engine.Input{Compact: true})
	r.run(event.Done, text("and then?"), say("The end."))
	r.has(r.sent(), "Always be brief")
	r.lacks(r.sent(), "chapter 99")
}
