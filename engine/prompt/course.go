package prompt

import (
	"regexp"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model/dialect"
	"cinch/skills"
)

// course is how a task has gone so far, as far as that chooses the cue after a step.
type course struct {
	// request and shortSkill are the texts that the task follows, if they are short enough to repeat.
	request, shortSkill string
	// guided is set once the task has loaded a skill, and changed once it has changed a file.
	guided, changed bool
	// joined is set if the request became part of a message that was sent, and had no reply.
	joined bool
	// failed is set once a call of the present step has. refusal is its error, unless it was a command that ran.
	failed  bool
	refusal string
	// misused is set if the last call that failed ran a skill's script.
	misused bool
	// failedBefore counts the steps in a row that failed before the present one.
	failedBefore int
	// failing is the command that last failed, until it works or another has changed something.
	failing string
}

func (c *course) startStep() {
	if c.failedBefore++; !c.failed {
		c.failedBefore = 0
	}
	c.failed = false
}

// note takes in the result of a call that the model made.
func (c *course) note(call event.Call, result event.Result) {
	c.changed = c.changed || result.Touched.Any()
	if !result.Worked() {
		c.failed, c.refusal = true, repeatable(result.ErrorMessage)
		c.misused = call.Tool == "shell" && result.ErrorCode == "" && scriptRun.MatchString(call.Subject())
	}
	// No reminder may press for what the user has since answered otherwise, or refused.
	if call.Tool == "ask_user" || userSaidNo(result) {
		c.request, c.refusal = "", ""
	}
	switch code, _ := result.Exit(); {
	case call.Tool != "shell":
	case code != 0:
		c.failing = call.Subject()
	case result.Touched.Any() || call.Subject() == c.failing:
		c.failing = ""
	}
	if call.Tool == "shell" && result.Worked() {
		c.shortSkill = withoutScriptsOf(call.Subject(), c.shortSkill)
	}
}

func userSaidNo(result event.Result) bool {
	return result.ErrorCode == event.CodeDenied || result.ErrorCode == event.CodeDeclined
}

// reminder says again what a small model has lost sight of by the end of a step. It may be empty.
func (c *course) reminder(outcome dialect.Outcome, last event.Result) string {
	switch {
	case outcome == dialect.Guided && c.shortSkill != "" && len(last.Loaded) == 0:
		return c.recalling(dialect.SkillAgain(c.shortSkill))
	case outcome == dialect.Misused:
		return c.recalling(dialect.Named(dialect.Blocks).Cue(outcome))
	case outcome == dialect.Failed && c.refusal != "" && last.Worked():
		return dialect.FailureAgain(c.refusal)
	case c.request != "" && (outcome == dialect.Guided && len(last.Loaded) == 0 || c.changed && (outcome == dialect.Printed || outcome == dialect.Changed)):
		return dialect.RequestAgain(c.request)
	}
	return ""
}

// recalling puts the request before a cue, if it may be repeated.
func (c *course) recalling(cue string) string {
	if c.request == "" {
		return cue
	}
	return dialect.RequestWas(c.request) + "\n" + cue
}

// scriptRun is the start of a command that runs a skill's script.
var scriptRun = regexp.MustCompile(`(?m)^(?:(?:sh|bash|node|python3?) +)?(` + skills.Root + `/\S+)`)

// sourceLine is how tracebacks and compilers point at code.
var sourceLine = regexp.MustCompile(`\w\.(py|go|rs|java|c|[cm]?[jt]sx?)(", line |:)\d`)

func (c *course) outcome(last event.Result) dialect.Outcome {
	switch {
	case last.Touched != nil && len(last.Touched.Shrunk) > 0 && strings.Contains(last.View, event.RestorePrefix):
		return dialect.Shrunk
	case c.failed && c.misused && c.failedBefore < 2 && c.shortSkill == "":
		return dialect.Misused
	case c.failed && (sourceLine.MatchString(last.View) || last.ErrorMessage == SameCode()):
		return dialect.Faulty
	case c.failed && c.failedBefore >= 2:
		return dialect.Stuck
	case c.failed:
		return dialect.Failed
	case c.failing != "" && last.Touched.Any():
		return dialect.Mended
	case strings.HasSuffix(last.View, event.NoChange):
		return dialect.Idle
	case c.guided:
		return dialect.Guided
	case last.Touched.Any() && !last.Printed() || last.Tool == "ask_user" || last.Tool == "note":
		return dialect.Changed
	}
	return dialect.Printed
}
