package plan

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	opening = regexp.MustCompile("(?m)^(`{3,})[\\w.+-]*[ \t]*\n")
	wrapper = regexp.MustCompile(`(?s)^\s*<file[^>]*>\n(.*?)</file>\s*$`)
)

// Fence is a run of backticks that a text does not have.
func Fence(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// Block is the text in a reply's code block, or else all of it. closed is set once the block has ended.
// With nested, the text has code blocks of its own, so only the last fence can close it.
func Block(reply string, nested bool) (text string, closed bool) {
	text = reply
	if at := opening.FindStringSubmatchIndex(reply); at != nil {
		text = "\n" + reply[at[1]:]
		fence := "\n" + reply[at[2]:at[3]]
		end := strings.Index(text, fence)
		if nested {
			end = strings.LastIndex(text, fence)
		}
		if closed = end >= 0 && !nested; end >= 0 {
			text = text[:end+1]
		}
		text = text[1:]
	}
	if match := wrapper.FindStringSubmatch(text); match != nil {
		text = match[1]
	}
	return text, closed
}

// Tidied is a draft without what a small model puts ahead of the new text: the file's name, or the old text once more.
func Tidied(draft, old, file string) string {
	first, rest, _ := strings.Cut(draft, "\n")
	if name := strings.Trim(first, "#/: "); (name == file || name == path.Base(file)) && !strings.Contains(old, first) && strings.TrimSpace(rest) != "" && (old != "" || first == name) {
		draft = rest
	}
	// A function that it writes once more at the end is meant in place of the first.
	if added, appended := strings.CutPrefix(draft, old); appended && strings.HasPrefix(strings.TrimSpace(added), "def ") {
		lines, fresh := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(strings.TrimSpace(added)+"\n"))
		if at := only(lines, func(line string) bool { return standsFor(fresh[0], line) }); at >= 0 && extent(fresh) == len(fresh) && indentOf(lines[at]) == "" {
			return strings.Join(slices.Replace(lines, at, at+extent(lines[at:]), fresh...), "")
		}
	}
	before, after := filled(old), filled(draft)
	if n := len(before); n > 1 && len(after) >= 2*n && slices.Equal(after[:n], before) && after[n] == before[0] && strings.HasPrefix(draft, old) {
		return strings.TrimLeft(draft[len(old):], "\n")
	}
	return draft
}

// Unexplained is a draft without the sentence that was asked for ahead of it, where no code block parts the two.
func Unexplained(draft, reply, old string) string {
	first, _, _ := strings.Cut(draft, "\n")
	if _, rest, found := strings.Cut(draft, "\n\n"); found && !opening.MatchString(reply) && !strings.Contains(old, first) && len(strings.Fields(first)) > 4 {
		return rest
	}
	return draft
}

// Spoils reports whether a change breaks a text that was JSON.
func Spoils(old, revised string) bool {
	return strings.ContainsAny(old, "{[") && json.Valid([]byte(old)) && !json.Valid([]byte(revised))
}

// Strays reports whether a reply lists steps where it should hold a file's text.
func Strays(reply string) bool {
	_, isPlan := Parse(reply)
	return !opening.MatchString(reply) && (isPlan || strings.HasPrefix(reply, "The user wants"))
}

// Overruns reports whether the draft of a passage has gone on to make up the rest of the file.
func Overruns(reply, passage string) bool { return len(reply) > 2*len(passage)+1000 }

var (
	cuts         = regexp.MustCompile(`(?i)\b(?:remove|delete|drop|take|strip|clear|empty|rewrite|overwrite|convert|translate|sort|only|shorten|content)\w*\b`)
	adds         = regexp.MustCompile(`(?i)^(?:add|append|insert)\b`)
	inserts      = regexp.MustCompile(`(?i)\b(?:add|insert|prepend|above|before|top)\b`)
	toTop        = regexp.MustCompile(`(?i)\b(?:at|to) the (?:very )?(?:top|beginning|start)\b|^prepend|\babove the first\b`)
	sectionStart = regexp.MustCompile(`(?m)^\[[^\]\n]+\]$`)
	strikes      = regexp.MustCompile(`(?i)^(?:remove|delete|drop) `)
	andMore      = regexp.MustCompile(`(?i)\b(?:add|change|replace|set|keep|trailing|words?|columns?|prefix|suffix|spaces?|from each)\b`)
	bullets      = regexp.MustCompile(`(?m)(?:^- .*\n)+`)
	conflictMark = regexp.MustCompile(`^(?:<{7} |={7}$|>{7} )`)
	elision      = regexp.MustCompile(`(?im)^\W*(?:\.\.\.|…)\W*$|\b(?:rest of|remaining|existing) (?:the )?(?:file|code|lines|content)\b`)
)

// Revised is what a draft makes of the old text. It reports false for one that would lose lines which the change is not about.
// With part, old is not the whole file.
func Revised(old, draft, change string, part bool) (string, bool) {
	before := slices.DeleteFunc(filled(old), conflictMark.MatchString)
	// What comes ahead of a passage's first line was copied from elsewhere in the conversation.
	if len(before) > 0 && part && !inserts.MatchString(change) {
		if at := strings.Index(draft, "\n"+before[0]+"\n"); at >= 0 {
			draft = draft[at+1:]
		}
	}
	// So was a section that follows it.
	for _, at := range sectionStart.FindAllStringIndex(draft, -1) {
		if part && len(before) > 0 && at[0] > 0 && !strings.Contains(old, strings.TrimSpace(draft[at[0]:at[1]])) && !inserts.MatchString(change) && !adds.MatchString(change) && strings.Contains(draft[:at[0]], before[0]) {
			draft = draft[:at[0]]
			break
		}
	}
	after := filled(draft)
	kept := 0
	for _, line := range before {
		if slices.Contains(after, line) {
			kept++
		}
	}
	switch {
	case len(before) == 0:
		return draft, true
	case kept == 0 && len(after) > 0 && adds.MatchString(change) && !strings.Contains(draft, before[0]):
		return strings.TrimSuffix(old, "\n") + "\n" + draft, true
	case elision.MatchString(draft) && !elision.MatchString(old), (len(after) < len(before) || kept == 0 && (len(before) > 3 || len(before) > 1 && !resembles(old, draft) || len(after) > len(before)+3)) && !cuts.MatchString(change):
		return "", false
	}
	if added, appended := strings.CutPrefix(draft, old); appended && !part && toTop.MatchString(change) && strings.TrimSpace(added) != "" {
		return atTop(old, strings.Trim(added, "\n")+"\n"), true
	}
	if added, appended := strings.CutPrefix(draft, old); appended && strings.HasPrefix(strings.TrimSpace(added), "- ") && strings.Contains(change, "bullet") {
		if lists := bullets.FindAllStringIndex(old, -1); len(lists) == 1 {
			return old[:lists[0][1]] + strings.TrimSpace(added) + "\n" + old[lists[0][1]:], true
		}
	}
	// A model does not see what space a text starts and ends with.
	body := strings.Trim(old, "\n")
	lead, trail, _ := strings.Cut(old, body)
	if len(after) == 0 {
		return "", true
	}
	return lead + strings.Trim(draft, "\n") + trail, true
}

// resembles reports whether a draft has at least half of a text's words.
func resembles(old, draft string) bool {
	words := strings.FieldsFunc(old, func(r rune) bool { return !unicode.IsLetter(r) })
	all := len(words)
	return 2*len(slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(strings.ToLower(draft), strings.ToLower(word)) })) >= all
}

// atTop puts lines first that a small model put last. A section goes below the title, and nothing above a #! line.
func atTop(old, added string) string {
	if at := strings.Index(old, "\n## "); at >= 0 && strings.HasPrefix(added, "## ") && !strings.HasPrefix(old, "## ") {
		return old[:at+1] + added + old[at:]
	}
	if first, rest, _ := strings.Cut(old, "\n"); strings.HasPrefix(old, "#!") {
		return first + "\n" + added + rest
	}
	return added + old
}

// Strikes reports whether a change only takes lines out. A small model that copies a text leaves them in, so it is asked to name them.
func Strikes(change string) bool { return strikes.MatchString(change) && !andMore.MatchString(change) }

// Struck is the old text without the lines that a draft names. It is unchanged unless each names one line, and some are left.
func Struck(old, draft string) string {
	lines := slices.Collect(strings.Lines(old))
	for _, named := range filled(draft) {
		at := only(lines, func(line string) bool { return strings.TrimSpace(line) == named })
		if at < 0 {
			return old
		}
		lines = slices.Delete(lines, at, at+1)
	}
	if rest := strings.Join(lines, ""); strings.TrimSpace(rest) != "" {
		return rest
	}
	return old
}

func filled(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

var (
	subject = regexp.MustCompile(`[\w.-]{2,}\w`)
	filler  = regexp.MustCompile(`(?i)^(?:remove|delete|drop|the|and|from|with|for|that|all|lines?|calls?|function)$`)
)

// Overcuts reports whether a removal takes lines that have nothing to do with what it names.
func Overcuts(old, revised, change string) bool {
	named := slices.DeleteFunc(subject.FindAllString(strings.ToLower(change), -1), func(word string) bool {
		return filler.MatchString(word) || !strings.Contains(strings.ToLower(old), word)
	})
	if !Strikes(change) || len(named) == 0 {
		return false
	}
	kept, run := filled(revised), ""
	for _, line := range append(filled(old), "") {
		if line != "" && !slices.Contains(kept, line) {
			run += strings.ToLower(line) + "\n"
			continue
		}
		if run != "" && !slices.ContainsFunc(named, func(word string) bool { return strings.Contains(run, word) }) {
			return true
		}
		run = ""
	}
	return false
}

// KeepsMost reports whether more than half of a text's lines stay.
func KeepsMost(old, revised string) bool {
	kept := filled(revised)
	return 2*len(slices.DeleteFunc(filled(old), func(line string) bool { return !slices.Contains(kept, line) })) > len(filled(old))
}

var addedFlag = regexp.MustCompile(`^add an? (--[\w-]+)`)

// Omits reports whether a draft lacks the option that it was to add.
func Omits(revised, change string) bool {
	m := addedFlag.FindStringSubmatch(change)
	return m != nil && !strings.Contains(revised, m[1])
}

var parsesArgs = regexp.MustCompile(`(?m)^([ \t]*)args = (\w+)\.parse_args\(`)

// Declared gives argparse the flag that a draft was to add, and only tests.
func Declared(draft, change string) string {
	m := addedFlag.FindStringSubmatch(change)
	if m == nil || strings.Contains(draft, m[1]) || !strings.Contains(draft, "if args."+strings.ReplaceAll(m[1][2:], "-", "_")+":") {
		return draft
	}
	return parsesArgs.ReplaceAllString(draft, `${1}${2}.add_argument("`+m[1]+`", action="store_true")`+"\n$0")
}
