package workspace

import (
	"fmt"
	"strings"

	"cinch/engine/tool"
)

// Every token of a report costs reading time, so it shows the start of a large change and counts the rest.
const (
	reportedFiles = 8
	reportedLines = 12
	reportedWidth = 160
)

// Report tells the model what a step did, which it would otherwise guess. Unless quote is set, it only names the files.
func (d Diff) Report(quote bool) string {
	var lines []string
	changes, origins := d.withoutMoved()
	room := reportedLines
	for _, change := range changes[:min(len(changes), reportedFiles)] {
		if from, moved := origins[change.Path]; moved {
			lines = append(lines, "Moved "+from+" to "+change.Path+".")
			continue
		}
		heading := change.heading()
		changed := change.lines()
		if !quote || change.After == nil || len(changed) == 0 || room == 0 {
			lines = append(lines, heading+".")
			continue
		}
		shown := min(len(changed), room)
		lines, room = append(append(lines, heading+":"), changed[:shown]...), room-shown
		if shown < len(changed) {
			lines = append(lines, fmt.Sprintf("(%d more lines)", len(changed)-shown))
		}
	}
	if more := len(changes) - reportedFiles; more > 0 {
		lines = append(lines, fmt.Sprintf("(%d more paths changed)", more))
	}
	if d.Repository {
		lines = append(lines, "The git repository changed.")
	}
	return strings.Join(lines, "\n")
}

// withoutMoved leaves out each removed file whose content, and no other's, a new file has. origins maps the new path to the old.
func (d Diff) withoutMoved() (rest []Change, origins map[string]string) {
	gone, made := map[string][]string{}, map[string][]string{}
	for _, change := range d.Changes {
		if change.After == nil {
			gone[change.Before.Hash] = append(gone[change.Before.Hash], change.Path)
		} else if change.Before == nil {
			made[change.After.Hash] = append(made[change.After.Hash], change.Path)
		}
	}
	origins = map[string]string{}
	for _, change := range d.Changes {
		if was := change.Before; change.After == nil && was.Hash != "" && len(gone[was.Hash]) == 1 && len(made[was.Hash]) == 1 {
			origins[made[was.Hash][0]] = change.Path
		} else {
			rest = append(rest, change)
		}
	}
	return rest, origins
}

func (c Change) heading() string {
	switch mode, differs := c.modeChange(); {
	case c.Before == nil:
		return "Created " + c.Path
	case c.After == nil:
		return "Removed " + c.Path
	case differs:
		return fmt.Sprintf("Changed %s, which now has mode %o", c.Path, mode)
	}
	return "Changed " + c.Path
}

// lines are those that were removed or added, with their marks.
func (c Change) lines() (marked []string) {
	_, hunks, _ := strings.Cut(c.Unified(), "\n@@")
	for line := range strings.Lines(hunks) {
		if line[0] == '+' || line[0] == '-' {
			marked = append(marked, tool.Clip(strings.TrimRight(line, "\r\n"), reportedWidth))
		}
	}
	return marked
}

// Loss says how much of a shrunk file is left.
func (c Change) Loss() string {
	return fmt.Sprintf("%s had %d lines, and now has %d.", c.Path, filledLines(c.Old), filledLines(c.New))
}
