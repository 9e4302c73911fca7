package demand

import (
	"regexp"
	"strings"
)

var (
	toRemember = regexp.MustCompile(`(?i)^(?:remember|keep in mind|make a note)((?:,? (?:for|in|across) (?:all|every|any|this|future|later|next)[\w ]*?)?)(?: that|[:,])? (.+)$`)
	allPlaces  = regexp.MustCompile(`(?i)\b(?:everywhere|(?:all|every|any) (?:of )?(?:my )?(?:projects?|workspaces?|repos?|folders?))\b`)
	noFact     = regexp.MustCompile(`(?i)^(?:to|what|when|where|which|how|who)\b|\?$`)
)

// Fact is what a request of one clause asks to have remembered, and whether in every workspace. It is empty for any other request.
func Fact(request string) (fact string, everywhere bool) {
	m := toRemember.FindStringSubmatch(request[len(preamble.FindString(request)):])
	if m == nil || len(clauses(m[2])) > 1 || noFact.MatchString(m[2]) {
		return "", false
	}
	return strings.TrimSpace(m[2]), allPlaces.MatchString(request)
}
