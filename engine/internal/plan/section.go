package plan

import (
	"regexp"
	"slices"
	"strings"
)

// heading opens a section of an INI, TOML, YAML or JSON file.
var heading = regexp.MustCompile(`^(?:\[(?:.*\.)?([\w -]+)\]|(\s*)"?([\w-]+)"?:\s*\{?)\s*$`)

// Settled is Literal, within the one section that the request names. A step often leaves out which of two like keys is meant.
func Settled(text, change, request string) (string, bool) {
	if everyOne.MatchString(change) || everywhere.MatchString(request) || addsLine.MatchString(change) || addsFirst.MatchString(change) {
		return Literal(text, change)
	}
	if revised, ok := retimed(text, change, request); ok {
		return revised, true
	}
	for _, said := range []string{change, request + "\n" + change} {
		if revised, ok := inNamedSection(text, change, strings.ToLower(said)); ok {
			return revised, true
		}
	}
	return Literal(text, change)
}

func inNamedSection(text, change, said string) (string, bool) {
	type revision struct {
		end  int
		text string
	}
	var found []revision
	lines := slices.Collect(strings.Lines(text))
	for from, line := range lines {
		m := heading.FindStringSubmatch(line)
		if m == nil || !whole(strings.ToLower(m[1]+m[3])).MatchString(said) {
			continue
		}
		to := from + 1
		for to < len(lines) && inSection(lines[to], m[1] != "", m[2]) {
			to++
		}
		if body, ok := Literal(strings.Join(lines[from+1:to], ""), change); ok {
			// The inner of two sections is the more exact.
			found = slices.DeleteFunc(found, func(outer revision) bool { return outer.end > from })
			found = append(found, revision{to, strings.Join(lines[:from+1], "") + body + strings.Join(lines[to:], "")})
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return found[0].text, true
}

func inSection(line string, bracketed bool, indent string) bool {
	if bracketed {
		return !strings.HasPrefix(line, "[")
	}
	return strings.TrimSpace(line) == "" || strings.HasPrefix(line, indent+" ") || strings.HasPrefix(line, indent+"\t")
}

var (
	dropsSection  = regexp.MustCompile(`(?i)^(?:remove|delete|drop) (?:the )?(?:whole |entire )?(?:section (.+?)|(.+?) section)(?: (?:from|in) \S+)?(?:,? (?:including|with|and) (?:the|its) (?:head|content|title)\w*)?\.?$`)
	looksLikeCode = regexp.MustCompile(`(?m)^(?:\t|[\w.-]+ ?[:?]?=|[\w-]+:(?: \S+)?$|(?:def|import|if|echo|set|export) )`)
	titled        = regexp.MustCompile(`^(?:(#{1,6}) (.+?)|\[([^\]]+)\])\s*$`)
)

// withoutSection takes out a Markdown or INI section, up to the next heading of its rank.
func withoutSection(lines []string, change string) (string, bool) {
	m := dropsSection.FindStringSubmatch(change)
	if m == nil {
		return "", false
	}
	at := only(lines, func(line string) bool {
		title := titled.FindStringSubmatch(line)
		return title != nil && strings.EqualFold(title[2]+title[3], strings.Trim(m[1]+m[2], "\"'`#[] "))
	})
	// Only below a title is a # sure to start a heading, and no comment.
	if at < 0 || lines[at][0] == '#' && (strings.HasPrefix(lines[at], "# ") || !strings.HasPrefix(lines[0], "# ") || looksLikeCode.MatchString(codeBlock.ReplaceAllString(strings.Join(lines, ""), ""))) {
		return "", false
	}
	rank, end, inCode := titled.FindStringSubmatch(lines[at])[1], at+1, false
	for ; end < len(lines); end++ {
		inCode = inCode != strings.HasPrefix(lines[end], "```")
		next := titled.FindStringSubmatch(lines[end])
		if rank == "" && strings.HasPrefix(strings.TrimSpace(lines[end]), "[") || next != nil && !inCode && next[1] != "" && len(next[1]) <= len(rank) {
			return strings.Join(slices.Concat(lines[:at], lines[end:]), ""), true
		}
	}
	return strings.TrimRight(strings.Join(lines[:at], ""), "\n") + "\n", at > 0
}
