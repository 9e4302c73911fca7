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
	type revision struct {
		end  int
		text string
	}
	var found []revision
	lines, said := slices.Collect(strings.Lines(text)), strings.ToLower(request+"\n"+change)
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
	if len(found) == 1 {
		return found[0].text, true
	}
	return Literal(text, change)
}

func inSection(line string, bracketed bool, indent string) bool {
	if bracketed {
		return !strings.HasPrefix(line, "[")
	}
	return strings.TrimSpace(line) == "" || strings.HasPrefix(line, indent+" ") || strings.HasPrefix(line, indent+"\t")
}
