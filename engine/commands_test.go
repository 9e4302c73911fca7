package engine_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/tool"
)

func (r *rig) sandboxNotices() (texts []string) {
	for _, notice := range all[event.Notice](r) {
		if strings.Contains(notice.Text, "sandbox") {
			texts = append(texts, notice.Text)
		}
	}
	return texts
}

func TestAWeakSandboxIsToldOnceBeforeTheFirstCommand(t *testing.T) {
	for name, args := range map[string]string{"shell": `{"command":"true"}`, "look": `{}`} {
		r := rigWith(t, "tools: [{name: look, effect: read, run: ['true']}]", map[string]string{"a": "x"})
		r.use("read_file", `{"path":"a"}`)
		r.equal(len(r.sandboxNotices()), 0)
		r.run(event.Done, text("go"), call("read_file", `{"path":"a"}`, name, args), say("ok"))
		r.has(strings.Join(r.sandboxNotices(), ""), "level is none", "not confined", "you asked for no sandbox")
		r.use(name, args)
		r.equal(len(r.sandboxNotices()), 1)
	}
}

func TestTheBestSandboxIsNotMentioned(t *testing.T) {
	r := newRig(t, nil)
	r.confine()
	r.equal(r.shell("echo hi"), "hi")
	r.equal(len(r.sandboxNotices()), 0)
}

func TestASandboxRefusalInAJobIsNamedWhenTheJobIsRead(t *testing.T) {
	r := newRig(t, map[string]string{"keys/token": "opened"})
	r.confine()
	r.tools.Secrets, r.tools.CommandWait = []string{r.path("keys/token")}, time.Millisecond
	readOnceRefused := func(ctx context.Context, request model.Request) (model.Reply, error) {
		for r.read("tried") == "" {
			time.Sleep(time.Millisecond)
		}
		return call("read_file", `{"path":"job://c2"}`)(ctx, request)
	}
	const command = `{"command":"cat $PWD/keys/token; echo x > tried; sleep 600"}`
	r.run(event.Waiting, text("go"), call("shell", command))
	r.run(event.Done, answer(map[string]any{"approve": true}), readOnceRefused, call("shell", `{"command":"kill job://c2"}`), say("ok"))
	ended := last[event.Result](r)
	r.has(ended.View, "The sandbox refused reading", "--allow-read")
	r.equal(ended.Refusal, &event.Grant{Kind: event.GrantRead, Subject: r.path("keys/token")})
}

func TestNoListOfCommandsKeepsAJobFromBeingStopped(t *testing.T) {
	files := greeter("allow: [note]")
	r := rigWith(t, `rules: [{tool: shell, require: "commands.all(c, c.name == 'sleep')"}]`, files)
	r.tools.CommandWait = time.Millisecond
	r.run(event.Done, text("go"),
		call("shell", `{"command":"sleep 600"}`), call("skill_search", `{"mode":"select","query":"greeter"}`),
		call("shell", `{"command":"echo job://c2"}`), call("shell", `{"command":"kill -9 job://c2"}`), say("ok"))
	results := all[event.Result](r)
	r.equal(results[len(results)-2].ErrorCode, tool.NotAllowed)
	r.has(results[len(results)-1].View, "Exit code 137")
}
