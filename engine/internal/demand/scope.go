package demand

import (
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
)

var (
	sweeping = regexp.MustCompile(`[*?]\S|\b(?:all|every|each|any|other|rest) (?:\S+ ){0,3}(?:files?|folders?|director|scripts?|ones?)|\b(?:everywhere|everything|wherever|references?|links?|callers?|imports?|usages?|accordingly)\b`)
	negative = regexp.MustCompile(`\b(?:not|don['’]t|nothing|never|no|leave|keep|thanks?)\b`)
)

// Scope lists the only files that a request lets be changed. It is nil unless each clause names all that it is about.
func Scope(request string, exists func(path string) bool) (files []string) {
	if len(request) > maxBytes || strings.Contains(request, "```") {
		return nil
	}
	for _, chore := range Chores(request, exists) {
		var own []string
		for _, want := range chore.Wants {
			own = append(own, want.Path)
		}
		if chore.Destination != "" {
			own = append(own, strings.TrimSuffix(chore.Destination, "/"))
		}
		if chore.Act.changes() {
			own = append(own, chore.Missing...)
		}
		vague := slices.ContainsFunc(chore.Wants, func(want event.Want) bool { return want.Path == "" })
		switch {
		case chore.Act == Unknown && negative.MatchString(chore.Words):
		case chore.Act == Unknown, chore.Act == Work, chore.Act == Mend, chore.Act == Ask, vague:
			return nil
		case chore.Act.changes() && (len(own) == 0 || sweeping.MatchString(chore.Words)):
			return nil
		}
		files = append(files, own...)
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}
