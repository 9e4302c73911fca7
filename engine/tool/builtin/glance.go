package builtin

import (
	"iter"
	"slices"
	"strings"

	"cinch/engine/internal/walk"
	"cinch/engine/tool"
)

const (
	// A workspace of up to glancedFiles is listed whole. A small model takes names from a longer list for its commands.
	glancedFiles = 8
	glanceBytes  = 500
	// glanceDepth is how many files are looked through for the top folders.
	glanceDepth = 2000
)

// glance is the listing for grounding: the top of the workspace, in one line.
func glance(files iter.Seq[walk.Entry]) tool.Outcome {
	var all, top []string
	for entry := range files {
		first, _, nested := strings.Cut(entry.Path, "/")
		if nested {
			first += "/"
		}
		if !slices.Contains(top, first) {
			top = append(top, first)
		}
		if all = append(all, entry.Path); len(all) == glanceDepth {
			break
		}
	}
	if len(all) <= glancedFiles {
		top = all
	}
	// Folders say more of a project than its loose files do, so they are the last to be cut.
	slices.SortStableFunc(top, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	var found findings
	for _, name := range top {
		if found.More = len(found.Text)+len(name) > glanceBytes; found.More {
			found.Text += "and more"
			break
		}
		found.Text, found.Count = found.Text+"./"+name+", ", found.Count+1
	}
	found.Text = strings.ToValidUTF8(strings.TrimSuffix(found.Text, ", "), "\uFFFD")
	if found.Count == 0 {
		return tool.Outcome{Data: found, View: "No files.", Summary: "no files"}
	}
	return tool.Outcome{Data: found, View: found.Text, Summary: count(found.Count, "name")}
}
