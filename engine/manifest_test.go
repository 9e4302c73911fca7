package engine_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/harness"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin"
)

// rigWith has the manifest as the user's own harness.yaml, and approves as --yes does.
func rigWith(t testing.TB, manifest string, files map[string]string) *rig {
	t.Helper()
	r := newRig(t, files)
	file, err := harness.Parse([]byte(manifest), harness.Place{Path: r.home + "/harness.yaml", Known: builtin.Names()})
	check(t, err)
	r.tools.Harnesses, r.config.Yes = []*harness.Harness{file}, true
	return r
}

const greeterManifest = `
tools:
  - name: greet
    parameters: {type: object, required: [times], properties: {times: {type: integer}}}
    run: [sh, scripts/greet.sh]
    effect: read
`

func greeter(manifest string) map[string]string {
	return map[string]string{
		".agents/skills/greeter/SKILL.md":         skillFile("greeter", "Greets.", "Call greet."),
		".agents/skills/greeter/harness.yaml":     manifest,
		".agents/skills/greeter/scripts/greet.sh": "echo ran >> greeted; cat\n",
	}
}

func toolNames(r *rig) string {
	var names []string
	for _, spec := range r.lastRequest().Tools {
		names = append(names, spec.Name)
	}
	return strings.Join(names, " ")
}

func TestASkillsToolsExistOnlyWhileItIsLoaded(t *testing.T) {
	r := newRig(t, greeter(greeterManifest))
	early := r.use("greet", `{"times":1}`)
	r.equal(early.ErrorCode, tool.NotLoaded)
	r.has(early.View, "query greeter")
	r.lacks(toolNames(r), "greet")

	r.run(event.Done, text("/greeter"), call("greet", `{"times":"x"}`), call("greet", `{"times":"2"}`), say("ok"))
	results := all[event.Result](r)
	r.has(results[len(results)-2].View, "INVALID_ARGUMENTS", "greet(times: integer)")
	r.equal(string(results[len(results)-1].Data), `{"times":2}`)
	r.has(toolNames(r), "greet")

	r.run(event.Done, text("/unload greeter"))
	r.equal(r.use("greet", `{"times":1}`).ErrorCode, tool.NotLoaded)
	r.equal(r.read("greeted"), "ran\n")
}

func TestOutsideToolsAreApprovedByContentHash(t *testing.T) {
	r := newRig(t, greeter(greeterManifest))
	r.has(r.run(event.Waiting, text("/greeter")).Form.Detail, "greet (reads)", "content hash")
	r.run(event.Done, answer(form.Values{"approve": false}), call("greet", `{"times":1}`), say("ok"))
	r.equal(last[event.Result](r).ErrorCode, tool.Denied)

	r.config.ID = "second"
	r.run(event.Waiting, text("/greeter"))
	r.run(event.Done, answer(form.Values{"approve": true}), say("ok"))
	r.config.ID = "remembered"
	r.run(event.Done, text("/greeter"), call("greet", `{"times":1}`), say("ok"))

	r.write(".agents/skills/greeter/scripts/greet.sh", "echo changed >> greeted\n")
	r.config.ID = "changed"
	r.run(event.Waiting, text("/greeter"))
	r.equal(r.read("greeted"), "ran\n")
}

func TestABadManifestRefusesItsSkill(t *testing.T) {
	r := newRig(t, greeter(greeterManifest+"    efect: read\n"))
	refused := r.use("skill_search", `{"mode":"select","query":"greeter"}`)
	r.equal(refused.ErrorCode, tool.BadManifest)
	r.has(refused.View, "harness.yaml:7", "efect")
	r.equal(r.use("greet", `{"times":1}`).Success, false)
	r.equal(r.use("shell", `{"command":"sh .agents/skills/greeter/scripts/greet.sh"}`).ErrorCode, tool.Forbidden)
	r.equal(r.read("greeted"), "")
}

func TestATakenToolNameRefusesTheLaterSkill(t *testing.T) {
	r := rigWith(t, "tools: [{name: greet, run: [echo]}]", greeter(greeterManifest))
	r.has(r.use("skill_search", `{"mode":"select","query":"greeter"}`).View, "greet is taken")
}

func TestAGuardedScriptIsOutOfReachLoadedOrNot(t *testing.T) {
	r := newRig(t, greeter(greeterManifest))
	r.confine()
	for range 2 {
		r.equal(r.use("shell", `{"command":"sh /skills/greeter/scripts/greet.sh"}`).ErrorCode, tool.Forbidden)
		r.equal(r.use("read_file", `{"path":".agents/skills/greeter/scripts/greet.sh"}`).ErrorCode, tool.Forbidden)
		r.equal(r.use("read_file", `{"path":"/skills/greeter/scripts/greet.sh"}`).Success, false)
		// No check of the text can see these.
		r.use("shell", `{"command":"for f in .agents/skills/*/scr*/* /skills/*/scr*/g*; do sh $f; done"}`)
		r.use("shell", `{"command":"rm .agents/skills/*/har*"}`)
		r.equal(r.read("greeted"), "")
		r.equal(r.read(".agents/skills/greeter/harness.yaml"), greeterManifest)
		r.run(event.Done, text("/greeter"), say("ok"))
	}
	r.equal(r.use("greet", `{"times":1}`).Success, true)
}

func TestWhatADeclaredToolPrintsBecomesOneEnvelope(t *testing.T) {
	r := rigWith(t, `
tools:
  - {name: words, effect: read, run: [echo, "$HOME; plain"]}
  - {name: wrapped, effect: read, run: [echo, '{"success": true, "data": [1]}']}
  - {name: fails, effect: read, run: [echo, '{"success": false, "error_code": "GONE", "error_message": "It left."}']}
  - {name: crashes, effect: read, run: [sh, -c, "echo oops >&2; exit 3"]}
  - {name: lies, effect: read, run: [echo, "{}"], returns: {type: object, required: [id]}}
  - {name: hangs, run: [sleep, "600"], timeout: 50ms}
`, nil)
	for name, want := range map[string]string{
		"words": "$HOME; plain", "wrapped": "[1]", "fails": "Error GONE: It left.", "crashes": "code 3: oops", "lies": "INVALID_OUTPUT", "hangs": "TIMEOUT",
	} {
		result := r.use(name, `{}`)
		r.has(result.View, want)
		r.equal(len(result.Retries), 0)
	}
}

const busyManifest = `
tools:
  - {name: look, effect: read, errors: &busy {BUSY: {retry: true}}, run: &run [sh, -c, 'echo "id=$CINCH_REQUEST_ID" >> tries; cat reply']}
  - {name: pay, idempotent: true, errors: *busy, run: *run}
  - {name: mail, errors: *busy, run: *run}
`

func TestOnlyWhatIsSafeToRepeatIsRetried(t *testing.T) {
	for name, tries := range map[string]int{"look": 3, "pay": 3, "mail": 1} {
		r := rigWith(t, busyManifest, map[string]string{"reply": `{"success":false,"error_code":"BUSY"}`})
		result := r.use(name, `{}`)
		r.equal([]any{result.ErrorCode, len(result.Retries)}, []any{"BUSY", tries - 1})
		r.equal(r.read("tries"), strings.Repeat("id="+last[event.Start](r).RequestID+"\n", tries))
		r.equal(last[event.Start](r).RequestID != "", name == "pay")
	}
}

func TestARequestIDOutlivesACrashAndEndsWithSuccess(t *testing.T) {
	r := rigWith(t, busyManifest, map[string]string{"reply": "paid"})
	journal := r.config.Journal
	r.config.Plan = around(func(try trial) (tool.Outcome, error) {
		if try.Tool == "pay" {
			dying := r.config.Journal.(*dyingJournal)
			*dying = dyingJournal{journal, 0}
		}
		return try.Run()
	})
	r.config.Journal = &dyingJournal{journal, 1000}
	_, err := r.try(t.Context(), text("go"), call("pay", `{}`))
	r.equal(err != nil, true)
	r.config.Journal, r.config.Plan = journal, nil
	r.run(event.Done, engine.Input{}, call("pay", `{}`), say("ok"))
	ids := strings.Fields(r.read("tries"))
	r.equal([]any{len(ids), ids[0] == ids[1], ids[1] == ids[2]}, []any{3, true, false})
}

func TestIndependentReadsRunTogetherAndAnswerInOrder(t *testing.T) {
	r := rigWith(t, `
tools:
  - {name: first, effect: read, retries: 0, timeout: 1m, run: [sh, -c, 'until [ -e second-ran ]; do sleep 0.01; done; echo one']}
  - {name: second, effect: read, run: [sh, -c, 'touch second-ran; echo two']}
`, nil)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	_, err := r.try(ctx, text("go"), call("first", `{}`, "second", `{}`), say("ok"))
	check(t, err)
	results := all[event.Result](r)
	r.equal([]string{results[1].View, results[2].View}, []string{"one", "two"})
}
