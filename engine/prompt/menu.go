package prompt

import (
	"strings"

	"cinch/engine/event"
	"cinch/skills"
)

// menuBytes keeps the prompt's size fixed even when all the names are long, or the briefs take three bytes a character.
const menuBytes = 4600

// menuLines writes one line a skill. The first line of each domain names it, so that headings cost no lines.
func menuLines(menu []event.MenuEntry, size int) string {
	for width := skills.BriefWidth; ; width -= 10 {
		var lines []string
		for i, entry := range menu {
			line := "- " + entry.Name
			if i == 0 || entry.Domain != menu[i-1].Domain {
				line = "[" + entry.Domain + "] " + line
			}
			if width > 0 {
				line += ": " + skills.Shorten(entry.Brief, width)
			}
			lines = append(lines, line)
		}
		if text := strings.Join(lines, "\n"); len(text) <= size || width <= 0 {
			return text
		}
	}
}
