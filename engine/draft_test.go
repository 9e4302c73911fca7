package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model/dialect"
	"cinch/engine/model/scripted"
	"cinch/engine/prompt"
	"cinch/engine/tool"
)

func newDraftRig(t *testing.T, files map[string]string) *rig {
	r := newRig(t, files)
	r.config.Yes, r.config.Dialects.Setting = true, dialect.Blocks
	return r
}

func describe(path, change string) scripted.Step {
	return say("```edit_file " + path + "\n" + change + "\n```")
}

func after(text string) scripted.Step { return say("```after\n" + text + "\n```") }

// queues is a long file whose sections all have the same settings.
func queues(settings string) string {
	var file strings.Builder
	for i := range 200 {
		fmt.Fprintf(&file, "[queue%d]\n%s\n", i, settings)
	}
	return file.String()
}

// draftRequest is the last message of the side request, which comes between a reply and the answer.
func (r *rig) draftRequest() string {
	messages := r.model.Requests[len(r.model.Requests)-2].Messages
	return messages[len(messages)-1].Content
}

func TestAnEditInWordsIsDraftedAsideAndKeepsTheFilesForm(t *testing.T) {
	r := newDraftRig(t, map[string]string{"a.cfg": "\uFEFFname = x\r\nport = 1"})
	r.run(event.Done, text("go"), describe("a.cfg", "Make the port 2."), after("name = x\nport = 2"), say("ok"))
	r.equal(r.read("a.cfg"), "\uFEFFname = x\r\nport = 2")
	r.has(r.draftRequest(), "name = x\nport = 1", "Make the port 2.")
	r.has(r.sent(), "Make the port 2.", "+port = 2")
	r.lacks(r.sent(), "```before", "```after")
	r.everyCallHasOneResult()
}

func TestThePagesFooterIsNoPartOfADescribedEdit(t *testing.T) {
	r := newDraftRig(t, map[string]string{"a.cfg": "port = 1\n"})
	r.run(event.Done, text("go"), describe("a.cfg", "port = 2\n[These are lines 1-1 of 9.]"), after("port = 2"), say("ok"))
	r.has(r.draftRequest(), "Change it: port = 2")
	r.lacks(r.draftRequest(), "These are lines")
}

func TestADraftIsShownOnlyThePassageThatItIsAbout(t *testing.T) {
	sections := queues("retries = 3\n")
	for change, draft := range map[string]string{
		"Give queue120 8 retries.":         "[queue120]\nretries = 8",
		"Change `[queue120]` to `[other]`": "[other]",
	} {
		r := newDraftRig(t, map[string]string{"q": sections})
		r.run(event.Done, text("go"), describe("q", change), after(draft), say("ok"))
		r.lacks(r.draftRequest(), "queue119", "queue121")
		r.has(r.read("q"), "[queue119]\nretries = 3\n\n"+draft+"\n", "\n\n[queue121]\n")
		r.equal(strings.Count(r.read("q"), "\n"), 600)
	}
}

func TestADraftPassesTheGateWithItsText(t *testing.T) {
	r := newDraftRig(t, map[string]string{
		"a": "x\n", ".env": "KEY=hunter2\n", ".agents/skills/neat/SKILL.md": skillFile("neat", "Be neat.", "Edit."),
		".agents/skills/neat/harness.yaml": `rules: [{name: no-todo, tool: edit_file, require: '!args.new.contains("TODO")', message: No.}]`,
	})
	r.run(event.Done, text("/neat go"), describe("a", "Leave a note."), after("x\nTODO"), say("ok"))
	r.equal(last[event.Result](r).ErrorCode, tool.RuleDenied)
	r.run(event.Done, text("go"), describe(".env", "Change the key."), say("ok"))
	r.equal(last[event.Result](r).ErrorCode, tool.NotRead)
	r.lacks(fmt.Sprint(r.model.Requests), "hunter2")
}

func TestADraftThatChangesNothingIsAskedForOnceMore(t *testing.T) {
	r := newDraftRig(t, map[string]string{"a": "x\n"})
	r.run(event.Done, text("go"), describe("a", "Make x y."), say("```sh run\nrm a\n```"), after("y"), say("ok"))
	r.equal(r.read("a"), "y\n")
	r.run(event.Done, text("go"), describe("a", "Make x y."), after("y"), say("Done."), say("ok"))
	r.equal(last[event.Result](r).ErrorCode, tool.NoMatch)
	r.run(event.Done, text("go"), describe("b", "Make it y."), say("ok"))
	r.has(r.newest(), "write_file")
}

func TestAChangeAfterAFailedCommandIsFollowedByACueToRunItAgain(t *testing.T) {
	r := newDraftRig(t, nil)
	test, write := say("```sh run\ntest -f a\n```"), func(name string) scripted.Step { return say("```write_file " + name + "\nx\n```") }
	cue := dialect.Named(dialect.Blocks).Cue(dialect.Mended)
	r.run(event.Done, text("go"), test, write("a"), test, write("b"), say("ok"))
	r.equal(strings.Count(r.sent(), cue), 1)
}

func TestWhatDiffersBetweenProjectsFollowsTheDemonstrations(t *testing.T) {
	var starts []string
	for _, rule := range []string{"Use tabs.", "Use spaces."} {
		r := newDraftRig(t, map[string]string{"AGENTS.md": rule})
		r.run(event.Done, text("hello"), say("Hi."))
		r.run(event.Done, text("again"), say("Hi."))
		r.equal(strings.Count(r.sent(), rule), 1)
		starts = append(starts, flat(r.lastRequest().Messages[:2*len(r.session.Frame().Examples)-3]))
	}
	if starts[0] != starts[1] {
		t.Error("the two projects share no prefix")
	}
}

func TestADraftOfAPartThatCopiesTheRestIsAskedForAgain(t *testing.T) {
	head := strings.Repeat("# a line of the preamble\n", 15)
	r := newDraftRig(t, map[string]string{"a": head + "limit = 1\n"})
	r.run(event.Done, text("go"), describe("a", "Raise `limit = 1`."), after(head+"limit = 2"), after("limit = 2"), say("ok"))
	r.equal(r.read("a"), head+"limit = 2\n")
	r.run(event.Done, text("go"), describe("a", "`limit = 2` -> `limit = 3`"), say("ok"))
	r.equal(r.read("a"), head+"limit = 3\n")
}

func TestEditsThatGoRoundAreNoProgress(t *testing.T) {
	r := newDraftRig(t, map[string]string{"a": "one\n"})
	var steps []scripted.Step
	for range 5 {
		test := say("```sh run\ngrep three a\n```")
		steps = append(steps, describe("a", "`one` -> `two`"), test, describe("a", "`two` -> `one`"), test)
	}
	r.run(event.StepLimit, text("go"), steps[:18]...)
	r.has(r.sent(), prompt.SameFailure())
}

func TestAFailureIsTheSameThoughItsTimeDiffers(t *testing.T) {
	r := newDraftRig(t, map[string]string{"a": "1 failed in 0.41s\n"})
	test := say("```sh run\ncat a; exit 1\n```")
	r.run(event.Done, text("go"), test, describe("a", "`0.41s` -> `0.38s`"), test, describe("a", "`1 failed` -> `2 failed`"), test, say("ok"))
	r.equal(strings.Count(r.sent(), prompt.SameFailure()), 1)
}

func TestAGoFunctionWithOtherIndentsIsTheSameCode(t *testing.T) {
	const code = "package a\n\nfunc one() int {\n\treturn 1\n}\n"
	r := newDraftRig(t, map[string]string{"a.go": code})
	r.run(event.Done, text("go"), describe("a.go", "func one() int {\n    return 1\n}"), say("ok"))
	r.has(r.sent(), prompt.SameCode())
	r.equal(r.read("a.go"), code)
}

func TestADraftOfMarkdownMayHoldABlock(t *testing.T) {
	const readme = "# Tool\n```\ntool run\n```\nThe end."
	r := newDraftRig(t, map[string]string{"README.md": "# Tool\nThe end.\n"})
	r.run(event.Done, text("go"), describe("README.md", "Add an example."), after(readme), say("ok"))
	r.equal(r.read("README.md"), readme+"\n")
}

func TestTheSameChangeOverAndOverIsNoProgress(t *testing.T) {
	r := newDraftRig(t, map[string]string{"log": "x\n"})
	r.run(event.StepLimit, text("go"), slices.Repeat([]scripted.Step{say("```sh run\necho x >> log\n```")}, 16)...)
}

func TestAWholeFunctionTakesThePlaceOfItsOldFormWithNoDraft(t *testing.T) {
	const before = "def f():\r\n    \"\"\"Doc.\"\"\"\r\n    return 1\r\n\r\ndef g():\r\n    return 1\r\n"
	r := newDraftRig(t, map[string]string{"a.py": before})
	rewrite := describe("a.py", "def f():\n    return 2")
	r.run(event.Done, text("go"), rewrite, rewrite, say("ok"))
	r.equal(r.read("a.py"), strings.Replace(before, "1", "2", 1))
	r.has(r.sent(), "+    return 2", "That is the code as it stands.")
	r.everyCallHasOneResult()
}

func TestAFunctionThatARequestNamesIsShownWholeOfALongFile(t *testing.T) {
	var source strings.Builder
	for i := range 200 {
		fmt.Fprintf(&source, "def f%d():\n%s    return 'end%[1]d'\n\n", i, strings.Repeat("    x = 1\n", 10))
	}
	r := newDraftRig(t, map[string]string{"a.py": source.String()})
	r.run(event.Done, text("What does f120 in a.py return?"), say("ok"))
	r.has(r.sent(), "def f120():", "end120")
	r.lacks(r.sent(), "end119", "def f121")
}

func TestADraftThatWritesOverLinesWhichTheChangeDoesNotSpeakOfIsAskedForAgain(t *testing.T) {
	const old, fresh = "## 1.4\n- Fix paging", "## 1.5\n- Export"
	add := describe("log", "Add the entry 1.5, Export.")
	for want, drafts := range map[string][]scripted.Step{
		fresh + "\n" + old: {after(fresh), after(fresh + "\n" + old)},
		fresh:              {after(fresh), after(fresh)},
	} {
		r := newDraftRig(t, map[string]string{"log": old + "\n"})
		r.run(event.Done, text("go"), add, drafts[0], drafts[1], say("ok"))
		r.equal(r.read("log"), want+"\n")
		r.has(r.draftRequest(), "leaves out", old)
	}
	r := newDraftRig(t, map[string]string{"log": old + "\n"})
	r.run(event.Done, text("go"), describe("log", "Delete the second line."), after("## 1.4"), say("ok"))
	r.equal(r.read("log"), "## 1.4\n")
}

func TestADraftIsFoundBetweenACopyOfTheOldTextAndTheNextCall(t *testing.T) {
	r := newDraftRig(t, map[string]string{"a.md": "x\n"})
	r.run(event.Done, text("go"), describe("a.md", "Make x y."), say("```before\nx\n```\n```after\ny\n```edit_file b\nz\n```"), say("ok"))
	r.equal(r.read("a.md"), "y\n")
}

func TestADraftIsNotShownTheResultsOfTheEditsBeforeIt(t *testing.T) {
	r := newDraftRig(t, map[string]string{"a": "x\n", "b": "x\n"})
	both := say("```edit_file a\nMake x y.\n```\n```edit_file b\nMake x z.\n```")
	r.run(event.Done, text("go"), both, after("y"), after("z"), say("ok"))
	r.lacks(r.draftRequest(), "+y")
	r.has(r.sent(), "+y", "+z")
}

func TestAShortRequestIsSaidAgainAfterAChange(t *testing.T) {
	printed, long := dialect.Named(dialect.Blocks).Cue(dialect.Printed), strings.Repeat("go ", 200)
	for _, c := range []struct{ request, command, cue string }{
		{"go", "echo 7 | tee a", dialect.RequestAgain("go")},
		{"go", "echo 7", printed},
		{long, "echo 7 | tee a", printed},
	} {
		r := newDraftRig(t, nil)
		r.run(event.Done, text(c.request), say("```sh run\n"+c.command+"\n```"), say("7"))
		r.has(r.newest(), c.cue)
	}
}

func TestARequestIsNotSaidAgainOnceTheUserHasAnswered(t *testing.T) {
	r := newDraftRig(t, nil)
	r.run(event.Waiting, text("go"), say("```sh run\ntouch a\n```"), say("```ask_user\nMore?\n```"))
	r.run(event.Done, answer(form.Values{"answer": "no"}), say("```sh run\ntouch b\n```"), say("ok"))
	r.equal(strings.Count(r.sent(), dialect.RequestAgain("go")), 1)
}

func TestAnErrorIsSaidAgainAfterTheCallsThatFollowedIt(t *testing.T) {
	r := newDraftRig(t, map[string]string{"NEWS.md": "x\n"})
	r.run(event.Done, text("go"), say("```edit_file docs/NEWS.md\ny\n```\n```sh run\nls\n```"), say("ok"))
	r.has(r.newest(), dialect.FailureAgain("There is no docs/NEWS.md. There is NEWS.md"))
}

func TestAChangeThatTypesLinesAgainIsDraftedOnAllOfThem(t *testing.T) {
	sections := queues("retries = 3\nwait = 5\n")
	for change, passage := range map[string]string{
		"[queue120]\nretries = 8":                         "[queue120]\nretries = 3\nwait = 5\n\n",
		"[queue120]\nretries = 8\nwait = 5\n\n[queue121]": "[queue120]\nretries = 3\nwait = 5\n\n[queue121]\n",
	} {
		r := newDraftRig(t, map[string]string{"q": sections})
		edited := strings.Replace(passage, "= 3", "= 8", 1)
		r.run(event.Done, text("go"), describe("q", change), after(edited+"[These are lines 481-484 of 800.]"), say("ok"))
		r.has(r.draftRequest(), "```before\n"+passage+"```")
		r.equal(r.read("q"), strings.Replace(sections, passage, edited, 1))
	}
}

func TestWhereANameIsLeftIsShownOnceItsDefinitionIsGone(t *testing.T) {
	const left = "whose definition is gone:\nuse.txt:1: call fee here"
	for command, shown := range map[string]bool{
		"sed -i s/fee/late/ a.py":             true,
		"sed -i s/fee/late/ a.py use.txt":     false,
		"sed -i s/1/2/ a.py":                  false,
		"cp a.py b.py; echo 'import b' >a.py": false,
	} {
		r := newDraftRig(t, map[string]string{"a.py": "def fee():\n    return 1\n", "use.txt": "call fee here\n"})
		r.run(event.Done, text("go"), say("```sh run\n"+command+"\n```"), say("ok"))
		r.equal(strings.Contains(r.newest(), left), shown)
	}
}
