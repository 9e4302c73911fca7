package demand

import (
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
)

// A request past these limits is a description rather than a list of orders.
const (
	maxBytes = 2000
	maxParts = 8
)

// hedged finds a request that may rightly end with nothing changed.
var hedged = regexp.MustCompile("(?i)```|" + `\b(?:if|unless|whether|otherwise|dry.run|hypothetically)\b|\b(?:not|don't|without) (?:actually|(?:chang|modify|writ|touch|edit|do)\w* (?:anything|it|any files?))`)

// Parts splits a request into the things to be done one after another, each with the changes that it evidently wants.
// exists tells which paths are in the workspace now. It returns nil where there is nothing to hold the work to.
func Parts(request string, exists func(path string) bool) []event.Part {
	if len(request) > maxBytes || hedged.MatchString(unquoted(request)) || strings.Contains(request, "```") {
		return nil
	}
	made := map[string]bool{}
	var parts []event.Part
	var from int
	var lead Act
	for _, c := range clauses(request) {
		wants := wantsOf(request[c.from:c.to], c.act, func(path string) bool { return made[path] || exists(path) })
		for _, want := range wants {
			made[want.Path] = !want.Gone
		}
		if len(parts) == 0 || startsPart(parts[len(parts)-1], lead, c, wants) {
			parts, from, lead = append(parts, event.Part{}), c.from, Unknown
		}
		part := &parts[len(parts)-1]
		part.Text, part.Wants, lead = strings.TrimRight(request[from:c.to], ". "), append(part.Wants, wants...), max(lead, c.act)
		part.Answers = part.Answers || c.act == Tell
	}
	if len(parts) > maxParts || len(parts) < 2 && !slices.ContainsFunc(parts, func(p event.Part) bool { return len(p.Wants) > 0 }) {
		return nil
	}
	return parts
}

// startsPart keeps a clause with the one before it if that only prepares it, or if it only reports on that.
func startsPart(last event.Part, lead Act, next clause, wants []event.Want) bool {
	if next.act == Unknown || next.act == Tell {
		return false
	}
	if len(last.Wants) > 0 {
		return next.strong || len(wants) > 0
	}
	return next.strong && (lead == Work || last.Answers) && (next.act == Work || len(wants) > 0)
}
