package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model/scripted"
)

func planningRig(t *testing.T, files map[string]string) *rig {
	r := newRig(t, files)
	r.config.Yes, r.config.PlanFirst = true, true
	return r
}

func draft(content string) scripted.Step { return say("```\n" + content + "```") }

func TestAPlanIsCarriedOutThroughTheGate(t *testing.T) {
	r := planningRig(t, map[string]string{"a.ini": "host = x\nport = 1\n", "old.txt": "x"})
	end := r.run(event.Done, text("Make the port two, add a note, and get old.txt out of the way"),
		say("1. EDIT a.ini: make the port two\n2. CREATE note.txt: a greeting\n3. RUN mv old.txt attic/old.txt"),
		draft("host = x\nport = 2\n"), draft("hello\n"))
	r.equal([]string{r.read("a.ini"), r.read("note.txt"), r.read("attic/old.txt"), end.Text}, []string{"host = x\nport = 2\n", "hello\n", "x", "Created note.txt, attic, attic/old.txt. Changed a.ini. Removed old.txt."})
	r.equal(len(r.lastRequest().Tools), 0)
	r.everyCallHasOneResult()
	r.eachRequestExtendsTheLast()
}

func TestAPlannedStepWaitsForApprovalAcrossProcesses(t *testing.T) {
	r := planningRig(t, nil)
	r.config.Yes = false
	r.run(event.Waiting, text("I want two notes"), say("1. CREATE a.txt: one\n2. CREATE b.txt: two"), draft("one\n"))
	r.run(event.Waiting, answer(form.Values{"approve": true}), draft("two\n"))
	end := r.run(event.Done, answer(form.Values{"approve": false}))
	r.equal([]string{r.read("a.txt"), r.read("b.txt")}, []string{"one\n", ""})
	r.equal(end.Text, "Created a.txt. Not done: create b.txt (the user said no).")
}

// manyQueues is a file too large to be shown whole.
func manyQueues() string {
	var file strings.Builder
	for i := range 200 {
		fmt.Fprintf(&file, "[queue%d]\nretries = 3\n\n", i)
	}
	return file.String()
}

func TestOnlyAPassageOfALargeFileIsWrittenAnew(t *testing.T) {
	before := manyQueues()
	r := planningRig(t, map[string]string{"q.ini": before})
	r.run(event.Done, text("queue150 needs more retries"), say("1. EDIT q.ini: give queue150 9 retries"), draft("[queue150]\nretries = 9\n"))
	r.equal(r.read("q.ini"), strings.Replace(before, "[queue150]\nretries = 3", "[queue150]\nretries = 9", 1))
	r.lacks(r.sent(), "queue100")
}

func TestADraftThatLosesLinesIsNeverWritten(t *testing.T) {
	const before = "a = 1\nb = 2\nc = 3\n"
	r := planningRig(t, map[string]string{"a.ini": before})
	end := r.run(event.Done, text("b should be bigger, and tell me when"), say("1. EDIT a.ini: make b bigger"), draft("b = 5\n...\n"), draft("b = 5\n...\n"), say("I updated a.ini."))
	r.equal(r.read("a.ini"), before)
	r.has(end.Text, "No file has changed.", "would have lost lines")
}

func TestAStepThatIsCopiedFromTheExamplesIsDropped(t *testing.T) {
	const copied = "1. RUN touch ok\n2. EDIT team.md: append \"Bring oilskins.\""
	r := planningRig(t, map[string]string{"team.md": "Ann\n"})
	r.run(event.Done, text("I want a marker"), say(copied))
	r.equal([]string{r.read("team.md"), r.read("ok")}, []string{"Ann\n", ""})
	r.run(event.Done, text("The team should bring oilskins"), say(copied))
	r.equal(r.read("team.md"), "Ann\nBring oilskins.\n")
}

func TestAPlanThatOnlyCountsIsNotCarriedOut(t *testing.T) {
	counting := func(steps int) (plan string) {
		for i := 1; i <= steps; i++ {
			plan += fmt.Sprintf("%d. EDIT a.txt: append \"%d\"\n", i, i)
		}
		return plan
	}
	r := planningRig(t, map[string]string{"a.txt": "0\n"})
	r.run(event.Done, text("a.txt should go on to three"), say(counting(30)), say(counting(3)))
	r.equal(r.read("a.txt"), "0\n1\n2\n3\n")

	r = planningRig(t, map[string]string{"a.txt": "0\n"})
	end := r.run(event.Done, text("a.txt should go on to three"), say(counting(30)), say(counting(30)), say("I updated a.txt."))
	r.equal(r.read("a.txt"), "0\n")
	r.has(end.Text, "No file has changed.")
}

func TestADraftThatMakesUpTheRestOfTheFileIsAskedForAgain(t *testing.T) {
	before := manyQueues()
	var invented strings.Builder
	for i := range 200 {
		fmt.Fprintf(&invented, "limit%d = %d\n", i, i)
	}
	r := planningRig(t, map[string]string{"q.ini": before})
	r.run(event.Done, text("queue150 needs more retries"), say("1. EDIT q.ini: give queue150 9 retries"),
		draft("[queue150]\nretries = 9\n"+invented.String()), draft("[queue150]\nretries = 9\n"))
	r.equal(r.read("q.ini"), strings.Replace(before, "[queue150]\nretries = 3", "[queue150]\nretries = 9", 1))
}

func TestAFailedCommandGetsANewPlan(t *testing.T) {
	r := planningRig(t, map[string]string{"a.txt": "x"})
	end := r.run(event.Done, text("make me a spare"), say("1. RUN cp b.txt spare.txt\n2. RUN touch ok"), say("1. RUN cp a.txt spare.txt\n2. RUN touch ok"))
	r.has(r.sent(), "That command failed.", "Not done yet: run touch ok")
	r.equal([]string{r.read("spare.txt"), end.Text}, []string{"x", "Created spare.txt, ok."})
}

func TestAnEditOfAMissingFileIsReportedAndNotMadeUp(t *testing.T) {
	r := planningRig(t, nil)
	end := r.run(event.Done, text("workers in nginx.conf should be 4"), say("1. EDIT nginx.conf: set workers to 4"))
	r.equal(r.read("nginx.conf"), "")
	r.has(end.Text, "Not done: edit nginx.conf (there is no such file)")
}

func TestARequestThatNeedsNoStepIsJustAnswered(t *testing.T) {
	r := planningRig(t, nil)
	r.equal(r.run(event.Done, text("Say hi"), say("The user wants a greeting.\nNONE"), say("Hi.")).Text, "Hi.")
}

func TestALiteralEditNeedsNoDraft(t *testing.T) {
	r := planningRig(t, map[string]string{"conf/a.ini": "\ufeffport = 1\r\nsize = 1\r\n"})
	r.run(event.Done, text("use port 2"), say("1. EDIT a.ini: change port from 1 to 2"))
	r.equal(r.read("conf/a.ini"), "\ufeffport = 2\r\nsize = 1\r\n")
}

func TestAPlanThatPassesOverAFailureDeletesNothing(t *testing.T) {
	r := planningRig(t, map[string]string{"a.ini": "x"})
	end := r.run(event.Done, text("convert it, then drop the old one"), say("1. RUN false\n2. RUN rm a.ini"), say("1. RUN rm a.ini"))
	r.equal(r.read("a.ini"), "x")
	r.has(end.Text, "Not done: run false")
}

func TestASkillBringsTheToolsThatItIsWrittenFor(t *testing.T) {
	r := planningRig(t, map[string]string{".agents/skills/stamp/SKILL.md": "---\nname: stamp\ndescription: Stamp a parcel.\n---\nCall write_file."})
	r.run(event.Done, text("Say hi"), say("NONE"), say("Hi."))
	r.equal(len(r.lastRequest().Tools), 0)
	r.run(event.Done, text("/stamp"), call("write_file", `{"path":"stamp.txt","content":"paid"}`), say("Stamped."))
	r.equal(r.read("stamp.txt"), "paid")
	r.equal(len(r.lastRequest().Tools) > 0, true)
}

func TestACommandThatFindsNothingIsNoResult(t *testing.T) {
	r := planningRig(t, map[string]string{"a.txt": "Ada 41\n"})
	r.run(event.Done, text("Ada's age goes in age.txt"), say("1. RUN awk '/^ada:/' a.txt > age.txt"), say("1. CREATE age.txt: 41"), draft("41\n"))
	r.equal(r.read("age.txt"), "41\n")
}

func TestARequestToAskOpensAFormThatThePlanLeftOut(t *testing.T) {
	r := planningRig(t, nil)
	r.run(event.Waiting, text("Please ask me what my cat is called, then write it into cat.txt."), say("NONE"))
	r.has(string(last[event.Call](r).Args), "Tell me what your cat is called.")
	r.run(event.Done, answer(form.Values{"answer": "Tom"}), say("It is Tom."), draft("Tom\n"), say("Saved."))
	r.equal(r.read("cat.txt"), "Tom\n")
}

func TestAPlannerIsGivenTheCommandThatTheWordingSettles(t *testing.T) {
	r := planningRig(t, map[string]string{"a.log": "WARN\n"})
	r.run(event.Done, text("Count the lines of a.log that contain WARN, and save the number in n.txt"), say("1. RUN echo 1 > n.txt"))
	r.has(r.sent(), "grep -c WARN a.log > n.txt")
}

func TestAPlanInPlaceOfADraftIsNeverWritten(t *testing.T) {
	r := planningRig(t, map[string]string{"a.txt": "old\n"})
	steps := say("1. EDIT a.txt: make it newer")
	r.run(event.Done, text("a.txt should be newer"), steps, steps, draft("new\n"))
	r.equal(r.read("a.txt"), "new\n")
}

func TestAFailedCommandIsNotAcceptedAsTheNextPlan(t *testing.T) {
	r := planningRig(t, map[string]string{"a.txt": "n = 1\n"})
	check := say("1. RUN grep -q 2 a.txt")
	r.run(event.Done, text("Fix it"), check, check, say("1. EDIT a.txt: change 1 to 2"))
	r.equal(r.read("a.txt"), "n = 2\n")
}

func TestADeletionWaitsForTheCommandBeforeItHoweverOftenThatIsMended(t *testing.T) {
	r := planningRig(t, map[string]string{"save.sh": "exit 1\n", "a.txt": "x"})
	both := say("1. RUN sh save.sh\n2. RUN rm a.txt")
	r.run(event.Done, text("Run sh save.sh, then delete a.txt"), both, say("1. EDIT save.sh: change 1 to 2\n2. RUN rm a.txt"), both)
	r.equal(r.read("a.txt"), "x")
}

func TestAnEditThatACommandComplainsOfIsMadeAgain(t *testing.T) {
	r := planningRig(t, map[string]string{"a.sh": "echo one\n"})
	const steps = "1. EDIT a.sh: say two\n2. RUN sh a.sh"
	r.run(event.Done, text("it should say two, try it"), say(steps), draft("eco two\n"), say(steps), draft("echo two\n"), say("It says two."))
	r.has(r.sent(), "mend the cause of: a.sh: 1: eco: not found", "$ sh a.sh\ntwo")
}

func TestWhatTheUserSaysToKeepIsNotDeleted(t *testing.T) {
	r := planningRig(t, map[string]string{"a.txt": "x"})
	r.config.Yes = false
	r.run(event.Waiting, text("pack it and drop it"), say("1. RUN cp a.txt b\n2. RUN rm a.txt"))
	r.run(event.Waiting, answer(form.Values{"approve": false, "reason": "call it c, and keep the file"}), say("1. RUN cp a.txt c\n2. RUN rm a.txt"))
	r.run(event.Done, answer(form.Values{"approve": true}))
	r.equal([]string{r.read("a.txt"), r.read("c")}, []string{"x", "x"})
}

func TestAnAnswerDoesNotComeFromTheExamples(t *testing.T) {
	r := planningRig(t, nil)
	const borrowed = "You last ran tides.py."
	r.lacks(r.run(event.Done, text("what did I do last?"), say(borrowed), say("NONE"), say(borrowed)).Text, "tides")
}

func TestEachPlaceThatARequestNamesInALargeFileIsShown(t *testing.T) {
	var file strings.Builder
	for i := range 200 {
		fmt.Fprintf(&file, "[unit-%d]\nsize = 3\n\n", i)
	}
	r := planningRig(t, map[string]string{"u.ini": file.String()})
	r.run(event.Done, text("compare unit-50 and unit-150 in u.ini"), say("NONE"), say("They are alike."))
	r.has(r.sent(), "[unit-50]", "[unit-150]")
}
