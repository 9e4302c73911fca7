package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
	"cinch/engine/model/scripted"
)

func eachDialect(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range []string{dialect.Native, dialect.Blocks, dialect.Schema} {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

// speak has the steps write their replies in the rig's dialect.
func (r *rig) speak(steps ...scripted.Step) (spoken []scripted.Step) {
	for _, step := range steps {
		spoken = append(spoken, func(ctx context.Context, request model.Request) (model.Reply, error) {
			reply, err := step(ctx, request)
			return dialect.Named(r.config.Dialects.Setting).Write(reply), err
		})
	}
	return spoken
}

// story is a session's events, less those of the harness's own glance, and less what differs between any two runs.
func (r *rig) story() string {
	var lines []string
	glance := map[string]bool{}
	for _, e := range r.events {
		switch body := e.Body.(type) {
		case event.Call:
			if glance[body.ID] = body.Origin == event.ByHarness; !glance[body.ID] {
				lines = append(lines, fmt.Sprintf("call %s %s %s", body.Origin, body.Tool, body.Args))
			}
		case event.Result:
			if !glance[body.Call] {
				lines = append(lines, fmt.Sprintf("result %s %s", body.ErrorCode, strings.ReplaceAll(body.View, r.workspace, "")))
			}
		case event.Verdict:
			lines = append(lines, "verdict "+body.Rule+" "+body.Decision)
		case event.End:
			lines = append(lines, fmt.Sprint("end ", body.Reason, body.Text, body.Facts))
		case event.Reply, event.Hint, event.Ask, event.Answer, event.Handover:
			lines = append(lines, body.Type())
		}
	}
	return strings.Join(lines, "\n")
}

const kilnManifest = `
tools:
  - {name: fire, description: Fire the kiln., parameters: {type: object, properties: {heat: {type: integer}}}, run: [cat], effect: read}
rules:
  - {name: no-rm, tool: shell, require: '!args.command.startsWith("rm")', message: No.}
`

func TestEveryToolIsReachedThroughTheSameGateInEachDialect(t *testing.T) {
	var first string
	eachDialect(t, func(t *testing.T, name string) {
		r := newRig(t, map[string]string{
			".agents/skills/kiln/SKILL.md": skillFile("kiln", "Use for pots.", "Fire it."), ".agents/skills/kiln/harness.yaml": kilnManifest,
		})
		r.connect(newShop(t).config())
		r.config.Yes, r.config.Dialects.Setting = true, name
		r.run(event.Waiting, text("hello"), r.speak(
			call("skill_search", `{"mode":"select","query":"kiln"}`), call("fire", `{"heat":900}`), call("shop__quote", `{"weight":4}`),
			call("write_file", `{"path":"a","content":"x\n"}`, "edit_file", `{"path":"a","old":"x","new":"y"}`, "read_file", `{"path":"a"}`),
			call("shell", `{"command":"rm a"}`), call("search_files", `{"pattern":"y","path":"a"}`), call("note", `{"text":"hot"}`),
			call("ask_user", `{"fields":[{"name":"pots","type":"number"}]}`),
		)...)
		r.run(event.Done, answer(form.Values{"pots": 3}), r.speak(say("Fired."))...)
		r.has(r.story(), `{"heat":900}`, "8 euros", "RULE_DENIED", "a:1: y", "pots: 3")
		if first == "" {
			first = r.story()
		}
		r.equal(r.story(), first)
		if name != dialect.Native {
			r.has(r.sent(), `{"heat"?: integer}`, "shop__quote")
			r.eachRequestExtendsTheLast()
		}
	})
}

func TestLoadingASkillKeepsTheDialectAndThePrefix(t *testing.T) {
	eachDialect(t, func(t *testing.T, name string) {
		r := newRig(t, map[string]string{".agents/skills/kiln/SKILL.md": skillFile("kiln", "Use for pots.", "Fire it.")})
		r.config.Dialects.Setting = name
		r.run(event.Done, text("hello"), r.speak(say("Hi."))...)
		r.run(event.Done, text("/kiln now"), r.speak(say("Fired."))...)
		r.has(r.newest(), "Fire it.")
		r.equal(len(all[event.Frame](r)), 1)
		r.eachRequestExtendsTheLast()
	})
}

func TestToolsThatWereToldByAppendingOutlastACompaction(t *testing.T) {
	r := newRig(t, map[string]string{
		".agents/skills/kiln/SKILL.md": skillFile("kiln", "Use for pots.", "Fire it."), ".agents/skills/kiln/harness.yaml": kilnManifest,
	})
	r.config.Yes, r.config.Dialects.Setting = true, dialect.Blocks
	r.run(event.Done, text("/kiln go"), r.speak(r.readChapters(20)...)...)
	r.has(r.sent(), "<ledger>", "```call fire")
}

func TestABlockThatIsOnlyQuotedNeverRuns(t *testing.T) {
	r := newRig(t, map[string]string{"a": "x"})
	r.config.Yes, r.config.Dialects.Setting = true, dialect.Blocks
	const shown, explained = "Use:\n```sh\nrm a\n```", "I write\n```sh run\nrm a\n```\nand it is run."
	r.equal(r.run(event.Done, text("how would I?"), say(shown)).Text, shown)
	r.equal(r.run(event.Done, text("how would you?"), say(explained), say(explained)).Text, explained)
	r.equal(r.read("a"), "x")
}

func TestAutoLeavesADialectThatTheModelCannotWriteAndRemembersTheNext(t *testing.T) {
	folder, ls := t.TempDir(), say("```sh run\nls\n```")
	start := func(digest string) *rig {
		r := newRig(t, nil)
		r.config.Yes, r.config.Dialects.Folder, r.model.Reports.Digest = true, folder, digest
		return r
	}
	r := start("one")
	r.run(event.Done, text("go"), say(""), say("<tool_call>\nls"), ls, say("ok"))
	r.equal(last[event.Call](r).Subject(), "ls")
	r.has(fmt.Sprint(all[event.Notice](r)), "tries blocks")

	for digest, want := range map[string]string{"one": dialect.Blocks, "two": dialect.Native} {
		r = start(digest)
		r.run(event.Done, text("go"), say("ok"))
		r.equal(r.session.Frame().Dialect, want)
	}
}

func TestAutoStaysWithADialectInWhichTheModelOnlySlips(t *testing.T) {
	r := newRig(t, nil)
	r.model.Reports.Parameters = 3e9
	slip := say("```write_file\ntext\n```")
	r.run(event.Handoff, text("hello"), slip, slip, slip)
	r.equal(r.session.Frame().Dialect, dialect.Blocks)
}

func TestAReplyCanBeGivenMoreRoom(t *testing.T) {
	r := newRig(t, nil)
	r.run(event.Failed, text("hello"))
	r.config.MaxReply = 5000
	r.run(event.Done, engine.Input{}, say("hi"))
	r.equal(r.lastRequest().MaxTokens, 5000)
}
