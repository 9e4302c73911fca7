package prompt

import (
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model/dialect"
	"cinch/skills"
)

// cue follows the last result of a step.
func (c *Conversation) cue(last event.Result) string {
	outcome := c.course.outcome(last)
	switch again := c.course.reminder(outcome, last); {
	case dialect.IsHeld(c.frame) && len(c.flow) > 0:
		// The flow's note follows.
		return ""
	case dialect.IsHeld(c.frame):
		return c.afterRequest(c.dialect().Cue(outcome))
	case again != "" && !c.IsNative():
		return again
	}
	return c.dialect().Cue(outcome)
}

// afterRequest puts the request before a cue, unless the model is about to read it for the first time.
func (c *Conversation) afterRequest(cue string) string {
	if c.open && strings.Contains(c.newest().Content, c.course.request) {
		return cue
	}
	return c.course.recalling(cue)
}

// repeatable is a text that costs little to read again, or else empty.
func repeatable(text string) string {
	const mostBytes = 500
	if len(text) > mostBytes {
		return ""
	}
	return text
}

// withoutScriptsOf leaves out a skill's first line with each script that a command ran. Shown it again, a small model runs it again.
func withoutScriptsOf(command, skill string) string {
	lines := strings.Split(skill, "\n")
	for _, run := range scriptRun.FindAllStringSubmatch(command, -1) {
		if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, run[1]) }); at >= 0 {
			lines = slices.Delete(lines, at, at+1)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// shortSkillIn is the text of a lone skill that has a few lines.
func shortSkillIn(result event.Result) string {
	_, text, _ := strings.Cut(result.View, "\n")
	text, _, _ = strings.Cut(text, "\n</skill>")
	if strings.HasPrefix(text, skills.FilesLead) {
		_, text, _ = strings.Cut(text, "\n")
	}
	const mostBytes = 800
	if len(result.Loaded) > 1 || len(text) > mostBytes {
		return ""
	}
	return text
}
