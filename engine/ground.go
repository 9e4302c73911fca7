package engine

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/internal/survey"
)

// A small model does far better when it is shown what is there before it acts,
// but every byte costs prefill time, so grounding is a glance.
const (
	groundedFiles = 3
	headLines     = 20
	listingBytes  = 500
	headBytes     = 1200
)

// WorkspaceFiles lists up to limit of the files that git would not ignore, the shallowest first.
func WorkspaceFiles(workspace string, limit int) []string { return survey.List(workspace, limit) }

// groundingCalls list the workspace and read the head of each file that the request names.
// They pass the gate like the model's own calls.
func groundingCalls(workspace, request string) []event.Call {
	calls := []event.Call{{Tool: "search_files", Origin: event.ByHarness}}
	for _, path := range namedFiles(workspace, request) {
		args, _ := json.Marshal(readArgs{Path: path, Limit: headLines})
		calls = append(calls, event.Call{Tool: "read_file", Args: args, Origin: event.ByHarness})
		if words := rareWords(workspace, path, request); len(words) > 0 {
			args, _ := json.Marshal(searchArgs{`(?i)\b(` + strings.Join(words, "|") + `)\b`, path})
			calls = append(calls, event.Call{Tool: "search_files", Args: args, Origin: event.ByHarness})
		}
	}
	return calls
}

// surveyCalls show more, since a model that plans does not look around first.
func (s *Session) surveyCalls(request string) []event.Call {
	var recent []string
	for _, t := range s.state.task.agenda.touches {
		recent = append(recent, t.path)
	}
	calls := []event.Call{{Tool: "search_files", Origin: event.ByHarness}}
	for _, excerpt := range survey.Survey(s.config.Tools.Workspace, request, recent) {
		args, _ := json.Marshal(readArgs{excerpt.Path, excerpt.From, excerpt.Lines})
		calls = append(calls, event.Call{Tool: "read_file", Args: args, Origin: event.ByHarness})
	}
	if marks := slices.Compact(marker.FindAllString(request, -1)); len(marks) > 0 && s.aids(aidFindings) && demand.Gathers(request) {
		args, _ := json.Marshal(searchArgs{`\b(` + strings.Join(marks, "|") + `)\b`, s.namedFolder(request)})
		calls = []event.Call{calls[0], {Tool: "search_files", Args: args, Origin: event.ByHarness}}
	}
	return calls
}

type searchArgs struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path"`
}

// marker is a word that marks comments. Their lines say more than the files around them.
var marker = regexp.MustCompile(`\b(?:TODO|FIXME|HACK|XXX)`)

// namedFolder is the first folder that a request names, or else the workspace.
func (s *Session) namedFolder(request string) string {
	for _, word := range strings.Fields(request) {
		word = strings.TrimRight(word, "/.,:;?")
		if info, err := os.Stat(filepath.Join(s.config.Tools.Workspace, word)); err == nil && info.IsDir() && filepath.IsLocal(word) {
			return word
		}
	}
	return "."
}

var (
	term = regexp.MustCompile(`\w[\w-]{2,}`)
	// The request's own grammar would match by chance.
	plainWords = strings.Fields("the and for from with that this into what which file line lines write read find then its has have are was all one number value set change tell")
)

// rareWords are those of a request that a file has on just a few lines, none of them in its head. A small model will not look there.
func rareWords(workspace, path, request string) (words []string) {
	const maxWords, maxLines, maxBytes = 3, 2, 1 << 20
	file, err := os.OpenInRoot(workspace, path)
	if err != nil {
		return nil
	}
	defer file.Close()
	asked := term.FindAllString(strings.ToLower(strings.ReplaceAll(request, path, "")), 100)
	lines, scanner := map[string]int{}, bufio.NewScanner(io.LimitReader(file, maxBytes))
	for number := 1; scanner.Scan(); number++ {
		for _, word := range term.FindAllString(strings.ToLower(scanner.Text()), -1) {
			if !slices.Contains(asked, word) {
				continue
			}
			if lines[word]++; number <= headLines {
				lines[word] += maxLines
			}
		}
	}
	for _, word := range asked {
		if lines[word] > 0 && lines[word] <= maxLines && !slices.Contains(plainWords, word) && !slices.Contains(words, word) && len(words) < maxWords {
			words = append(words, word)
		}
	}
	return words
}

func groundingBudget(call event.Call, limit int) int {
	if call.Tool == "search_files" && !marker.Match(call.Args) {
		return min(listingBytes, limit)
	}
	return min(headBytes, limit/3)
}

// namedFiles finds the quoted phrases and the words of a request that are files of the workspace.
func namedFiles(workspace, request string) []string {
	const maxWords = 2000
	var mentions []string
	for _, quoted := range regexp.MustCompile("\"[^\"\n]+\"|'[^'\n]+'|`[^`\n]+`").FindAllString(request, maxWords) {
		mentions = append(mentions, quoted[1:len(quoted)-1])
	}
	mentions = append(mentions, regexp.MustCompile(`[\pL\pN_.+~/\\-]+`).FindAllString(request, maxWords)...)
	// Chinese and Japanese put no space around a file's name.
	mentions = append(mentions, regexp.MustCompile(`[\w.+~/-]+`).FindAllString(request, maxWords)...)
	var files []string
	for _, mention := range mentions {
		path := filepath.Clean(strings.TrimRight(mention, "."))
		if rel, err := filepath.Rel(workspace, path); err == nil {
			path = rel
		}
		if !filepath.IsLocal(path) || slices.Contains(files, path) {
			continue
		}
		if info, err := os.Stat(filepath.Join(workspace, path)); err == nil && info.Mode().IsRegular() {
			if files = append(files, path); len(files) == groundedFiles {
				break
			}
		}
	}
	return files
}
