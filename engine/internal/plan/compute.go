package plan

import (
	"cmp"
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/survey"
)

// guard runs a script so that it writes no file but its target, which is put back if it fails. It stops slips; the sandbox is the boundary.
//
//go:embed guard.py
var guard string

// Scripted is the command that runs a Python script for a step.
func Scripted(script, target string) string {
	end := "END"
	for strings.Contains(script, end) {
		end += "_"
	}
	return "python3 -IBc '" + guard + "' " + quote(cmp.Or(target, ".")) + " <<'" + end + "'\n" + strings.TrimSpace(script) + "\n" + end
}

// Large is the size past which a file is not shown, or written anew, as a whole.
const Large = survey.WholeBytes

var (
	dataFile   = regexp.MustCompile(`(?i)\.(?:csv|tsv|jsonl?|ndjson|log)$`)
	calculates = regexp.MustCompile(`(?i)\b(?:total\w*|sums?|summed|counts?|number of|average|mean|add(?:ed)? up|how many)\b`)
	everyRow   = regexp.MustCompile(`(?i)\b(?:all|every|each|columns?|rows|lines|entries|records|duplicates?)\b`)
	picksData  = regexp.MustCompile(`(?:^|[;&|(] *)(?:awk|jq|cut|csv\w+|python3? -c) `)
	redirect   = regexp.MustCompile(` > ([\w./-]+)$`)
)

// IsData reports whether a file holds rows or records.
func IsData(file string) bool { return dataFile.MatchString(file) }

// IsLog reports whether a file's name is that of a log.
func IsLog(file string) bool { return strings.Contains(path.Base(file), ".log") }

// IsTable reports whether a file holds rows below a header.
func IsTable(file string) bool {
	return strings.EqualFold(path.Ext(file), ".csv") || strings.EqualFold(path.Ext(file), ".tsv")
}

// Computed hands a script the writes that a draft would get wrong: a small model cannot add up, and has not seen all of a large file.
// shown holds the files that the model has seen some of.
func (s Scene) Computed(steps []event.PlanStep, shown []string) []event.PlanStep {
	for i, step := range steps {
		fromLarge := slices.ContainsFunc(shown, func(file string) bool {
			return len(s.Text(file)) > Large && (strings.Contains(step.Text, path.Base(file)) || IsData(file) && strings.Contains(s.Asked, path.Base(file)))
		})
		switch {
		case isProgramFile(step.Path):
		case step.Verb == event.CreateStep && (fromLarge && IsData(step.Path) || calculates.MatchString(step.Text) && (fromLarge || slices.ContainsFunc(shown, IsData))),
			step.Verb == event.EditStep && IsData(step.Path) && len(s.Text(step.Path)) > Large && everyRow.MatchString(step.Text) && !everyOne.MatchString(step.Text):
			steps[i].Verb, steps[i].Text = event.ComputeStep, cmp.Or(step.Text, s.Asked)
		}
	}
	return steps
}

// Picks reports whether a command works on rows or records, and the file to which it sends them.
func Picks(command string) (target string, ok bool) {
	if m := redirect.FindStringSubmatch(command); m != nil {
		target = m[1]
	}
	return target, picksData.MatchString(command)
}

// Idle reports whether a script has neither printed nor written anything.
func Idle(view string) bool {
	return strings.HasPrefix(view, "[No output.]") && (strings.HasSuffix(view, "[No file changed.]") || strings.HasSuffix(view, `It holds "".]`))
}
