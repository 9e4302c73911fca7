package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
)

var (
	plainRemoval = regexp.MustCompile(`^(rm(?: -\w+)*)((?: [\w./][\w./-]*)+)$`)
	testFile     = regexp.MustCompile(`(?i)(?:^|[/_.])(?:test|spec)s?[/_.]`)
	testsStand   = regexp.MustCompile(`(?i)\btests?(?: themselves| itself)? (?:is|are) (?:right|correct|fine)|\b(?:not|don['’]t (?:change|touch|edit)|leave) the tests?\b`)
	computes     = regexp.MustCompile(`(?i)\b(?:by|double|triple|halve|half|twice|percent|bump|increment)\b|%`)
	idle         = regexp.MustCompile(`(?i)^(?:leave|keep) (?:[\w./-]+ ){0,3}(?:as (?:it |they )?(?:is|are)|unchanged|alone|untouched|edits|changes)\.?$|^(?:check|verify|confirm|read|look|see) |\(already \w+\)$|(?:^|\()no changes?(?: needed| required)?\)?\.?$`)
	beyondNamed  = regexp.MustCompile(`(?i)\b(?:all|every\w*|other|others|rest|both|except|but|apart from|only|keep the)\b`)
)

// withOnlyMeant takes out of a removal the files that a small model sweeps up with the one that the user means.
func (s Scene) withOnlyMeant(command string) string {
	m := plainRemoval.FindStringSubmatch(command)
	if m == nil || strings.Count(m[2], " ") < 2 || beyondNamed.MatchString(s.Asked) {
		return command
	}
	meant := slices.DeleteFunc(strings.Fields(m[2]), func(file string) bool {
		return !slices.ContainsFunc(strings.FieldsFunc(stem(file), isSeparator), s.says)
	})
	if len(meant) == 0 {
		return command
	}
	return m[1] + " " + strings.Join(meant, " ")
}

func isSeparator(r rune) bool { return strings.ContainsRune("._-", r) }

// says reports whether the request has a word, or its plural.
func (s Scene) says(word string) bool {
	return regexp.MustCompile(`(?i)(?:^|[^a-z0-9])` + regexp.QuoteMeta(word) + `s?(?:$|[^a-z0-9])`).MatchString(s.Asked)
}

// setAside reports whether the request names a file only as a landmark, or as one to leave alone.
func (s Scene) setAside(file string) bool {
	if testFile.MatchString(file) && testsStand.MatchString(s.Asked) {
		return true
	}
	if isProgramFile(file) && codeStands.MatchString(s.Asked) {
		return true
	}
	name := `(?:the )?\S*\b` + regexp.QuoteMeta(stem(file)) + `(?:` + regexp.QuoteMeta(path.Ext(file)) + `)?(?:[ ,;]|\.?$|\. )`
	aside := regexp.MustCompile(`(?i)\b(?:next to|beside|alongside|(?:don['’]t|not|never|without) (?:chang|touch|edit|modify)\w*|leave|(?:losing|keep|lose) (?:my|the) (?:\w+ )?(?:edits|changes|work) (?:to|in|on)) ` + name)
	return aside.MatchString(s.Asked) && !regexp.MustCompile(`(?i)`+name).MatchString(aside.ReplaceAllString(s.Asked, " "))
}

var (
	appendsTo = regexp.MustCompile(` >> ([\w./-]+)$`)
	toNumber  = regexp.MustCompile(`\b(?:from \d+|set \w+) to (\d+)(?: |$)`)
)

// pads reports whether a step adds to a file that an earlier one has done: with a line or a number of the model's own, or with a second try.
func (s Scene) pads(step event.PlanStep, earlier []event.PlanStep) bool {
	if m := appendsTo.FindStringSubmatch(step.Text); m != nil && step.Verb == event.RunStep {
		return slices.Contains(earlier, event.PlanStep{Verb: event.CreateStep, Path: m[1]})
	}
	if m := toNumber.FindStringSubmatch(step.Text); m != nil && step.Verb == event.EditStep && !s.says(m[1]) && !computes.MatchString(s.Asked) {
		return slices.ContainsFunc(earlier, func(e event.PlanStep) bool {
			given := toNumber.FindStringSubmatch(e.Text)
			return e.Path == step.Path && given != nil && s.says(given[1])
		})
	}
	line, appends := strings.CutPrefix(step.Text, "append ")
	return appends && !strings.Contains(s.Asked, unquote(line)) && slices.ContainsFunc(earlier, func(e event.PlanStep) bool {
		first, appended := strings.CutPrefix(e.Text, "append ")
		return e.Path == step.Path && appended && strings.HasPrefix(unquote(line), unquote(first))
	})
}

func isProgramFile(file string) bool {
	return slices.Contains([]string{".py", ".sh", ".js", ".ts", ".go"}, path.Ext(file))
}

var (
	runsScript = regexp.MustCompile(`^(?:python3?|(?:ba)?sh|node) ([\w./-]+\.(?:py|sh|js))\b`)
	onlySays   = regexp.MustCompile(`^echo "[^"(>]*"$`)
)

// imagined reports whether a step runs a script that nobody has, or only prints the model's own words after others.
func (s Scene) imagined(step event.PlanStep, earlier []event.PlanStep) bool {
	m := runsScript.FindStringSubmatch(step.Text)
	return step.Verb == event.RunStep && len(earlier) > 0 && (onlySays.MatchString(step.Text) || m != nil && !slices.Contains(s.Files, path.Clean(s.find(m[1]))) &&
		!strings.Contains(s.Asked, path.Base(m[1])) && !slices.ContainsFunc(earlier, func(e event.PlanStep) bool { return strings.Contains(e.String(), path.Base(m[1])) }))
}
