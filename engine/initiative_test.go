package engine_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"cinch/engine/event"
	"cinch/engine/model/scripted"
)

func pythonRig(t *testing.T, files map[string]string) *rig {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not installed")
	}
	return planningRig(t, files)
}

func python(code string) scripted.Step { return say("```python\n" + code + "\n```") }

func TestAWorkedExampleComesAheadOfTheRequestAndIsNotTakenForIt(t *testing.T) {
	r := planningRig(t, map[string]string{"a.md": "x"})
	r.run(event.Done, text("a.md should be called b.md"), say("1. RUN mv a.md b.md\n2. RUN touch jotter.md"))
	messages := r.lastRequest().Messages
	r.has(messages[len(messages)-2].Content, "RUN mv jotter.md")
	r.has(messages[len(messages)-1].Content, "Request: a.md should be called b.md")
	r.equal(last[event.End](r).Text, "Created b.md. Removed a.md.")
	r.run(event.Done, text("thanks"), say("NONE"), say("Gladly."))
	r.eachRequestExtendsTheLast()
}

func TestACommandThatIsSaidToFailIsRunMendedAndRunAgain(t *testing.T) {
	const test = "from twice import twice\nassert twice(3) == 6\nprint('green')\n"
	r := pythonRig(t, map[string]string{"twice.py": "def twice(n):\n    return n + 2\n\n\nKEPT = 1\n", "test_twice.py": test})
	r.run(event.Done, text("python3 -B test_twice.py fails, fix it"), python("def twice(n):\n    return n + 1"), python("def twice(n):\n    return n * 2"), say("It passes."))
	r.has(r.sent(), "This must hold: assert twice(3) == 6", "\ngreen")
	r.equal([]string{r.read("twice.py"), r.read("test_twice.py")}, []string{"def twice(n):\n    return n * 2\n\n\nKEPT = 1\n", test})
	r.everyCallHasOneResult()
	r.eachRequestExtendsTheLast()
}

func TestWhatACommandPlainlyLacksIsSuppliedWithoutTheModel(t *testing.T) {
	r := planningRig(t, map[string]string{"b.sh": "set -e\ncat site.conf > /dev/null\ncat site.conf > out/page\n", "site.conf.example": "hi\n"})
	r.run(event.Done, text("sh b.sh fails here. Sort it out."))
	r.equal(r.read("out/page"), "hi\n")
}

func TestACommandThatWasSaidToFailAndWorksLeavesTheRequestToAPlan(t *testing.T) {
	r := planningRig(t, map[string]string{"b.sh": "true\n"})
	r.run(event.Done, text("sh b.sh fails now and then, so make a marker"), say("1. RUN touch marker"))
	r.has(last[event.End](r).Text, "Created marker")
}

func TestAScriptWritesItsOwnFileAndNoOther(t *testing.T) {
	const table = "k,n\na,1\na,2\n"
	r := pythonRig(t, map[string]string{"t.csv": table})
	r.run(event.Done, text("I want the totals of t.csv in sums.json"), say("1. CREATE sums.json: the total of n for each k"),
		python("open('sums.json', 'w').write('{}')\nopen('t.csv', 'w')"),
		python("import csv, json\njson.dump({'a': sum(int(r['n']) for r in csv.DictReader(open('t.csv')))}, open('sums.json', 'w'))"))
	r.has(r.sent(), "line 2: PermissionError: this step may not change t.csv", `for name in ["t.csv"]`)
	r.equal([]string{r.read("t.csv"), r.read("sums.json")}, []string{table, `{"a": 3}`})
}

func TestAScriptThatFailsLeavesItsFileAsItWas(t *testing.T) {
	const table = "k,n\na,1\n"
	r := pythonRig(t, map[string]string{"t.csv": table})
	crash := python("out = open('t.csv', 'w')\nout.write('half')\n1 / 0")
	end := r.run(event.Done, text("t.csv wants doubling"), say("1. COMPUTE t.csv: n doubled"), crash, crash, say("NONE"))
	r.equal(r.read("t.csv"), table)
	r.has(end.Text, "Not done: compute t.csv")
}

func TestAQuestionAboutALargeLogIsCountedByCode(t *testing.T) {
	var log strings.Builder
	for i := range 300 {
		fmt.Fprintf(&log, "%s job-%d\n", []string{"INFO", "INFO", "ERROR"}[i%3], i)
	}
	r := planningRig(t, map[string]string{"w.log": log.String()})
	r.run(event.Done, text("How many errors are in w.log, and which was the last?"), say("100."))
	r.has(r.sent(), "w.log has 100 lines with ERROR.", "The last is: ERROR job-299")
}

func TestOnlyWhatNothingUsesIsDeletedAsUnused(t *testing.T) {
	r := planningRig(t, map[string]string{"s.css": "url(img/a.svg)", "img/a.svg": "a", "img/b.svg": "b"})
	r.run(event.Done, text("Delete the unused images in img/"), say("1. RUN find . -name '*.svg' -delete"), say("Deleted img/b.svg."))
	r.equal([]string{r.read("img/a.svg"), r.read("img/b.svg")}, []string{"a", ""})
}

func TestAnAnswerCannotSayThatAnUntouchedFileIsNowRight(t *testing.T) {
	r := planningRig(t, nil)
	end := r.run(event.Done, text("Change the hour in jobs.cron to 4"), say("NONE"), say("The job in jobs.cron now runs at 4."))
	r.has(end.Text, "No file has changed.")
}

func TestLinksMayChangeWhenAFileIsMovedWithoutBreakingThem(t *testing.T) {
	r := planningRig(t, map[string]string{"a.md": "x", "R.md": "[a](a.md)\n"})
	r.run(event.Done, text("Move a.md into docs/ without breaking the links to it."), say("1. RUN mv a.md docs/a.md"))
	r.equal(r.read("R.md"), "[a](docs/a.md)\n")
}

func TestAQuestionAboutTheLastCommitIsNotAnsweredFromNothing(t *testing.T) {
	r := planningRig(t, nil)
	r.config.Without = []string{"selection"}
	r.run(event.Done, text("What was the last commit?"), say("It fixed a bug."), say("NONE"), say("There is no repository."))
	r.has(r.sent(), "$ git log -1 --stat")
}

func TestAScriptThatExitsEarlyIsStillChecked(t *testing.T) {
	const table = "k,n\na,1\n"
	r := pythonRig(t, map[string]string{"t.csv": table})
	empties := python("import sys\nopen('t.csv', 'w')\nsys.exit(0)")
	r.run(event.Done, text("t.csv wants doubling"), say("1. COMPUTE t.csv: n doubled"), empties, empties, say("NONE"))
	r.equal(r.read("t.csv"), table)
}

func TestAMissingStandardImportIsAddedWithoutTheModel(t *testing.T) {
	r := pythonRig(t, map[string]string{"p.py": "open('out', 'w').write(json.dumps(1))\n"})
	r.run(event.Done, text("p.py crashes. Fix it."))
	r.equal(r.read("out"), "1")
}

func TestAnAnswerCannotReportStepsThatWereAllDropped(t *testing.T) {
	r := planningRig(t, map[string]string{"a.txt": "x"})
	end := r.run(event.Done, text("Wrap things up here"), say("1. RUN git push"), say("All is wrapped up."))
	r.has(end.Text, "No file has changed.")
}

func TestATasksOnlyDraftIsAskedForInTheUsersWords(t *testing.T) {
	r := planningRig(t, map[string]string{"a.css": "p { top: 0 }\nb { top: 0 }\n"})
	r.run(event.Done, text("Make b sit lower in a.css"), say("1. EDIT a.css: push p and b down"), say("```\np { top: 0 }\nb { top: 1px }\n```"))
	r.has(r.sent(), "Change it: Make b sit lower in a.css")
}

func TestStepsThatWereMergedAreNotShownToTheirDraft(t *testing.T) {
	r := planningRig(t, nil)
	r.run(event.Done, text("I need a rules.txt that bans dogs"), say("A ban.\n1. CREATE rules.txt\n2. EDIT rules.txt: add cats"), say("```\nNo dogs\n```"))
	messages := r.lastRequest().Messages
	r.equal(messages[len(messages)-2].Content, "A ban.\n1. CREATE rules.txt")
	r.eachRequestExtendsTheLast()
}

func TestALogsLineIsShownWithTheFirstOfItsJob(t *testing.T) {
	var log strings.Builder
	for i := range 100 {
		fmt.Fprintf(&log, "job=%d name=n%d\njob=%[1]d waits\njob=%[1]d waits\njob=%[1]d %[3]s\n", i, i*7, map[bool]string{true: "crashed", false: "ok"}[i == 60])
	}
	r := planningRig(t, map[string]string{"w.log": log.String()})
	r.run(event.Done, text("Name the job that crashed in w.log"), say("NONE"), say("n420"))
	r.has(r.sent(), "job=60 name=n420")
}

func TestAPathFromTheRootIsAnsweredWithTheOneThatWasMeant(t *testing.T) {
	r := newRig(t, map[string]string{"site/a.txt": "x"})
	r.has(r.use("read_file", `{"path":"/site/a.txt"}`).View, "Did you mean site/a.txt?")
}

func TestAnAnswerThatOwnsUpToOneFailureCannotReportAnotherAsDone(t *testing.T) {
	r := planningRig(t, map[string]string{"a.txt": "x"})
	end := r.run(event.Done, text("Settle a.txt, and tell me how it went"), say("1. RUN false"), say("NONE"), say("The dispute has been resolved. The command failed."))
	r.equal(end.Text, "The command failed.\n\nNo file has changed. Not done: run false (it ended with exit code 1).")
}
