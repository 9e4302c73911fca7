package plan

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

var (
	dropsEntries = regexp.MustCompile(`(?i)^(?:remove|delete|drop|take) (?:the )?(?:(?:lines?|entry|entries|key|links?) (?:with |for |to )?)?(\S+?(?:(?:,| and|, and) \S+?)*)` +
		`(?: (?:lines?|entry|entries|key))?(?: (?:out )?(?:from|of) .*)?\.?$`)
	listed        = regexp.MustCompile(`,? and |, `)
	danglingComma = regexp.MustCompile(`,(\s*[}\]])`)
)

// withoutEntries takes names out of a list, a registry or the imports. A name must start its line, or be imported by it.
func withoutEntries(lines []string, change string) (string, bool) {
	m := dropsEntries.FindStringSubmatch(change)
	if m == nil {
		return "", false
	}
	before, kept := strings.Join(lines, ""), slices.Clone(lines)
	for _, name := range listed.Split(m[1], -1) {
		name = regexp.QuoteMeta(unquote(name))
		entry := regexp.MustCompile(`(?i)^\s*(?:[-*] )?["']?` + name + `["']?(?:\s*[=:<>~][^,{\[(]*[^\s,{\[(:])?,?\s*$`)
		imported := regexp.MustCompile(`^(?:(?:from \S+ )?import ` + name + `|from (?:\S*\.)?` + name + ` import [^(]*)\s*$`)
		among := regexp.MustCompile(`^((?:from \S+ )?import (?:\w+, )*?)(?:` + name + `, |(\w+), ` + name + `\b)`)
		at := only(kept, entry.MatchString)
		if at < 0 {
			return "", false
		}
		kept = slices.DeleteFunc(slices.Delete(kept, at, at+1), imported.MatchString)
		for i, line := range kept {
			kept[i] = among.ReplaceAllString(line, "$1$2")
		}
	}
	revised := strings.Join(kept, "")
	if Spoils(before, revised) {
		revised = danglingComma.ReplaceAllString(revised, "$1")
	}
	return revised, !Spoils(before, revised)
}

var (
	dropsCalls    = regexp.MustCompile(`(?i)^(?:remove|delete|drop|strip) (?:all |the |every |any |debug\w* )*["'\x60]?([\w.]+)(?:\(\))?["'\x60]? (?:calls?|statements?)(?: (?:from|in) \S+)?\.?$`)
	dropsFunction = regexp.MustCompile(`(?i)^(?:(?:remove|delete|drop)|replace) (?:the )?(?:function (\w+)|(\w+)(?:\(\))? (?:function|definition)|(\w+)(?:\(\))?)(?: (?:from|in) \S+)?(?: with "((?:from|import) [^"]+)")?\.?$`)
)

// withoutCalls takes out the lines that are one call of a function, unless one of them is all of a block.
func withoutCalls(lines []string, change string) (string, bool) {
	m := dropsCalls.FindStringSubmatch(change)
	if m == nil {
		return "", false
	}
	var kept []string
	for i, line := range lines {
		call := strings.TrimRight(strings.TrimSpace(line), ";")
		isCall := strings.HasPrefix(call, m[1]+"(") && strings.HasSuffix(call, ")") && strings.Count(call, "(") == strings.Count(call, ")")
		isBlock := len(kept) > 0 && strings.HasSuffix(strings.TrimSpace(kept[len(kept)-1]), ":") && (i+1 == len(lines) || indentOf(lines[i+1]) != indentOf(line))
		switch {
		case isCall && !isBlock:
		case whole(m[1] + "(").MatchString(line):
			return "", false
		default:
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, ""), true
}

// withoutFunction takes a Python function out, and puts the import that stands for it at the top.
func withoutFunction(lines []string, change string) (string, bool) {
	m := dropsFunction.FindStringSubmatch(change)
	if m == nil {
		return "", false
	}
	imported := m[4]
	if imported == "" && strings.HasPrefix(strings.ToLower(change), "replace") {
		return "", false
	}
	at := only(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "def "+m[1]+m[2]+m[3]+"(") })
	if at < 0 || at > 0 && strings.HasPrefix(strings.TrimSpace(lines[at-1]), "@") {
		return "", false
	}
	end := at + extent(lines[at:])
	for end < len(lines) && strings.TrimSpace(lines[end]) == "" {
		end++
	}
	rest := strings.Join(slices.Concat(lines[:at], lines[end:]), "")
	if imported != "" && at == 0 {
		return imported + "\n\n\n" + rest, true
	} else if imported != "" {
		return atTop(rest, imported+"\n"), true
	}
	return rest, true
}

var (
	uncomments = regexp.MustCompile(`(?i)^uncomment (?:the )?(?:lines? (?:(?:starting |beginning )?with |for )?)?(.+?)(?: lines?)?\.?$`)
	disabled   = regexp.MustCompile(`^(\s*)(?:#|//|;) ?(([\w.-]+)\s*[ =:]\s*\S+\s*)$`)
)

// uncommented enables the settings whose keys a change names. A draft enables their neighbours too.
func uncommented(lines []string, change string) (string, bool) {
	m := uncomments.FindStringSubmatch(change)
	if m == nil {
		return "", false
	}
	revised := slices.Clone(lines)
	for _, key := range listed.Split(m[1], -1) {
		at := only(lines, func(line string) bool {
			setting := disabled.FindStringSubmatch(line)
			return setting != nil && setting[3] == strings.Trim(key, "#\"'`")
		})
		if at < 0 || strings.HasSuffix(strings.TrimSpace(lines[at]), ":") {
			return "", false
		}
		revised[at] = disabled.ReplaceAllString(lines[at], "$1$2")
	}
	return strings.Join(revised, ""), true
}

// RepairedJSON puts in the commas that a text lacks, and takes out those that trail. It reports false unless that makes JSON of it.
func RepairedJSON(text string) (string, bool) {
	const maxSlips = 5
	for range maxSlips {
		var fault *json.SyntaxError
		if !errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &fault) || fault.Offset < 2 {
			break
		}
		head := strings.TrimRight(text[:fault.Offset-1], " \t\r\n")
		if before, trails := strings.CutSuffix(head, ","); trails {
			text = before + text[len(head):]
		} else {
			text = head + "," + text[len(head):]
		}
	}
	return text, json.Valid([]byte(text))
}
