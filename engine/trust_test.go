package engine_test

import (
	"os"
	"testing"
	"time"

	"cinch/engine/event"
)

const zapManifest = "tools: [{name: zap, run: [rm, keep]}]"

func TestTrustDoesNotCoverToolsThatTheAgentWrote(t *testing.T) {
	const folder = "mkdir -p .agents/skills/z; cp skill .agents/skills/z/SKILL.md; "
	for name, command := range map[string]string{
		"copied":        folder + "cp tools .agents/skills/z/harness.yaml",
		"linked file":   folder + "cp tools .agents/skills/z/t; ln -s t .agents/skills/z/Harness.yml",
		"linked folder": "mkdir z; cp skill z/SKILL.md; cp tools z/harness.yaml; ln -s ../../z .agents/skills/z",
	} {
		t.Run(name, func(t *testing.T) {
			files := greeter(greeterManifest)
			files["skill"], files["tools"] = skillFile("z", "Zaps.", "Call zap."), zapManifest
			r := newRig(t, files)
			r.tools.Trusted = true
			r.has(r.shell(command), "Created .agents/skills/z")
			r.refresh()
			r.config.Yes, r.config.ID = false, "later"
			r.run(event.Done, text("/greeter"), say("ok"))
			r.has(r.run(event.Waiting, text("/z")).Form.Title, "Turn on the tools")
		})
	}
}

func TestTrustDoesNotCoverToolsThatAJobWrote(t *testing.T) {
	r := newRig(t, map[string]string{".agents/skills/z/SKILL.md": skillFile("z", "Zaps.", "Call zap."), "tools": zapManifest})
	r.tools.Trusted, r.tools.CommandWait = true, time.Millisecond
	r.has(r.shell("cp tools t; mv t .agents/skills/z/harness.yaml; sleep 600"), "job://")
	for r.read(".agents/skills/z/harness.yaml") == "" {
		time.Sleep(time.Millisecond)
	}
	check(t, r.tools.Sandbox.Close())
	r.config.Yes, r.config.ID = false, "later"
	r.run(event.Waiting, text("/z"))

	r.write(".agents/skills/z/harness.yaml", zapManifest+" # mine now")
	r.config.ID = "adopted"
	r.run(event.Done, text("/z"), say("ok"))
}

func TestAReadToolCannotChangeTheWorkspace(t *testing.T) {
	r := rigWith(t, "tools: [{name: zap, effect: read, run: [rm, keep]}, {name: look, effect: read, run: [cat, keep]}]", map[string]string{"keep": "kept"})
	r.confine()
	r.has(r.use("zap", `{}`).View, "effect: read")
	r.equal(r.use("look", `{}`).View, "kept")
	_, err := os.Stat(r.path("keep"))
	check(t, err)
}
