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
	r.has(r.model.Requests[1].Messages[2].Content, "a.ini has not been written")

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
