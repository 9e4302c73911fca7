package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"cinch/engine/event"
	"cinch/engine/rule"
)

var (
	folderNamed = regexp.MustCompile(`(?i)\b(?:in|under|inside|across|throughout|over) (?:the )?([\w./-]*\w)`)
	kindNamed   = regexp.MustCompile(`(?i)(\w+|\.\w+) (?:source )?files\b`)
	fileNamed   = regexp.MustCompile(`[\w./-]*\w\.[A-Za-z]\w*`)
)

// Mentions reports whether the request has a file's name, with or without its extension, or nearly has it.
func (s Scene) Mentions(file string) bool {
	return strings.Contains(s.Asked, path.Base(file)) || s.says(strings.Trim(stem(file), "_")) && len(stem(file)) > 2 || s.Misnames(file)
}

// Misnames reports whether the request names a file that is not there, and this is the only one with much the same name.
func (s Scene) Misnames(file string) bool {
	return slices.ContainsFunc(fileNamed.FindAllString(s.Asked, -1), func(named string) bool {
		at := only(s.Files, func(other string) bool {
			return levenshtein.ComputeDistance(strings.ToLower(path.Base(named)), strings.ToLower(path.Base(other))) <= 1 && digits.FindString(named) == digits.FindString(other)
		})
		return at >= 0 && s.Files[at] == file && !slices.Contains(s.Files, named)
	})
}

// fenced drops the edits that stray from the folder, and the kind of file, to which the request and the rest of the plan keep.
func (s Scene) fenced(steps []event.PlanStep) []event.PlanStep {
	if slices.ContainsFunc(steps, func(step event.PlanStep) bool {
		return step.Verb == event.EditStep && strings.Contains(s.Asked, step.Path)
	}) {
		steps = slices.DeleteFunc(steps, func(step event.PlanStep) bool { return step.Verb == event.EditStep && s.unrelated(step.Path) })
	}
	var fences []func(file string) bool
	for _, m := range folderNamed.FindAllStringSubmatch(s.Asked, -1) {
		if inside := func(file string) bool { return strings.HasPrefix(file, m[1]+"/") }; slices.ContainsFunc(s.Files, inside) {
			fences = append(fences, inside)
		}
	}
	if len(fences) > 1 || referrers.MatchString(s.Asked) {
		return steps
	}
	if kinds := kindNamed.FindAllStringSubmatch(s.Asked, -1); len(kinds) == 1 {
		if kind := languages[strings.ToLower(kinds[0][1])] + path.Ext(kinds[0][1]); kind != "" {
			fences = append(fences, func(file string) bool { return path.Ext(file) == kind })
		}
	}
	for _, inside := range fences {
		if slices.ContainsFunc(steps, func(step event.PlanStep) bool { return step.Verb == event.EditStep && inside(step.Path) }) {
			steps = slices.DeleteFunc(steps, func(step event.PlanStep) bool {
				return step.Verb == event.EditStep && !inside(step.Path) && !s.Mentions(step.Path)
			})
		}
	}
	return steps
}

var (
	longWord   = regexp.MustCompile(`\w{4,}|\d+`)
	callers    = regexp.MustCompile(`(?i)\b(?:imports|the import|callers|references|uses|break\w*)\b`)
	commonWord = regexp.MustCompile(`^(?:from|with|that|this|have|into|import|print|their|there|each|both|then|file|files|make|also|them)$`)
)

// unrelated reports whether a file has no word of the request, in its path or its text.
func (s Scene) unrelated(file string) bool {
	own := strings.ToLower(file + "\n" + s.Text(file))
	return slices.Contains(s.Files, file) && !s.Mentions(file) && !slices.ContainsFunc(longWord.FindAllString(strings.ToLower(fileNamed.ReplaceAllString(s.Asked, " ")), -1), func(word string) bool {
		return !commonWord.MatchString(word) && strings.Contains(own, strings.TrimSuffix(word, "s"))
	}) && !slices.ContainsFunc(fileNamed.FindAllString(s.Asked, -1), func(named string) bool {
		return strings.Contains(own, strings.ToLower(path.Base(named))) || strings.Contains(s.Text(s.find(named)), stem(file)) || callers.MatchString(s.Asked) && strings.Contains(own, stem(named))
	})
}

var (
	deletes    = regexp.MustCompile(`(?i)\b(?:delet|remov|rid\b|clean|drop|clear|purg|eras|trash|empty|tidy|replac|retir|wipe|prun|bin\b|nuke|throw|toss|discard|kill|rm\b|gone\b|go\b|only\b|take \w+ (?:out|off|away)|need\w* (?:\w+ ){0,3}(?:any ?more|longer)|no longer)`)
	notDeleted = regexp.MustCompile(`(?i)\b(?:without|not|don['’]t|never) (?:actually )?(?:delet|remov)\w*`)
	untracks   = regexp.MustCompile(`(?i)\b(?:untrack|stop tracking)\b`)
	isEnglish  = regexp.MustCompile(`(?i)\b(?:the|and|it|to|in)\b`)
	ownOutput  = regexp.MustCompile(`^(?:cat |head |tail |mv )`)
)

// destroys reports whether a command deletes a file of the user's though nothing in the request speaks of that, or cuts down what the plan has just made.
func (s Scene) destroys(step event.PlanStep, earlier []event.PlanStep) bool {
	if step.Verb != event.RunStep {
		return false
	}
	if words := strings.Fields(step.Text); ownOutput.MatchString(step.Text) && !strings.Contains(step.Text, ">>") && (words[0] == "mv" || redirect.MatchString(step.Text)) {
		target := words[len(words)-1]
		remakes := words[0] != "mv" && !strings.Contains(step.Text, "sort") && slices.Contains(words[:len(words)-1], target) || words[0] == "mv" && words[1] == target
		return remakes && slices.ContainsFunc(earlier, func(e event.PlanStep) bool { return strings.HasSuffix(e.Text, "> "+target) })
	}
	return Removes(step) && isEnglish.MatchString(s.Asked) && !deletes.MatchString(notDeleted.ReplaceAllString(s.Asked, "")) &&
		slices.ContainsFunc(rule.Victims(step.Text), func(file string) bool { return slices.Contains(s.Files, file) })
}

// untracking keeps the user's copy of a file that is only to leave git.
func (s Scene) untracking(command string) string {
	if m := plainRemoval.FindStringSubmatch(strings.TrimPrefix(command, "git ")); m != nil && untracks.MatchString(s.Asked) {
		return "git rm -r --cached" + m[2]
	}
	return command
}
