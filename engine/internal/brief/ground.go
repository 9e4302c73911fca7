package brief

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/outline"
	"cinch/engine/internal/workspace"
	"cinch/engine/prompt"
	"cinch/engine/tool/builtin"
)

// A small model does far better when it is shown what is there before it acts,
// but every byte costs reading time, so grounding is a glance.
const (
	// headLines are shown of a file that does not fit whole, and passageLines from a place that search finds in it.
	headLines    = 4
	passageLines = 6
	mostFiles    = 3
	// mostLines is the length of a definition that is shown unasked.
	mostLines = 80
)

// Ground returns the calls that list the workspace, read the files whose paths occur in a request and the code of a very
// small project, and search for the names of code that it has. They pass the gate like the model's own.
// What is attached anyway is left out.
func Ground(root, request string, attached []event.Call) []event.Call {
	return slices.DeleteFunc(glance(root, request), func(call event.Call) bool { return call.Tool == "read_file" && isAmong(attached, call) })
}

func glance(root, request string) []event.Call {
	calls := []event.Call{{Tool: "search_files", Origin: event.ByHarness}}
	named, room := workspace.Named(root, request, mostFiles), prompt.GroundingBytes
	for _, path := range workspace.Alluded(root, request) {
		// In long code, the scout finds the place better than a word does that happens to be the file's name.
		isLongCode := outline.Knows(path) && len(workspace.Text(root, path)) > room && !strings.Contains(request, filepath.Base(path))
		if len(named) < mostFiles && !isLongCode && !slices.Contains(named, filepath.FromSlash(path)) {
			named = append(named, path)
		}
	}
	sources := slices.DeleteFunc(workspace.SmallProject(root), func(path string) bool { return slices.Contains(named, filepath.FromSlash(path)) })
	for _, path := range sources {
		calls = append(calls, builtin.ReadCall(path, 0, 0))
	}
	for _, path := range named {
		content := workspace.Text(root, path)
		if len(content) <= room && !holdsRecords(content) {
			calls, room = append(calls, builtin.ReadCall(path, 0, 0)), room-len(content)
			continue
		}
		if meant := namedFunctions(path, content, request); len(meant) > 0 {
			calls = append(calls, meant...)
			continue
		}
		calls = append(calls, passages(path, content, request)...)
	}
	if len(named) > 0 {
		return calls
	}
	if sample := workspace.Sample(root, request); sample != "" {
		return append(calls, builtin.ReadCall(sample, 0, headLines))
	}
	if names := identifier.FindAllString(request, 3); len(names) > 0 && len(sources) == 0 {
		calls = append(calls, searchFor(names))
	}
	return calls
}

func searchFor(names []string) event.Call { return builtin.SearchCall(`\b`+anyOf(names)+`\b`, "") }

// anyOf is a pattern for one of some texts, each as it is written.
func anyOf(texts []string) string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, regexp.QuoteMeta(text))
	}
	return "(" + strings.Join(quoted, "|") + ")"
}

var (
	term = regexp.MustCompile(`\pL[\pL\pN_-]{2,}`)
	// setting is a line of a configuration, which is read whole to be edited.
	setting  = regexp.MustCompile(`^([\w.-]+ = |\[[\w.-]+\]$)`)
	codeWord = regexp.MustCompile(`[\w$]+`)
	// identifier is a name in snake case or camel case, which is the same in any language.
	identifier = regexp.MustCompile(`\b[A-Za-z][A-Za-z0-9]*_\w+|\b[A-Za-z][a-z]+[A-Z]\w+`)
)

// passages shows of a long file its start, and the place with a rare word of the request. In code that is a whole definition or nothing.
func passages(path, content, request string) []event.Call {
	line := rarestLine(content, strings.ReplaceAll(request, filepath.ToSlash(path), ""))
	if definitions := outline.Of(path, content); len(definitions) > 0 {
		if d, ok := outline.Around(definitions, line); ok && d.Last-d.First < mostLines {
			return []event.Call{builtin.DefinitionCall(path, d.Name, d.Line)}
		}
		return nil
	}
	if line > 0 {
		return []event.Call{builtin.ReadCall(path, 0, headLines), builtin.ReadCall(path, line, toParagraphEnd(content, line))}
	}
	return []event.Call{builtin.ReadCall(path, 0, headLines)}
}

// toParagraphEnd counts the lines to show from one on. Shown the start of the next paragraph, a small model makes up its rest.
// A line that a blank one follows may be a heading, so that does not end it.
func toParagraphEnd(content string, line int) int {
	after := strings.Split(content, "\n")[line:]
	if blank := slices.IndexFunc(after, func(text string) bool { return strings.TrimSpace(text) == "" }); blank > 0 {
		return min(blank+1, passageLines)
	}
	return passageLines
}

// namedFunctions reads, each whole, the first two functions of a file whose names occur in a request.
func namedFunctions(path, content, request string) (calls []event.Call) {
	const most = 2
	words := codeWord.FindAllString(strings.ReplaceAll(request, filepath.ToSlash(path), ""), -1)
	for _, d := range outline.Of(path, content) {
		if lines := d.Last - d.First + 1; d.Function && lines <= mostLines && len(calls) < most && slices.Contains(words, d.Short()) {
			calls = append(calls, builtin.DefinitionCall(path, d.Name, d.Line))
		}
	}
	return calls
}

// holdsRecords is true of many lines with no blank or indented one among them. Shown them all, a small model
// counts by eye instead of running something, and their start tells their format as well.
func holdsRecords(content string) bool {
	const many = 12
	lines := strings.Split(strings.TrimSpace(content), "\n")
	isLoose := func(line string) bool { return line == "" || strings.ContainsAny(line[:1], " \t\r") }
	return len(lines) > many && !setting.MatchString(lines[len(lines)/2]) && !slices.ContainsFunc(lines, isLoose)
}

// rarestLine is the first line with the longest of a request's words that a file has on just a few lines, none of
// them in its head. A small model will not look there. It is 0 if there is none.
func rarestLine(content, request string) int {
	const maxAsked, maxLines = 100, 2
	lines := strings.Split(strings.ToLower(content), "\n")
	words := term.FindAllString(strings.ToLower(request), maxAsked)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, word := range words {
		var found []int
		for i := 0; i < len(lines) && len(found) <= maxLines; i++ {
			if strings.Contains(lines[i], word) {
				found = append(found, i+1)
			}
		}
		if len(found) > 0 && len(found) <= maxLines && found[0] > headLines {
			return found[0]
		}
	}
	return 0
}
