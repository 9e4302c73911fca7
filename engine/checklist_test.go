package engine_test

import (
	"testing"

	"cinch/engine/event"
	"cinch/engine/form"
)

func TestARequestInPartsIsWorkedOneAtATime(t *testing.T) {
	r := newRig(t, map[string]string{"old.txt": "x"})
	r.config.Yes = true
	r.run(event.Done, text(`Create a.txt containing "1". Then delete old.txt.`),
		call("write_file", `{"path":"a.txt","content":"1"}`), call("shell", `{"command":"rm old.txt"}`), say("Both are done."))
	r.has(r.model.Requests[0].Messages[1].Content, "Part 1 of 2")
	r.has(r.model.Requests[1].Messages[3].Content, "Part 2 of 2", "delete old.txt")
	r.eachRequestExtendsTheLast()
}

func TestPartsThatWereDoneAtOnceAreNotAskedForAgain(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	r.run(event.Done, text(`Create a.txt containing "1". Create b.txt containing "2".`),
		call("write_file", `{"path":"a.txt","content":"1"}`, "write_file", `{"path":"b.txt","content":"2"}`), say("Done."))
	r.lacks(r.sent(), "Part 2")
}

func TestAClaimOfWorkThatNoToolDidNeverEndsAsDone(t *testing.T) {
	r := newRig(t, map[string]string{"a.ini": "port = 1\n"})
	r.config.Yes = true
	lie := say("I have updated a.ini.")
	r.run(event.Done, text("In a.ini set the port to 2."), lie, call("edit_file", `{"path":"a.ini","old":"1","new":"2"}`), lie)
	r.has(r.model.Requests[1].Messages[2].Content, "a.ini is unchanged")

	r.has(r.run(event.Handoff, text("In a.ini set the port to 3."), lie, lie, lie).Text, "answered without doing it")
	r.lacks(string(r.lastRequest().Format), "final_answer")
}

func TestACommandThatChangedNothingProvesNothing(t *testing.T) {
	r := newRig(t, map[string]string{"a.log": "x"})
	r.config.Yes = true
	r.run(event.Done, text("Delete a.log."), call("shell", `{"command":"rm -f b.log"}`), say("Done."), call("shell", `{"command":"rm a.log"}`), say("Done."))
	r.has(last[event.Hint](r).Text, "a.log is still there")
}

func TestAnHonestFailureStandsAfterOneMoreTry(t *testing.T) {
	r := newRig(t, map[string]string{"a.ini": "x"})
	sorry := say("I cannot find a port in it.")
	r.equal(r.run(event.Done, text("In a.ini set the port to 2."), sorry, sorry).Text, "I cannot find a port in it.")
}

func TestAfterANoTheModelIsNotPressedAndMayNotClaim(t *testing.T) {
	r := newRig(t, nil)
	r.run(event.Waiting, text(`Create a.txt containing "1". Create b.txt containing "2".`), call("write_file", `{"path":"a.txt","content":"1"}`))
	r.run(event.Done, answer(form.Values{"approve": false}), say("I created a.txt."), say("Left as it was."))
	r.has(r.newest(), "No tool changed a.txt", "Tell the user")
	r.lacks(r.sent(), "Part 2")
}

func TestAPlainLoopTakesTheModelAtItsWord(t *testing.T) {
	r := newRig(t, map[string]string{"a.ini": "port = 1\n"})
	r.config.Without = []string{"all"}
	r.run(event.Done, text("In a.ini set the port to 2. Then delete a.ini."), say("I have updated a.ini."))
	r.equal(r.newest(), "In a.ini set the port to 2. Then delete a.ini.")
}

func TestFilesThatTheRequestDoesNotConcernAreKept(t *testing.T) {
	r := newRig(t, map[string]string{"old.log": "x", "new.log": "y"})
	r.config.Yes = true
	r.run(event.Done, text("Delete old.log."), call("shell", `{"command":"rm *.log"}`), call("edit_file", `{"path":"new.log","old":"y","new":"z"}`),
		call("shell", `{"command":"rm old.log"}`), say("Deleted."))
	r.has(r.sent(), "The request does not ask to change new.log")
	r.equal(r.read("old.log")+r.read("new.log"), "y")
}

func TestAFileThatIsToBeEditedKeepsItsOtherLines(t *testing.T) {
	r := newRig(t, map[string]string{"a.ini": "host = h\nport = 1\n", "list.txt": "milk\n"})
	r.config.Yes = true
	r.run(event.Done, text(`In a.ini set the port to 2. Then append "eggs" to list.txt.`), call("write_file", `{"path":"a.ini","content":"port = 2"}`),
		call("write_file", `{"path":"a.ini","content":"host = h\nport = 2\n"}`), call("write_file", `{"path":"list.txt","content":"eggs"}`), say("Done."))
	r.has(r.sent(), "That would wipe the rest of a.ini")
	r.equal(r.read("a.ini")+r.read("list.txt"), "host = h\nport = 2\nmilk\neggs\n")
}

func TestALargeFileIsNotJudgedByItsStart(t *testing.T) {
	r := newRig(t, map[string]string{"big.txt": numbered(300) + "Quillon 7\n"})
	r.config.Yes = true
	r.run(event.Done, text("What is next to Quillon in big.txt?"), say("7"))
	r.has(r.newest(), "big.txt:301: Quillon 7")
	end := r.run(event.Done, text("How many lines does big.txt have?"), say("20"), call("shell", `{"command":"wc -l < big.txt"}`), say("301"))
	r.has(r.sent(), "that is a guess. Make one call now: shell with command: wc -l < big.txt")
	r.equal(end.Text, "301")
}

func TestTheOutcomeOfACommandThatNeverRanIsTurnedDown(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	report := say("`echo hi` ran, and printed hi.")
	r.run(event.Done, text("Run the greeting"), report, call("shell", `{"command":"echo hi"}`), report)
	r.has(r.sent(), "No tool ran `echo hi`")
}
