package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const quoted = "(\"[^\"]+\"|'[^']+'|`[^`]+`)"

var (
	fromTo    = regexp.MustCompile(`(?i)^(?:change|update|set|bump|switch) (?:the )?(.*?) ?\bfrom (` + quoted + `|\S+) to (` + quoted + `|\S+?)\.?(?: (?:in|for|under) .*)?$`)
	swap      = regexp.MustCompile(`(?i)^(?:change|replace|rename|update) (?:from )?(.+?) (?:to|with) (.+?)$`)
	setTo     = regexp.MustCompile(`(?i)^(?:set|change|update) (?:the )?(\S+)(?: value)? to (` + quoted + `|\S+?)\.?(?: (?:in|for|under) .*)?$`)
	twoValues = regexp.MustCompile(`(?i)^((?:set|change|update) )((?:the )?[\w.-]+ (?:from \S+ )?to \S+?)(?:,| and|, and) (?:set |change )?((?:the )?[\w.-]+ (?:from \S+ )?to .+)$`)
	dropsLine = regexp.MustCompile(`(?i)^(?:remove|delete) (?:the )?(?:line:? )?(` + quoted + `|\S+?)(?: line)?\.?$`)
	addsFirst = regexp.MustCompile(`(?i)^(?:add|insert|prepend|put) (?:the |a )?(?:line:? )?(` + quoted[1:len(quoted)-1] + `|(?:#|//) ?\S.*?) (?:at|to|as) the (?:very )?(?:top|beginning|start|first line)(?: of [\w./ ]+)?\.?$`)
	mendsJSON = regexp.MustCompile(`(?i)\b(?:commas?|valid|syntax|fix|mend)\b`)
	comments  = regexp.MustCompile(`^(?:# |//|import |from )`)
	addsLine  = regexp.MustCompile(`(?i)^(?:append (?:the |a )?(?:line:? )?(` + quoted[1:len(quoted)-1] + `|\S*[^\s\w.]\S*[^\s.])|add (?:the |a )?(?:new )?(?:line:? )?` + quoted + ` (?:to|at) the (?:end|bottom))(?: (?:to|at|of) [\w. ]+)?\.?$`)
)

// Literal makes a change whose words settle it. That is quicker than a draft, and copies nothing wrongly.
// It reports false where they leave a doubt.
func Literal(text, change string) (string, bool) {
	if m := everyOne.FindStringSubmatch(change); m != nil {
		return replace(text, m[1], m[2]), true
	}
	if m := addsFirst.FindStringSubmatch(change); m != nil && slices.Contains(filled(text), unquote(m[1])) {
		return text, true
	} else if m != nil && (!strings.HasPrefix(text, "# ") || comments.MatchString(unquote(m[1]))) && !strings.HasPrefix(text, "{") {
		return atTop(text, unquote(m[1])+"\n"), true
	}
	if m := swap.FindStringSubmatch(change); m != nil && misspelt(unquote(m[1]), unquote(m[2])) {
		if revised := respelt(text, unquote(m[1]), unquote(m[2])); revised != text {
			return revised, true
		}
	}
	if repaired, ok := RepairedJSON(text); ok && repaired != text && strings.ContainsAny(text, "{[") && mendsJSON.MatchString(change) {
		return repaired, true
	}
	if m := twoValues.FindStringSubmatch(change); m != nil {
		first, ok := Literal(text, m[1]+m[2])
		if revised, both := Literal(first, m[1]+m[3]); ok && both {
			return revised, true
		}
		return "", false
	}
	lines := slices.Collect(strings.Lines(text))
	for _, revise := range []func([]string, string) (string, bool){withoutFunction, withoutCalls, withoutEntries, withoutSection, uncommented} {
		if revised, ok := revise(lines, change); ok {
			return revised, true
		}
	}
	if m := fromTo.FindStringSubmatch(change); m != nil {
		if revised, ok := replaceOnce(lines, unquote(m[1]), unquote(m[2]), unquote(m[4])); ok {
			return revised, true
		}
	}
	if m := setTo.FindStringSubmatch(change); m != nil {
		// A file that is one number, such as a version, has no key.
		if value := strings.TrimSpace(text); bareValue.MatchString(value) && bareValue.MatchString(unquote(m[2])) {
			return strings.Replace(text, value, unquote(m[2]), 1), true
		}
		if revised, ok := assign(lines, unquote(m[1]), unquote(m[2])); ok {
			return revised, true
		}
	}
	// A plain word may name a thing and not quote it, as in "change port to 80".
	if m := swap.FindStringSubmatch(change); m != nil {
		old, fresh := unquote(m[1]), unquote(m[2])
		alike := len(strings.Fields(old)) == len(strings.Fields(fresh)) && !plainWord.MatchString(old) && !assigned(old).MatchString(text) && !number.MatchString(old)
		if number.MatchString(old) && number.MatchString(fresh) && !assigned(old).MatchString(text) {
			return replaceOnce(lines, "", old, fresh)
		}
		if (alike || old != m[1] && fresh != m[2] && !assigned(old).MatchString(text)) && whole(old).MatchString(text) {
			return replace(text, old, fresh), true
		}
	}
	if m := dropsLine.FindStringSubmatch(change); m != nil {
		kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == unquote(m[1]) })
		return strings.Join(kept, ""), len(kept) == len(lines)-1
	}
	if m := addsLine.FindStringSubmatch(change); m != nil && !strings.HasSuffix(strings.TrimSpace(text), "}") {
		return strings.TrimSuffix(text, "\n") + "\n" + unquote(m[1]+m[2]) + "\n", true
	}
	return "", false
}

var (
	plainWord = regexp.MustCompile(`^[A-Za-z ]+$`)
	bareValue = regexp.MustCompile(`^v?\d[\w.-]*$`)
	number    = regexp.MustCompile(`^\d+$`)
)

var lowerWord = regexp.MustCompile(`^[a-z]{4,}$`)

// misspelt reports whether two words are one slip apart.
func misspelt(old, fresh string) bool {
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	distance := levenshtein.ComputeDistance(old, fresh)
	return lowerWord.MatchString(old) && lowerWord.MatchString(fresh) && !strings.HasPrefix(fresh, old) && (distance == 1 || distance == 2 && slices.Equal(letters(old), letters(fresh)))
}

// respelt mends a word with a capital or an ending too.
func respelt(text, old, fresh string) string {
	capital := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	for _, pair := range [][2]string{{old, fresh}, {capital(old), capital(fresh)}} {
		text = regexp.MustCompile(`\b`+pair[0]+`(s|d|ed|r|rs|ly|ing)?\b`).ReplaceAllString(text, pair[1]+"${1}")
	}
	return text
}

// Moot reports whether a change replaces a value that a text does not have.
func Moot(text, change string) bool {
	if m := fromTo.FindStringSubmatch(change); m != nil {
		return !strings.Contains(text, unquote(m[2]))
	}
	m := swap.FindStringSubmatch(change)
	return m != nil && !strings.Contains(m[1], " ") && strings.ContainsAny(m[1], "./@") && !strings.Contains(text, unquote(m[1]))
}

// replaceOnce changes a value on the one line that has it, or else on the one that also has the key.
func replaceOnce(lines []string, key, old, fresh string) (string, bool) {
	holds := whole(old)
	for _, fits := range []func(string) bool{holds.MatchString, func(line string) bool {
		return key != "" && holds.MatchString(line) && strings.Contains(strings.ToLower(line), strings.ToLower(key))
	}} {
		if at := only(lines, fits); at >= 0 && len(holds.FindAllString(lines[at], -1)) == 1 {
			return strings.Join(lines[:at], "") + replace(lines[at], old, fresh) + strings.Join(lines[at+1:], ""), true
		}
	}
	return "", false
}

// assign sets a key that one line gives a simple value.
func assign(lines []string, key, value string) (string, bool) {
	pattern := assigned(key)
	at := only(lines, pattern.MatchString)
	if at < 0 {
		return "", false
	}
	place := pattern.FindStringSubmatchIndex(lines[at])
	// Whether the new value needs quotes is for a draft to say.
	if number.MatchString(lines[at][place[2]:place[3]]) != number.MatchString(value) {
		return "", false
	}
	return strings.Join(lines[:at], "") + lines[at][:place[2]] + value + lines[at][place[3]:] + strings.Join(lines[at+1:], ""), true
}

func assigned(key string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:export )?["']?` + regexp.QuoteMeta(key) + `["']?[ \t]*[=:][ \t]*["']?([^\s"',;]+)["']?[,;]?\s*$`)
}

// only is the index of the line that fits, or -1 if there is none or several.
func only(lines []string, fits func(string) bool) int {
	at := slices.IndexFunc(lines, fits)
	if at >= 0 && slices.ContainsFunc(lines[at+1:], fits) {
		return -1
	}
	return at
}

var wordEdge = regexp.MustCompile(`^\w|\w$`)

// whole matches a phrase that is no part of a longer word.
func whole(phrase string) *regexp.Regexp {
	pattern := regexp.QuoteMeta(phrase)
	if phrase != "" && wordEdge.MatchString(phrase[:1]) {
		pattern = `\b` + pattern
	}
	if phrase != "" && wordEdge.MatchString(phrase[len(phrase)-1:]) {
		pattern += `\b`
	}
	return regexp.MustCompile(pattern)
}

func replace(text, old, fresh string) string { return whole(old).ReplaceAllLiteralString(text, fresh) }

func unquote(text string) string {
	if len(text) > 2 && strings.ContainsRune("\"'`", rune(text[0])) && strings.IndexByte(text[1:], text[0]) == len(text)-2 {
		return text[1 : len(text)-1]
	}
	return text
}
