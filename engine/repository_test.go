package engine_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model"
)

const ordinal = `def ordinal(value):
    """Converts an integer to its ordinal: 1 is 1st, 3 is 3rd."""
    return str(value) + suffix_of(value)
`

const suffixOf = `def suffix_of(value):
    return ("th", "st", "nd", "th")[value]
`

func project() map[string]string {
	files := map[string]string{
		"src/words/number.py":  ordinal + "\n\n" + suffixOf + "\n\nclass Scale:\n    def round(self, value):\n        return value // 10\n",
		"src/words/when.py":    "from words import number\n\n\ndef yesterday(day):\n    return day - 1\n",
		"tests/test_number.py": "from words import number\n\n\ndef test_third():\n    assert number.ordinal(3) == '3rd'\n",
	}
	for i := range 30 {
		files[fmt.Sprintf(".github/w%d.yml", i)], files[fmt.Sprintf("locale/l%d.po", i)] = "on: push", "ordinal 3rd function"
	}
	return files
}

func TestARequestInARepositoryGetsItsMapAndWholeDefinitions(t *testing.T) {
	r := newRig(t, project())
	r.run(event.Done, text("What converts 3 to 3rd?"), say("ordinal"))
	r.has(r.newest(), "./src/", "src/words/number.py: ", "Tests: tests/test_number.py", ordinal)
	r.lacks(r.newest(), "l1.po", "day - 1")

	r.run(event.Done, text("Say hello, please."), say("Hello."))
	r.equal(r.newest(), "Say hello, please.")
	r.eachRequestExtendsTheLast()
}

func TestALineOfADefinitionTooLongToShowIsFound(t *testing.T) {
	files := project()
	files["src/words/options.py"] = "def configure():\n" + strings.Repeat("    filler = 0\n", 600) + "    ordinal_limit = max(3, 12)  # converts (up to) 3rd\n"
	r := newRig(t, files)
	r.run(event.Done, text("What converts 3 to 3rd?"), say("ordinal"))
	r.has(r.newest(), ordinal, "src/words/options.py:602:", "ordinal_limit = max(3, 12)", "[in configure]")
	r.lacks(r.newest(), "filler")
}

func TestAWordByChanceBringsNoFile(t *testing.T) {
	r := newRig(t, map[string]string{"go.mod": "MODULE", "tests/a.py": strings.Repeat("SOURCE\n", 200), "tests/b.py": strings.Repeat("SOURCE\n", 200)})
	r.run(event.Done, text("go run the tests"), say("ok"))
	r.lacks(r.sent(), "MODULE", "SOURCE")
}

func TestATestRunIsShownWithoutItsProgressAndItsCache(t *testing.T) {
	r := newRig(t, map[string]string{"out": strings.Repeat(strings.Repeat(".F", 36)+" [ 50%]\n", 200) + "FAILURES\ntest_a\nE  1 != 2\n1 failed\n"})
	r.config.Dialects.Setting, r.config.Yes = "blocks", true
	const command = "mkdir .cache; echo TAG > .cache/CACHEDIR.TAG; touch .cache/ids; cat out; exit 1"
	r.run(event.Done, text("go"), say("```sh run\n"+command+"\n```"), say("ok"))
	r.has(r.newest(), "[Lines 1-200 of 204 are left out", "offset 1.]\nFAILURES\ntest_a\nE  1 != 2\n1 failed", "Created .cache/.")
	r.lacks(r.newest(), "50%", "TAG", "ids")
}

func TestAFailureBringsTheDefinitionsThatItPointsAt(t *testing.T) {
	for output, want := range map[string]string{
		"tests/test_number.py:5: AssertionError":           ordinal,
		"--- FAIL: test_third (0.00s)":                     ordinal,
		"FAILED tests/test_number.py::test_third[3] - no":  ordinal,
		`File "src/words/number.py", line 7, in suffix_of`: suffixOf,
		`File "src/words/number.py", line 2, in ordinal`:   suffixOf,
		"at round(number.py:12)":                           "    def round(self, value):\n        return value // 10",
	} {
		r := newRig(t, project())
		r.write("out", output)
		r.config.Dialects.Setting, r.config.Yes = "blocks", true
		r.run(event.Done, text("go"), say("```sh run\ncat out; exit 1\n```"), say("ok"))
		r.has(r.newest(), strings.TrimSpace(want))
		r.lacks(r.newest(), "l1.po", "yesterday")
		r.equal(strings.HasSuffix(r.newest(), "</file>"), false)
		r.eachRequestExtendsTheLast()
	}
}

func TestAFailedAssertionBringsWhatOnlyItsTestReaches(t *testing.T) {
	files := project()
	files["src/words/tally.py"] = "def start():\n    return []\n\n\ndef total(marks):\n    return added(marks)\n\n\n" +
		"def added(marks):\n    marks = list(marks)\n    marks.pop()\n    return sum(marks)\n"
	files["tests/test_tally.py"] = "def test_one():\n    marks = start()\n    assert total(marks) == 0\n"
	for i := range 20 {
		files["tests/test_tally.py"] += fmt.Sprintf("def test_%d():\n    assert not start()\n", i)
	}
	r := newRig(t, files)
	r.config.Dialects.Setting, r.config.Yes = "blocks", true
	r.run(event.Done, text("go"), say("```sh run\necho tests/test_tally.py:3: AssertionError; exit 1\n```"), say("ok"))
	r.has(r.newest(), "def total(", "def added(")
	r.lacks(r.newest(), "def start(")
}

func TestAWordThatIsAFilesNameDoesNotChooseItsCode(t *testing.T) {
	files := project()
	files["value.py"] = strings.Repeat("def filler():\n    pass\n", 150) + "def other():\n    return 'please'\n"
	r := newRig(t, files)
	r.run(event.Done, text("What converts an integer value to its ordinal, please?"), say("ordinal"))
	r.has(r.newest(), ordinal)
	r.lacks(r.newest(), "def other(")
}

func TestADefinitionIsFoundReadAndReplacedByName(t *testing.T) {
	r := newRig(t, project())
	r.has(r.use("search_files", `{"pattern": "// 10"}`).View, "number.py:12:", "[in Scale.round]")
	r.has(r.use("shell", `{"command": "grep -rn '// 10' src"}`).View, "number.py:12 is in Scale.round")
	for _, args := range []string{`{"path": "src/words/number.py", "name": "suffix_of"}`, `{"path": "src/words/number.py::suffix_of"}`, `{"path": "src/words/number.py:6-7"}`} {
		if view := r.use("read_file", args).View; !strings.HasPrefix(view, suffixOf+"[") {
			t.Errorf("%s gives %q", args, view)
		}
	}
	r.has(r.use("read_file", `{"path": "src/words/number.py", "name": "gone"}`).ErrorMessage, "does not define gone", "Scale.round (line 11)")
	r.use("edit_file", `{"path": "src/words/number.py", "name": "Scale.round", "new": "def round(self, value):\n    return 0"}`)
	r.use("edit_file", `{"path": "src/words/number.py", "name": "suffix_of", "new": "SUFFIX = 'th'"}`)
	r.equal(r.read("src/words/number.py"), ordinal+"\n\nSUFFIX = 'th'\n\n\nclass Scale:\n    def round(self, value):\n        return 0\n")
	r.has(r.use("edit_file", `{"path": "src/words/when.py", "new": "x"}`).ErrorMessage, "Give old")
	r.write("one.js", "function a() {} function b() {}\n")
	r.has(r.use("edit_file", `{"path": "one.js", "name": "a", "new": "function a() { f() }"}`).ErrorMessage, "also hold b", "as old")

	r.write("p.rs", "struct P { a: u8 }\nimpl P {\n    fn f() {}\n}\nimpl T for P {\n    fn f() {}\n}\n")
	r.has(r.use("read_file", `{"path": "p.rs", "name": "P"}`).View, "lines 1-1")
	r.has(r.use("read_file", `{"path": "p.rs", "name": "P", "offset": 2}`).View, "lines 2-4")
	r.has(r.use("read_file", `{"path": "p.rs", "name": "f"}`).ErrorMessage, "P.f (line 6)", "as offset")
	r.has(r.use("edit_file", `{"path": "p.rs", "name": "f", "new": ""}`).ErrorMessage, "several times", "as old")
	r.has(r.use("edit_file", `{"path": "p.rs", "name": "P", "new": "impl P {}"}`).ErrorMessage, "is the type")
}

func TestSearchSeesWhatGitSees(t *testing.T) {
	r := newRig(t, map[string]string{
		".gitignore": "lib/\nbuild/**\n!build/notes.md\n[!a]z.txt\n", "az.txt": "needle", "bz.txt": "needle",
		"lib/core.py": "needle", "lib/junk.py": "needle", "build/notes.md": "needle", "build/out.txt": "needle",
	})
	git := exec.Command("sh", "-c", "git init -q && git add -f lib/core.py")
	git.Dir = r.workspace
	check(t, git.Run())
	r.equal(r.use("search_files", `{"pattern": "needle"}`).View, "az.txt:1: needle\nbuild/notes.md:1: needle\nlib/core.py:1: needle")
	r.has(r.use("search_files", `{"pattern": "needle", "path": "lib"}`).View, "lib/junk.py")
}

func TestAFileIsFoundUnderASpellingThatLooksTheSame(t *testing.T) {
	r := newRig(t, map[string]string{"季度2024报告.md": "one", "cafe\u0301/menu.txt": "two", "a b.txt": "x", "a  b.txt": "y"})
	r.equal(r.use("read_file", `{"path": "季度 2024 报告.md"}`).View, "one")
	r.equal(r.use("read_file", `{"path": "caf\u00e9/menu.txt"}`).View, "two")
	r.equal(r.use("read_file", `{"path": "ab.txt"}`).ErrorCode, "NOT_FOUND")
	r.use("write_file", `{"path": "季度 2024 报告.md", "content": "new"}`)
	r.equal(r.read("季度2024报告.md"), "one")
}

func TestInstructionsImportFilesOfTheProjectAndNoSecret(t *testing.T) {
	r := newRig(t, map[string]string{
		"AGENTS.md": "See @docs/style.md, @.env and @../out.md. Ask @ada. Not `@docs/code.md`.", "docs/style.md": "Use tabs. @more.txt @../AGENTS.md",
		"docs/more.txt": "Wrap early.", "docs/code.md": "Quoted.", ".env": "KEY=hunter2", "../out.md": "Outside.",
	})
	r.run(event.Done, text("go"), say("ok"))
	r.has(r.lastRequest().Messages[0].Content, "Use tabs.", "Wrap early.")
	r.lacks(flat(r.lastRequest().Messages), "hunter2", "Outside.", "Quoted.")
}

func TestAnImportMayHaveAnyLettersAndStandInMarkup(t *testing.T) {
	r := newRig(t, map[string]string{
		"AGENTS.md": "见@d/风格.md的说明 @d/règles.md @d/c++.md (@d/p.md) **@d/b.md** ada@d/mail.md",
		"d/风格.md":   "One.", "d/règles.md": "Two.", "d/c++.md": "Three.", "d/p.md": "Four.", "d/b.md": "Five.", "d/mail.md": "Six.",
	})
	r.run(event.Done, text("go"), say("ok"))
	r.has(r.lastRequest().Messages[0].Content, "One.", "Two.", "Three.", "Four.", "Five.")
	r.lacks(r.lastRequest().Messages[0].Content, "Six.")
}

func TestAMentionAttachesAFileOrAFolder(t *testing.T) {
	long := strings.Repeat("a line of it\n", 400) + "the end"
	r := newRig(t, map[string]string{"long.txt": long, "my docs/a.md": "first", "my docs/.env": "KEY=hunter2", "b.txt": "unasked"})
	r.run(event.Done, text(`Compare @long.txt, @"my docs" and ada@b.txt.org.`), say("ok"))
	r.has(r.newest(), long, "first")
	r.lacks(r.newest(), "hunter2", "unasked")
	r.equal(strings.Count(r.newest(), `<file path="long.txt">`), 1)
	r.has(r.run(event.Waiting, text(`Look at @"my docs/.env"`)).Form.Title, "may hold secrets")
}

func TestAMentionIsReadAsPeopleWriteIt(t *testing.T) {
	for written, want := range map[string]string{
		"@a.py:2-3": "lines 2-3 of 4", "(@a.py#L2-L3).": "lines 2-3 of 4", "@a.py#L2": "lines 2-4 of 4", "@a.py:1-1 @a.py:3:7": "lines 3-4 of 4",
		`@my\ file.txt`: "spaced", "@caf\u00e9.txt": "accented",
	} {
		r := newRig(t, map[string]string{"a.py": "a\nb\nc\nd\n", "my file.txt": "spaced", "cafe\u0301.txt": "accented"})
		r.config.Without = []string{"grounding"}
		r.run(event.Done, text("See "+written), say("ok"))
		r.has(r.newest(), want)
	}
}

func TestMentionsThatDoNotFitAreNamed(t *testing.T) {
	files, long, short := map[string]string{}, "", ""
	for i := range 25 {
		files[fmt.Sprintf("long/%d.txt", i)], files[fmt.Sprintf("short/%d.txt", i)] = strings.Repeat("a line of text\n", 500), fmt.Sprint("number ", i)
		long, short = long+fmt.Sprintf(" @long/%d.txt", i), short+fmt.Sprintf(" @short/%d.txt", i)
	}
	for request, want := range map[string]string{long: "room: long/3.txt, long/4.txt", "@long": "room: the rest of long/.", short: "number 24"} {
		r := newRig(t, files)
		r.model.Tokens = 16384
		r.run(event.Done, text("See "+request), say("ok"))
		r.has(r.newest(), want)
		r.equal(len(r.newest()) < 28_000, true)
		r.equal(len(all[event.Hint](r)) == 0, request == short)
	}
}

func TestAFileOutsideIsReadAfterAYesOrUnderAGrant(t *testing.T) {
	r := newRig(t, map[string]string{"../shared/a.txt": "outside", "../shared/.env": "KEY=hunter2"})
	shared := filepath.Join(filepath.Dir(r.workspace), "shared")
	read := func(name string) string { return fmt.Sprintf(`{"path": %q}`, filepath.Join(shared, name)) }
	r.has(r.run(event.Waiting, text("go"), call("read_file", read("a.txt"))).Form.Title, "outside the workspace")
	r.run(event.Done, answer(form.Values{"approve": true}), say("ok"))
	r.equal(last[event.Result](r).View, "outside")
	r.has(r.use("read_file", read("a.txt")).ErrorMessage, "--allow-read")

	r.tools.Grants = []event.Grant{{Kind: event.GrantRead, Subject: shared}}
	r.equal(r.use("read_file", read("a.txt")).View, "outside")
	r.lacks(r.use("search_files", fmt.Sprintf(`{"path": %q, "pattern": "KEY"}`, shared)).View, "hunter2")
	r.equal(r.use("write_file", fmt.Sprintf(`{"path": %q, "content": ""}`, filepath.Join(shared, "a.txt"))).ErrorCode, "FORBIDDEN")
	r.has(r.run(event.Waiting, text("go"), call("read_file", read(".env"))).Form.Title, "may hold secrets")
}

// seeing is a model that has vision.
type seeing struct{ model.Model }

func (seeing) Traits() model.Traits { return model.Traits{Vision: true} }

func TestAnImageGoesOnlyToAModelWithVision(t *testing.T) {
	files := map[string]string{"shot.png": "\x89PNG\r\n\x1a\n\x00\x00"}
	r := newRig(t, files)
	r.run(event.Done, text("Describe @shot.png"), say("ok"))
	r.has(r.newest()+last[event.Result](r).Summary, "This model cannot see images.", "choose one with vision")
	r.equal(len(r.lastRequest().Messages[1].Images), 0)

	r = newRig(t, files)
	r.config.Tools, r.model.Steps = r.tools, append(r.model.Steps, say("ok"))
	session, _, err := engine.Open(t.Context(), r.config)
	check(t, err)
	session.Use(seeing{r.model})
	_, err = session.Run(t.Context(), text("Describe @shot.png"), r)
	check(t, err)
	r.equal(r.lastRequest().Messages[1].Images, []event.Image{{Type: "image/png", Content: []byte(files["shot.png"])}})
}

func TestALastingApprovalCoversItsPatternAndLiftsNoRule(t *testing.T) {
	r := newRig(t, map[string]string{".agents/skills/care/SKILL.md": skillFile("care", "Care.", "x"),
		".agents/skills/care/harness.yaml": "rules: [{tool: shell, require: \"!args.command.contains('secret')\", else: ask}]"})
	shell := func(command string) string { return fmt.Sprintf(`{"command": %q}`, command) }
	field, _ := r.run(event.Waiting, text("/care"), call("shell", shell("echo one"))).Form.Field("workspace")
	r.has(field.Label, "`echo *`")
	r.run(event.Done, answer(form.Values{"approve": true, "workspace": true}), call("shell", shell("echo two")), say("ok"))
	r.equal(last[event.Start](r).Approved, "workspace")
	for _, command := range []string{"echo a; rm x", "echo a > x", "echo secret"} {
		r.run(event.Waiting, text("go"), call("shell", shell(command)))
	}
}

func TestEditsModeAcceptsEditsAndAsksForCommandsAndSecrets(t *testing.T) {
	for asks, write := range map[string]string{"Run this command?": "a.txt", "may hold secrets": ".env"} {
		r := newRig(t, nil)
		r.config.Tools = r.tools
		r.model.Steps = append(r.model.Steps, call("write_file", fmt.Sprintf(`{"path": %q, "content": "x"}`, write)), call("shell", `{"command": "true"}`))
		session, _, err := engine.Open(t.Context(), r.config)
		check(t, err)
		session.Use(r.model)
		session.SetMode(engine.EditsMode)
		end, err := session.Run(t.Context(), text("go"), r)
		check(t, err)
		r.has(end.Form.Title, asks)
		r.equal(r.read(write) == "x", write == "a.txt")
	}
}

func TestColourCodesNeverReachTheStream(t *testing.T) {
	r := newRig(t, nil)
	var streamed string
	r.onLive = func(live event.Live) {
		if live.Phase == event.Running {
			streamed += live.Text
		}
	}
	result := r.use("shell", `{"command": "printf '\\033[3'; sleep 0.05; printf '2mgreen\\033[0m\\n'; cd .."}`)
	r.equal(streamed, "green\n")
	r.has(result.View, "cd does not last")
}

func TestProgressIsShownInItsLastStateAndAFilesLinesStay(t *testing.T) {
	r := newRig(t, nil)
	for printed, want := range map[string]string{"10%\r50%\ndone": "50%\ndone", "\r1/2\r2/2\n": "2/2", "name\rada\r5%\n": "name\nada\n5%"} {
		r.write("out", printed)
		r.equal(strings.TrimSpace(r.use("shell", `{"command": "cat out"}`).View), want)
	}
}

func TestALargeWindowGetsLargeBudgets(t *testing.T) {
	content := strings.Repeat("a line of about forty bytes, or near it\n", 1000)
	r := newRig(t, map[string]string{"a.txt": content})
	r.model.Tokens = 131072
	r.equal(r.use("read_file", `{"path": "a.txt"}`).View, content)
	r.equal(r.lastRequest().MaxTokens, 32768)
}
