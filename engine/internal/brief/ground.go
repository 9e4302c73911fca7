package brief

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/workspace"
	"cinch/engine/tool/builtin"
)

// A small model does far better when it is shown what is there before it acts,
// but every byte costs reading time, so grounding is a glance.
const (
	// wholeBytes is the room for files that are shown whole. Of others, headLines are.
	wholeBytes = 2400
	headLines  = 4
)

// Ground returns the calls that list the workspace and read the files whose paths occur in a request.
// They pass the gate like the model's own.
func Ground(root, request string) []event.Call {
	calls := []event.Call{{Tool: "search_files", Origin: event.ByHarness}}
	named := workspace.Named(root, request)
	if len(named) == 0 {
		if sample := workspace.Sample(root, request); sample != "" {
			calls = append(calls, builtin.ReadCall(sample, headLines))
		}
	}
	room := wholeBytes
	for _, path := range named {
		content := workspace.Text(root, path)
		if len(content) <= room {
			calls, room = append(calls, builtin.ReadCall(path, 0)), room-len(content)
			continue
		}
		calls = append(calls, builtin.ReadCall(path, headLines))
		if words := rareWords(content, strings.ReplaceAll(request, filepath.ToSlash(path), "")); len(words) > 0 {
			calls = append(calls, builtin.SearchCall(`(?i)`+strings.Join(words, "|"), path))
		}
	}
	return calls
}

var term = regexp.MustCompile(`[\pL\pN_][\pL\pN_-]{2,}`)

// rareWords are the longest of a request's words that a file has on just a few lines, none of them in its head.
// A small model will not look there.
func rareWords(content, request string) []string {
	const maxAsked, maxWords, maxLines = 100, 3, 2
	lines := strings.Split(strings.ToLower(content), "\n")
	words := term.FindAllString(strings.ToLower(request), maxAsked)
	slices.Sort(words)
	words = slices.DeleteFunc(slices.Compact(words), func(word string) bool {
		found := 0
		for i, line := range lines {
			if !strings.Contains(line, word) {
				continue
			}
			if found++; i < headLines || found > maxLines {
				return true
			}
		}
		return found == 0
	})
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return words[:min(len(words), maxWords)]
}
