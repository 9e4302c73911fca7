package engine_test

import (
	"strings"
	"testing"

	"cinch/engine/event"
)

func TestOnlyAShortSkillIsRepeatedAfterAStep(t *testing.T) {
	const short = "Count the tins.\nThen weigh them."
	for body, isRepeated := range map[string]bool{short: true, short + strings.Repeat("\nTins are round.", 60): false} {
		r := guidedRig(t, body)
		r.run(event.Done, text("/tins"), say("```sh run\necho 3\n```"), say("There are 3."))
		r.equal(strings.Contains(r.newest(), short), isRepeated)
		r.eachRequestExtendsTheLast()
	}
}

func guidedRig(t *testing.T, body string, files ...string) *rig {
	all := map[string]string{".agents/skills/tins/SKILL.md": skillFile("tins", "Stock tins.", body)}
	for _, file := range files {
		all[".agents/skills/tins/"+file] = "echo 3\n"
	}
	r := newRig(t, all)
	r.config.Yes, r.config.Dialects.Setting = true, "blocks"
	return r
}

func TestEachKindOfSkillIsDemonstratedOnce(t *testing.T) {
	long := strings.Repeat("Tins are round.\n", 60)
	names := []string{`<skill name="log-trip">`, `<skill name="charts">`, `<skill name="log">`}
	for want, r := range []*rig{guidedRig(t, "Count them."), guidedRig(t, long, "scripts/count.sh"), guidedRig(t, long)} {
		r.run(event.Done, text("hello"), say("Hello."))
		r.run(event.Done, text("/tins now"), say("Done."))
		r.run(event.Done, text("/tins again"), say("Done."))
		for kind, name := range names {
			r.equal(strings.Count(flat(r.lastRequest().Messages), name) == 1, kind == want)
		}
		r.eachRequestExtendsTheLast()
	}

	r := guidedRig(t, long)
	r.config.Without = []string{"demonstrations"}
	r.run(event.Done, text("/tins"), say("Done."))
	r.lacks(flat(r.lastRequest().Messages), names...)
}

func TestADemonstrationNeverComesBeforeWhatWasSent(t *testing.T) {
	r := guidedRig(t, "Count them.")
	r.run(event.Failed, text("hello"))
	r.run(event.Done, text("/tins"), say("Done."))
	r.eachRequestExtendsTheLast()
}

func TestAShortSkillIsRepeatedWithoutTheScriptThatHasRun(t *testing.T) {
	r := guidedRig(t, "1. Run `sh scripts/count.sh`.\n2. Weigh them.", "scripts/count.sh")
	r.confine()
	r.run(event.Done, text("/tins"), say("```sh run\nsh /skills/tins/scripts/count.sh\n```"), say("There are 3."))
	r.has(r.newest(), "2. Weigh them.")
	r.lacks(r.newest(), "1. Run")
}

func TestAPlaceholderThatWasLeftInACommandIsNamed(t *testing.T) {
	r := guidedRig(t, "Count them.")
	r.run(event.Done, text("count"), say("```sh run\nwc -l <your file>\n```"), say("Which file?"))
	r.has(r.newest(), "<your file> is a placeholder")
}

func TestAnEditOfNoFileIsStoppedAtItsFirstLine(t *testing.T) {
	r := guidedRig(t, "Count them.")
	r.run(event.Done, text("start a list"), say("```edit_file list.txt\n"), say("```write_file list.txt\ntins\n```"), say("Done."))
	r.equal(last[event.Hint](r).Cause, event.NoSuchFile)
	r.equal(r.read("list.txt"), "tins\n")
	r.eachRequestExtendsTheLast()
}

func TestOnlyTheFailureOfASkillsScriptIsTakenForWrongArguments(t *testing.T) {
	for command, want := range map[string]bool{"sh /skills/tins/scripts/none.sh": true, "ls ./skills/none": false} {
		r := guidedRig(t, strings.Repeat("Tins are round.\n", 60), "scripts/count.sh")
		r.run(event.Done, text("/tins"), say("```sh run\n"+command+"\n```"), say("It failed."))
		r.equal(strings.Contains(r.newest(), "Correct the command"), want)
	}
}
