package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"cinch/engine/event"
)

var (
	bug        = regexp.MustCompile(`\b(?:Assertion|Name|Type|Attribute|Index|ZeroDivision|Syntax|Indentation|UnboundLocal|Import|Recursion)Error\b`)
	bugOrData  = regexp.MustCompile(`\b(?:Key|Value)Error\b`)
	blamesData = regexp.MustCompile(`(?i)\b(?:data|rows?|records?|entry|input|config\w*|set.?up)\b`)
	codeStands = regexp.MustCompile(`(?i)(?:n['’]t|\bnot|\bwithout) (?:chang|touch|edit|modify)\w* the (?:script|code|program)|\b(?:script|code)(?: itself)? is (?:fine|right|correct)|\bleave the (?:script|code)`)
	checks     = regexp.MustCompile(`test|check`)
	codeBlock  = regexp.MustCompile("(?s)```\\w*\n(.*?\n)\\s*```")
	definition = regexp.MustCompile(`^(\s*)def (\w+)\(`)
	importLine = regexp.MustCompile(`^(?:import [\w.]+|from [\w.]+ import [\w, ]+)$`)
)

// Buggy reports whether a failure points at Python code that the request lets change.
func (s Scene) Buggy(command, complaint string) bool {
	isCheck := checks.MatchString(command) && !strings.Contains(complaint, "Error") && !strings.Contains(complaint, "No ")
	return IsProgram(command) && strings.Contains(command, "py") && !strings.Contains(complaint, "ModuleNotFoundError") && !codeStands.MatchString(s.Asked) &&
		(bug.MatchString(complaint) || (isCheck || bugOrData.MatchString(complaint)) && !blamesData.MatchString(s.Asked))
}

// EndsBlock reports whether a reply has just closed a code block.
func EndsBlock(reply string) bool {
	return strings.HasSuffix(strings.TrimSpace(reply), "```") && strings.Count(reply, "```")%2 == 0
}

// Patch is the edits that put a reply's corrected code in place. A small model mends a function well, and describes that badly.
// Of the tests, only those in own may change.
func (s Scene) Patch(reply string, own []string) (steps []event.PlanStep) {
	files := slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool {
		return path.Ext(file) != ".py" || s.setAside(file) || (isTest(file) || strings.HasPrefix(path.Base(file), "check")) && !slices.Contains(own, file)
	})
	blocks := codeBlock.FindAllStringSubmatch(reply, -1)
	if at := strings.Index("\n"+reply, "\ndef "); at >= 0 && !strings.Contains(reply, "```") {
		blocks = [][]string{{"", reply[at:] + "\n"}}
	}
	for _, block := range blocks {
		var imports []string
		for lines := slices.Collect(strings.Lines(block[1])); len(lines) > 0; {
			unit := lines[:extent(lines)]
			lines = lines[len(unit):]
			// A line beside a function shows how to call it.
			isAside := strings.Contains(block[1], "def ") && !definition.MatchString(unit[0])
			if step, ok := s.replacing(unit, files); ok && !isAside {
				steps = append(steps, step)
			} else if line := strings.TrimSpace(unit[0]); importLine.MatchString(line) {
				imports = append(imports, line)
			}
		}
		if len(steps) == 0 {
			continue
		}
		for _, line := range imports {
			if words := strings.Fields(line); !strings.Contains(s.Text(steps[0].Path), line) && strings.Contains(steps[0].New, words[len(words)-1]) && !strings.Contains(steps[0].Old, words[len(words)-1]) {
				steps = append(steps, event.PlanStep{Verb: event.EditStep, Path: steps[0].Path, Text: `add "` + line + `" at the top`})
			}
		}
		break
	}
	return steps
}

// extent counts the lines of the function that starts them. Anything else is one line.
func extent(lines []string) int {
	m, end := definition.FindStringSubmatch(lines[0]), 1
	for i := 1; m != nil && i < len(lines); i++ {
		if strings.TrimSpace(lines[i]) == "" {
			continue
		}
		if len(indentOf(lines[i])) <= len(m[1]) && !strings.HasPrefix(strings.TrimSpace(lines[i]), ")") {
			break
		}
		end = i + 1
	}
	return end
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// replacing finds the one function of the same name, or the one line that is much alike.
func (s Scene) replacing(unit, files []string) (step event.PlanStep, ok bool) {
	found := 0
	for _, file := range files {
		lines := slices.Collect(strings.Lines(strings.ReplaceAll(s.Text(file), "\r\n", "\n")))
		for at, line := range lines {
			if !standsFor(unit[0], line) {
				continue
			}
			var fresh strings.Builder
			for _, l := range unit {
				if rest := strings.TrimPrefix(l, indentOf(unit[0])); strings.TrimSpace(rest) != "" {
					l = indentOf(line) + rest
				}
				fresh.WriteString(l)
			}
			old := strings.Join(lines[at:at+extent(lines[at:])], "")
			step, found = event.PlanStep{Verb: event.EditStep, Path: file, Text: "mend " + strings.Trim(line, " \t\n:"), Old: strings.TrimRight(old, "\n"), New: strings.TrimRight(fresh.String(), "\n")}, found+1
		}
	}
	return step, found == 1 && !slices.Equal(code(step.Old), code(step.New))
}

func standsFor(fresh, old string) bool {
	if is, was := definition.FindStringSubmatch(fresh), definition.FindStringSubmatch(old); is != nil || was != nil {
		return is != nil && was != nil && is[2] == was[2]
	}
	a, b := strings.Fields(fresh), strings.Fields(old)
	fresh, old = strings.Join(a, " "), strings.Join(b, " ")
	return len(a) > 1 && len(b) > 1 && a[0] == b[0] && a[0] != "#" && a[0] != "import" && 2*levenshtein.ComputeDistance(fresh, old) <= len(fresh)
}

var comment = regexp.MustCompile(`(?m)(?:^|\s)# .*$`)

func code(text string) []string {
	return slices.DeleteFunc(strings.Split(comment.ReplaceAllString(text, ""), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}
