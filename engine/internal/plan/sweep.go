package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
)

const token = `(` + quoted + `|[\w@./:+-]*\w)`

var (
	everywhere = regexp.MustCompile(`(?i)\b(?:everywhere|wherever|throughout|across|callers|call sites|usages|(?:all|every) (?:\S+ ){0,2}(?:files?|uses?|occurrences?|references?|mentions?|places?))\b`)
	pastFiles  = regexp.MustCompile(`(?i)\b(?:callers|call sites|usages|references|imports|used|called|project|repo|repository|codebase)\b`)
	movedFrom  = regexp.MustCompile(`(?i)\bfrom ` + token + ` to ` + token)
	respelled  = regexp.MustCompile(`(?i)` + token + `(?: function| variable| class| method)? (?:to|with) ` + token)
	respells   = regexp.MustCompile(`(?i)\b(?:rename|replace)`)
	reservedBy = regexp.MustCompile(`(?i)\b(?:but|except|not|don['’]t|leave|keep|only|apart from|other than)\b(?:[^.]|\.\S)*`)
	placeNamed = regexp.MustCompile(`(?i)\b(?:in|under|inside|across|throughout|and) (?:the |all |every )*([\w./*-]*[\w/])`)
	record     = regexp.MustCompile(`(?i)^(?:changelog|changes|history|news)\b|\.(?:lock|log|sum)$`)
	address    = regexp.MustCompile(`^(?:https?://|[\w.-]+@)?[a-z][\w-]*(?:\.[a-z][\w-]*)+(?::\d+)?$`)
	moved      = regexp.MustCompile(`(?i)\b(?:moved|changed|everything|is now)\b`)
	everyOne   = regexp.MustCompile(`^replace every "(.+)" with "(.+)"$`)
)

// Completed holds a first plan to a request that reaches every place with some text. A small model lists some of the files, and some wrong ones.
func (s Scene) Completed(steps []event.PlanStep) []event.PlanStep {
	if referrers.MatchString(s.Asked) {
		steps = s.relinked(steps)
	}
	old, fresh := s.replacement(steps)
	holders := s.holders(old)
	if len(holders) == 0 {
		return steps
	}
	isPartOfIt := func(step event.PlanStep) bool {
		return strings.Contains(step.Text, fresh) && (step.Verb == event.EditStep || step.Verb == event.RunStep && strings.Contains(step.Text, "sed "))
	}
	at := slices.IndexFunc(steps, isPartOfIt)
	if at < 0 {
		return steps
	}
	// An edit of a file that the request names, and that lacks the old text, is some other part of the work.
	steps = slices.DeleteFunc(steps, func(step event.PlanStep) bool {
		return isPartOfIt(step) && (step.Path == "" || slices.Contains(holders, step.Path) || !strings.Contains(s.Asked, path.Base(step.Path)))
	})
	var edits []event.PlanStep
	for _, file := range holders {
		edits = append(edits, replaceEvery(file, old, fresh))
	}
	return slices.Insert(steps, min(at, len(steps)), edits...)
}

func replaceEvery(file, old, fresh string) event.PlanStep {
	return event.PlanStep{Verb: event.EditStep, Path: file, Text: `replace every "` + old + `" with "` + fresh + `"`}
}

// Throughout is the texts of a change that a plain replacement makes in a whole file, however large.
func Throughout(text, change string) (old, fresh string, ok bool) {
	m := everyOne.FindStringSubmatch(change)
	if m == nil {
		return "", "", false
	}
	n := strings.Count(text, m[1])
	return m[1], m[2], n > 0 && n == len(whole(m[1]).FindAllString(text, -1))
}

// replacement is the old and the new text, in the user's words. A short number is in too many places by chance.
func (s Scene) replacement(steps []event.PlanStep) (old, fresh string) {
	pairs, sweeps := movedFrom.FindAllStringSubmatch(s.Asked, -1), everywhere.MatchString(s.Asked)
	if respells.MatchString(s.Asked) || sweeps {
		for _, step := range steps {
			pairs = append(pairs, respelled.FindAllStringSubmatch(step.Text, -1)...)
		}
		pairs = append(pairs, respelled.FindAllStringSubmatch(s.Asked, -1)...)
	}
	for _, pair := range pairs {
		old, fresh = unquote(pair[1]), unquote(pair[3])
		distinct := old != fresh && len(old) > 2 && (len(old) > 3 || !number.MatchString(old)) && !slices.Contains([]string{"function", "variable", "class", "method", "that", "name"}, old)
		// An address means the same wherever it stands, so it needs no "everywhere", or else no mention.
		said := whole(old).MatchString(s.Asked)
		meant := sweeps && said && (respells.MatchString(s.Asked) || movedFrom.MatchString(s.Asked)) || address.MatchString(old) && (sweeps || said && moved.MatchString(s.Asked))
		if distinct && meant && whole(fresh).MatchString(s.Asked) && !slices.Contains(s.Files, s.find(old)) {
			return old, fresh
		}
	}
	return "", ""
}

// holders are the files with a text that the request lets change. There are none if it makes an exception that names no file.
func (s Scene) holders(text string) (files []string) {
	if text == "" {
		return nil
	}
	reserved := strings.ToLower(strings.Join(reservedBy.FindAllString(s.Asked, -1), " "))
	spared := func(file string) bool {
		return slices.ContainsFunc(strings.Split(strings.ToLower(strings.TrimSuffix(file, path.Ext(file))), "/"), func(part string) bool {
			return part != "" && whole(part).MatchString(reserved)
		})
	}
	if strings.Contains(reserved, "only") || reserved != "" && !slices.ContainsFunc(s.Files, spared) {
		return nil
	}
	holds, isMeant := whole(text), s.places()
	for _, file := range s.Files {
		if !s.keepsRecord(file) && isMeant(file) && holds.MatchString(s.Text(file)) && (reserved == "" || !spared(file)) {
			files = append(files, file)
		}
	}
	return files[:min(len(files), MaxSteps)]
}

// keepsRecord reports whether a file tells of the past, and the request does not name it.
func (s Scene) keepsRecord(file string) bool {
	return record.MatchString(path.Base(file)) && !strings.Contains(s.Asked, path.Base(file))
}

var languages = map[string]string{"python": ".py", "markdown": ".md", "javascript": ".js", "typescript": ".ts", "go": ".go", "html": ".html", "json": ".json", "text": ".txt"}

// places tells the files that are in the folders, or of the kinds, to which the request confines itself.
func (s Scene) places() func(file string) bool {
	var folders, kinds []string
	for _, m := range placeNamed.FindAllStringSubmatch(s.Asked, -1) {
		name := strings.TrimSuffix(m[1], "/")
		switch kind := strings.TrimPrefix(name, "*"); {
		case slices.ContainsFunc(s.Files, func(file string) bool { return strings.HasPrefix(file, name+"/") }):
			folders = append(folders, name+"/")
		case slices.Contains(s.Files, s.find(name)) && !pastFiles.MatchString(s.Asked):
			folders = append(folders, s.find(name))
		case languages[strings.ToLower(name)] != "":
			kinds = append(kinds, languages[strings.ToLower(name)])
		case kind != "" && kind == path.Ext(kind):
			kinds = append(kinds, kind)
		}
	}
	return func(file string) bool {
		top, _, nested := strings.Cut(file, "/")
		named := strings.Contains(s.Asked, path.Base(file)) || nested && strings.Contains(s.Asked, "the "+top+" ") && kinds == nil
		return named || (folders == nil || slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder) })) &&
			(kinds == nil || slices.Contains(kinds, path.Ext(file)))
	}
}
