package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/model/scripted"
	"cinch/engine/tool"
)

func shell(command string) scripted.Step { return call("shell", commandArgs(command)) }

func commandArgs(command string) string {
	encoded, _ := json.Marshal(command)
	return fmt.Sprintf(`{"command":%s}`, encoded)
}

func TestAStepIsToldWhatItChanged(t *testing.T) {
	r := newRig(t, map[string]string{"a.txt": "one\ntwo\n", "b.txt": "b\n", ".env": "KEY=old\n", ".gitignore": "build/\n"})
	for _, c := range [][2]string{
		{"sed -i s/two/2/ a.txt", "Changed a.txt:\n-two\n+2"},
		{"sed -i s/none/0/ a.txt", "[No output.]\n[No file changed.]"},
		{"cat b.txt", "b"},
		{"echo c > b.txt; exit 3", "[No output.]\n[Exit code 3.]\nChanged b.txt:\n-b\n+c"},
		{"chmod 755 b.txt", "Changed b.txt, which now has mode 755."},
		{"mkdir build; mv b.txt build", "Moved b.txt to build/b.txt."},
		{"sed -i s/old/new/ .env", "Changed .env."},
		{"mkdir many; cd many; touch $(seq 30)", "Created many/."},
		{"ln -s .env link", "Created link."},
		{"(echo note; cat .env) > copy", "Created copy."},
	} {
		r.equal(r.shell(c[0]), c[1])
	}
	r.config.Without = []string{"effects"}
	r.equal(r.shell("rm a.txt"), "[No output.]")
	r.equal(last[event.End](r).Facts.Lines(), []string{"removed: a.txt"})
}

func TestAFileThatStopsParsingIsNamedAndKept(t *testing.T) {
	r := newRig(t, map[string]string{"odd.json": "// comment\n{}\n"})
	broken := map[string]string{"a.json": "{,}", "a.go": "package a; func", "a.yaml": "a: [", "a.toml": "a =", "a.sh": "if then", "a.xml": "<a></b>"}
	if _, err := exec.LookPath("python3"); err == nil {
		broken["a.py"] = "def f(:"
	}
	for name, content := range broken {
		r.has(r.shell(fmt.Sprintf("echo '%s' > %s", content, name)), name+" does not parse now")
		r.equal(r.read(name), content+"\n")
	}
	r.lacks(r.shell("echo {} > a.json; echo 'f = 1' > a.py; echo // >> odd.json"), "parse")
}

func TestARewriteThatDropsMostOfAFileIsSaidAndCanBeTakenBack(t *testing.T) {
	r := newRig(t, map[string]string{"a.txt": numbered(40)})
	r.has(r.shell("echo short > a.txt"), "a.txt had 40 lines, and now has 1", "restore before://a.txt")
	r.equal(last[event.End](r).Facts.Lines(), []string{"changed: a.txt, which lost most of its lines"})
	r.shell("restore before://a.txt")
	r.equal(r.read("a.txt"), numbered(40))
	r.equal(r.use("shell", commandArgs("restore before://a.txt")).ErrorCode, tool.Stale)
}

func TestTheFactsStandBesideAFalseAnswer(t *testing.T) {
	r := newRig(t, map[string]string{"a": "1", "b": "1"})
	r.config.Yes = true
	end := r.run(event.Done, text("go"),
		shell("test -e c"), shell("touch c scratch; rm b"), shell("test -e c"), shell("rm scratch; echo 2 > a"), shell("exit 2"),
		call("edit_file", `{"path":"a","old":"9","new":"8"}`), call("read_file", `{"path":"none"}`), say("Alle Tests bestehen."))
	r.equal(end.Text, "Alle Tests bestehen.")
	r.equal(end.Facts.Lines(), []string{"created: c", "changed: a", "removed: b", "failed (exit 2): exit 2", "failed (NO_MATCH): edit_file a"})
	r.equal(r.run(event.Done, engine.Input{}).Facts, end.Facts)
	r.equal(r.run(event.Done, text("and now?"), say("I fixed it.")).Facts.Lines(), []string{"no file changed"})
}

func TestTheFactsAreWhatIsLeftInTheEnd(t *testing.T) {
	r := newRig(t, map[string]string{"a": "1\n", "b": "2\n", "d/old": "x"})
	r.config.Yes = true
	facts := func(steps ...scripted.Step) string {
		return strings.Join(r.run(event.Done, text("go"), append(steps, say("ok"))...).Facts.Lines(), "; ")
	}
	r.equal(facts(shell("mkdir tmp"), shell("touch tmp/a"), shell("rm -r tmp")), "no file changed")
	r.equal(facts(shell("cd d; touch $(seq 25)"), shell("rm -r d")), "removed: d/")
	r.equal(facts(shell("touch -t 202001010000 a b"), shell("mv a t; mv b a; mv t b")), "changed: a, b")
	r.equal(facts(call("edit_file", `{"path":"a","old":"9","new":"8"}`, "edit_file", `{"path":"a","old":"2","new":"3"}`)),
		"changed: a; failed (NO_MATCH): edit_file a")
}

func TestTheFactsKeepWhatACommandDidBeforeItsGrant(t *testing.T) {
	r := gitRig(t, map[string]string{"gone": "x"})
	yes := answer(map[string]any{"approve": true})
	r.run(event.Waiting, text("go"), shell("rm -f gone; echo y > .git/hooks/note"))
	r.run(event.Waiting, yes)
	r.has(fmt.Sprint(r.run(event.Done, yes, say("ok")).Facts.Lines()), "removed: gone")
}

func TestTheSandboxsPlaceholderIsNoChange(t *testing.T) {
	r := newRig(t, nil)
	r.confine()
	r.tools.CommandWait = 50 * time.Millisecond
	r.lacks(r.shell("sleep 600"), ".cinch")
}

func TestTheFactsFollowAnInterruptAndAJob(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.onLive = func(live event.Live) {
		if strings.Contains(live.Text, "made") {
			interrupt()
		}
	}
	end, err := r.try(ctx, text("go"), shell("touch half; echo made; sleep 600"))
	check(t, err)
	r.has(strings.Join(end.Facts.Lines(), "\n"), "created: half", "failed (INTERRUPTED)")

	r.tools.CommandWait = 50 * time.Millisecond
	r.has(fmt.Sprint(r.run(event.Done, text("go"), shell("sleep 600"), say("Started.")).Facts.Lines()), "could not watch")
}

func TestATaskIsDoneOnlyWhenItsCheckPasses(t *testing.T) {
	r := newRig(t, nil)
	r.config.Check = "cat ready"
	r.run(event.Waiting, text("go"), say("Done."), shell("touch ready"))
	r.has(r.newest(), "cat ready", "No such file")

	// The journal keeps the check for a process that was not given it.
	r.config.Check = ""
	end := r.run(event.Done, answer(map[string]any{"approve": true}), say("Now it is."))
	r.equal([]any{end.Text, last[event.Call](r).Origin, end.Facts.Lines()}, []any{"Now it is.", event.ByCheck, []string{"created: ready"}})

	r.config.Check = "false"
	end = r.run(event.Handoff, text("go"), say("Done."), say("Done."), say("Done."))
	r.has(end.Text, "The check false failed")
	r.equal(end.Facts.Lines(), []string{"no file changed", "failed (exit 1): false"})
	r.eachRequestExtendsTheLast()
}

func TestACheckIsWaitedForHoweverLongItTakes(t *testing.T) {
	r := newRig(t, nil)
	r.config.Check, r.tools.CommandWait = "sleep 0.1; exit 1", time.Millisecond
	r.run(event.Handoff, text("go"), say("Done."), say("Done."), say("Done."))
}

func TestProgressKeepsARunGoingAndFifteenStepsWithoutAnyEndIt(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	var work, idling []scripted.Step
	for i := range 30 {
		work, idling = append(work, shell(fmt.Sprint("touch ", i))), append(idling, shell(fmt.Sprint("exit ", i+1)))
	}
	r.run(event.Done, text("go"), append(work, say("Done."))...)
	r.has(r.run(event.StepLimit, text("go"), idling[:15]...).Text, "15 steps that made no progress")
	r.run(event.Done, engine.Input{}, idling[15], say("Done."))
}
