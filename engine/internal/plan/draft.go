package plan

import (
	"regexp"
	"slices"
	"strings"
)

var (
	opening = regexp.MustCompile("(?m)^(`{3,})[\\w.+-]*[ \t]*\n")
	wrapper = regexp.MustCompile(`(?s)^\s*<file[^>]*>\n(.*?)</file>\s*$`)
)

// Fence is a run of backticks that a text does not have.
func Fence(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// Block is the text in a reply's code block, or else all of it. closed is set once the block has ended.
// With nested, the text has code blocks of its own, so only the last fence can close it.
func Block(reply string, nested bool) (text string, closed bool) {
	text = reply
	if at := opening.FindStringSubmatchIndex(reply); at != nil {
		text = "\n" + reply[at[1]:]
		fence := "\n" + reply[at[2]:at[3]]
		end := strings.Index(text, fence)
		if nested {
			end = strings.LastIndex(text, fence)
		}
		if closed = end >= 0 && !nested; end >= 0 {
			text = text[:end+1]
		}
		text = text[1:]
	}
	if match := wrapper.FindStringSubmatch(text); match != nil {
		text = match[1]
	}
	return text, closed
}

var (
	cuts    = regexp.MustCompile(`(?i)\b(?:remove|delete|drop|take|strip|clear|empty|rewrite|overwrite|convert|translate|sort|only|shorten|content)\w*\b`)
	adds    = regexp.MustCompile(`(?i)^(?:add|append|insert)\b`)
	elision = regexp.MustCompile(`(?im)^\W*(?:\.\.\.|…)\W*$|\b(?:rest of|remaining|existing) (?:the )?(?:file|code|lines|content)\b`)
)

// Revised is what a draft makes of the old text. It reports false for one that would lose lines which the change is not about.
func Revised(old, draft, change string) (string, bool) {
	before, after := filled(old), filled(draft)
	kept := 0
	for _, line := range before {
		if slices.Contains(after, line) {
			kept++
		}
	}
	switch {
	case len(before) == 0:
		return draft, true
	case kept == 0 && len(after) > 0 && adds.MatchString(change) && !strings.Contains(draft, before[0]):
		return strings.TrimSuffix(old, "\n") + "\n" + draft, true
	case elision.MatchString(draft) && !elision.MatchString(old), len(after) < len(before) && !cuts.MatchString(change):
		return "", false
	}
	// A model does not see what space a text starts and ends with.
	body := strings.Trim(old, "\n")
	lead, trail, _ := strings.Cut(old, body)
	if len(after) == 0 {
		return "", true
	}
	return lead + strings.Trim(draft, "\n") + trail, true
}

func filled(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
