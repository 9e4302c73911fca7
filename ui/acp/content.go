package acp

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"cinch/engine/event"
)

// fence keeps text from being read as Markdown.
func fence(language, text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += "`"
	}
	return marks + language + "\n" + strings.TrimRight(text, "\n") + "\n" + marks
}

func fenced(language, text string) sdk.ToolCallContent {
	return sdk.ToolContent(sdk.TextBlock(fence(language, text)))
}

var hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@`)

// diffsOf has the old and the new text of each hunk of a unified diff, which is all that the journal keeps.
func diffsOf(workspace, unified string) (diffs []sdk.ToolCallContent) {
	const nothing = "/dev/null"
	var from, to string
	for lines := slices.Collect(strings.Lines(unified)); len(lines) > 0; {
		line := strings.TrimSuffix(lines[0], "\n")
		lines = lines[1:]
		if name, ok := strings.CutPrefix(line, "--- "); ok {
			from = name
		} else if name, ok := strings.CutPrefix(line, "+++ "); ok {
			to = name
		}
		header := hunkHeader.FindStringSubmatch(line)
		if header == nil {
			continue
		}
		diff := sdk.ToolCallContentDiff{Type: "diff", Path: to}
		var old string
		if old, diff.NewText, lines = readHunk(header, lines); from != nothing {
			diff.OldText = &old
		}
		if to == nothing {
			diff.Path = from
		}
		if !filepath.IsAbs(diff.Path) {
			diff.Path = filepath.Join(workspace, diff.Path)
		}
		diffs = append(diffs, sdk.ToolCallContent{Diff: &diff})
	}
	return diffs
}

// readHunk goes by the header's counts, since a file's own lines may look like headers.
func readHunk(header, lines []string) (before, after string, rest []string) {
	var texts [2]strings.Builder
	var left [2]int
	for side := range left {
		left[side], _ = strconv.Atoi(cmp.Or(header[side+1], "1"))
	}
	for ; len(lines) > 0 && max(left[0], left[1]) > 0; lines = lines[1:] {
		for side, own := range []byte("-+") {
			if mark := lines[0][0]; mark == ' ' || mark == own {
				texts[side].WriteString(lines[0][1:])
				left[side]--
			}
		}
	}
	return texts[0].String(), texts[1].String(), lines
}

func flowPlan(flow event.Flow) sdk.SessionUpdate {
	entries := []sdk.PlanEntry{}
	for _, step := range flow.Steps {
		entry := sdk.PlanEntry{Content: step.ID, Priority: sdk.PlanEntryPriorityMedium, Status: sdk.PlanEntryStatusPending}
		if step.Required {
			entry.Priority = sdk.PlanEntryPriorityHigh
		}
		if step.Status == event.StepDone {
			entry.Status = sdk.PlanEntryStatusCompleted
		}
		if step.Status != event.StepSkipped {
			entries = append(entries, entry)
		}
	}
	return sdk.UpdatePlan(entries...)
}
