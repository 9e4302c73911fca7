package engine_test

import (
	"testing"

	"cinch/engine/event"
	"cinch/engine/tool"
)

func TestAnEmptyReplyGetsACorrectionThenASchemaThenTheHatch(t *testing.T) {
	r := newRig(t, map[string]string{"a": "alpha"})
	r.run(event.Done, text("hello"), say(" \n"), say("hi"))
	r.has(r.newest(), "Your reply was empty")
	r.equal(r.lastRequest().Format == nil, true)

	end := r.run(event.Done, text("hello"), say(""), say(""), say(`{"action":"read_file","arguments":{"path":"a"}}`), say(`{"action":"final_answer","arguments":{"text":"Alpha."}}`))
	r.equal(end.Text, "Alpha.")
	r.has(string(r.model.Requests[4].Format), "write_file")
	r.equal(r.newest(), "alpha")

	r.has(r.run(event.Handoff, text("Say hi"), say(""), say(""), say("")).Text, "Your reply was empty")
	r.lacks(string(r.lastRequest().Format), "write_file", "shell")
}

func TestARepeatedCallIsCorrectedThenBarredThenHandedOver(t *testing.T) {
	r := newRig(t, map[string]string{"a": "alpha"})
	read := call("read_file", `{"path":"a"}`)
	r.has(r.run(event.Handoff, text("go"), read, read, read, read).Text, "You made that read_file call before")
	r.has(string(r.lastRequest().Format), "shell")
	r.lacks(string(r.lastRequest().Format), "read_file")
}

func TestACallThatIsRepeatedAfterAChangeIsNoRut(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes = true
	red := call("shell", `{"command":"exit 1"}`)
	r.run(event.Done, text("go"), red, call("write_file", `{"path":"a","content":"1"}`), red, call("write_file", `{"path":"b","content":"1"}`), red, say("ok"))
	r.equal(len(all[event.Hint](r)), 0)
}

func TestAnEditIsNotMadeTwice(t *testing.T) {
	r := newRig(t, map[string]string{"a": "milk\n"})
	r.config.Yes = true
	edit := call("edit_file", `{"path":"a","old":"milk","new":"milk\neggs"}`)
	r.run(event.Done, text("go"), edit, edit, say("ok"))
	r.equal(r.read("a"), "milk\neggs\n")
}

func TestCallsAreTakenAsTheyAreEvidentlyMeant(t *testing.T) {
	r := newRig(t, map[string]string{"a.py": "x x\n", "b.py": "x\n", "c.txt": "x\n", ".agents/skills/tide-table/SKILL.md": skillFile("tide-table", "Use for tides.", "Ask the moon.")})
	r.use("edit_file", `{"file_path":"*.py","old_string":"x","new_string":7,"replace_all":"true"}`)
	r.equal(r.read("a.py")+r.read("b.py")+r.read("c.txt"), "7 7\n7\nx\n")
	r.use("edit_file", `{"path":"c.txt","old":"","new":"y"}`)
	r.equal(r.read("c.txt"), "x\ny\n")
	r.has(r.use("tide_table", `{}`).View, "Ask the moon.")

	r.config.Without = []string{"leniency"}
	r.equal(r.use("edit_file", `{"path":"c.txt","old":"","new":"y"}`).ErrorCode, tool.BadArgs)
	r.equal(r.use("read_file", `{"file":"c.txt"}`).ErrorCode, tool.BadArgs)
}
