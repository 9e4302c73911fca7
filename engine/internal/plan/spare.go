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
	idle         = regexp.MustCompile(`(?i)^(?:leave|keep) (?:[\w./-]+ ){0,3}(?:as (?:it |they )?(?:is|are)|unchanged|alone|untouched|edits|changes)\.?$|^(?:check|verify|confirm|read|look|see) |^(?:find|locate|search for) (?:\w+ ){0,4}\w+$|^(?:add|make) any (?:\w+ )?changes|\(already \w+\)$|(?:^|\()no changes?(?: needed| required)?\)?\.?$`)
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

var (
	takesFiles = regexp.MustCompile(`^((?:rm|mv|git (?:checkout|restore|rm|mv))(?: -[\w-]+| --| HEAD)*)((?: [\w./][\w./-]*)+)$`)
	ofAKind    = regexp.MustCompile(`(?i)(?:^|[ *.])(\w+) files\b`)
)

// withoutBystanders takes out of a command the files that are to be left alone, or are not of the one kind that the request names.
// It is empty if none remain.
func (s Scene) withoutBystanders(command string) string {
	m := takesFiles.FindStringSubmatch(command)
	if m == nil {
		return command
	}
	files, kind := strings.Fields(m[2]), ""
	var target []string
	if strings.Contains(m[1], "mv") {
		files, target = files[:len(files)-1], files[len(files)-1:]
	}
	if kinds := ofAKind.FindAllStringSubmatch(s.Asked, -1); len(kinds) == 1 && !besides.MatchString(s.Asked) &&
		slices.ContainsFunc(s.Files, func(file string) bool { return strings.EqualFold(path.Ext(file), "."+kinds[0][1]) }) {
		kind = "." + kinds[0][1]
	}
	meant := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		ext := path.Ext(file)
		return slices.Contains(s.Files, file) && (s.leftAlone(file) || kind != "" && !strings.EqualFold(spellings.Replace(ext), spellings.Replace(kind)) && !s.Mentions(file) && (ext == "" || !s.says(ext[1:])))
	})
	switch len(meant) {
	case len(files):
		return command
	case 0:
		return ""
	}
	return m[1] + " " + strings.Join(append(meant, target...), " ")
}

var spellings = strings.NewReplacer("yml", "yaml", "jpeg", "jpg", "html", "htm")

var besides = regexp.MustCompile(`(?i)\b(?:others?|rest|else|except|but|apart from|only|keep|files,? and|files, \w+ and|and the|everything)\b`)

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
	return s.leftAlone(file)
}

func (s Scene) leftAlone(file string) bool {
	name := `(?:the )?\S*\b` + regexp.QuoteMeta(stem(file)) + `(?:` + regexp.QuoteMeta(path.Ext(file)) + `)?(?:[ ,;]|\.?$|\. )`
	aside := regexp.MustCompile(`(?i)\b(?:next to|beside|alongside|(?:don['’]t|not|never|without) (?:chang|touch|edit|modify)\w*|leave|(?:losing|keep|lose) (?:my|the) (?:\w+ )?(?:edits|changes|work|ones) (?:to|in|on)) ` + name)
	return aside.MatchString(s.Asked) && !regexp.MustCompile(`(?i)`+name).MatchString(aside.ReplaceAllString(s.Asked, " "))
}

var (
	appendsTo   = regexp.MustCompile(` >> ([\w./-]+)$`)
	renamesWord = regexp.MustCompile(`^rename (?:function )?(\w+) to (\w+)$`)
	toNumber    = regexp.MustCompile(`\b(?:from \d+|set \w+) to (\d+)(?: |$)`)
)

// pads reports whether a step adds to a file that an earlier one has done: with a line, a name or a number of the model's own, or with a second try.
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
	if m := renamesWord.FindStringSubmatch(step.Text); m != nil && step.Verb == event.EditStep && !strings.Contains(s.Asked, m[1]) && !strings.Contains(s.Asked, m[2]) {
		return slices.ContainsFunc(earlier, func(e event.PlanStep) bool {
			given := renamesWord.FindStringSubmatch(e.Text)
			return given != nil && s.says(given[1]) && s.says(given[2])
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
