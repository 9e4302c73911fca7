package demand

import (
	"regexp"
	"slices"
	"strings"
)

var (
	askMe    = regexp.MustCompile(`(?i)^ask me (?:for |(which|what|who|where|when|how))`)
	person   = regexp.MustCompile(`\b(?:I am|I['’]m|I|me|my|mine|you|your)\b`)
	opposite = map[string]string{"I am": "you are", "I'm": "you are", "I’m": "you are", "I": "you", "me": "you", "my": "your", "mine": "yours", "you": "I", "your": "my"}
)

// Question is what to say to a user whose request opens with "ask me". It is empty for any other request.
func Question(request string) string {
	found := clauses(request[:min(len(request), maxBytes)])
	if len(found) == 0 {
		return ""
	}
	text := request[found[0].from:found[0].to]
	text = text[len(preamble.FindString(text)):]
	if !askMe.MatchString(text) {
		return ""
	}
	topic := person.ReplaceAllStringFunc(askMe.ReplaceAllString(text, "$1"), func(word string) string { return opposite[word] })
	return "Tell me " + strings.TrimRight(topic, ".?! ") + "."
}

var (
	asking   = regexp.MustCompile(`(?i)(?:\btell me|\blet me know|\bhow (?:many|much)|(?:^|[.,:;] |\b(?:and|also|then) )(?:what|which|who|when)\b)(?:[^.?!]|\.\S)*`)
	reckoned = regexp.MustCompile(`(?i)\b(?:how many|how much|total|sum|add up|average|most|highest|lowest|largest)\b`)
)

// Asked is what a request wants to be told.
func Asked(request string) string {
	return strings.TrimLeft(strings.Join(asking.FindAllString(request, -1), "? "), ".,:; ")
}

// Tally is Asked, if it takes counting or adding up.
func Tally(request string) string {
	if asked := Asked(request); reckoned.MatchString(asked) {
		return asked
	}
	return ""
}

var keeps = regexp.MustCompile(`(?i)\b(?:writ|sav|put|stor|creat|record|pull|extract|cop|delet|remov|mov|fix|add(?:\b [^u]))`)

// OnlyInquires reports whether a request has a question, and no sign of other work.
func OnlyInquires(request string) bool {
	return Asked(request) != "" && !Changes(request) && !keeps.MatchString(request) && !slices.Contains(Acts(request), Work)
}

var gathering = regexp.MustCompile(`(?i)\b(?:gather|collect|list|compile|find|count|how many|which|where)\b`)

// Gathers reports whether a request wants things found and listed, and none of them changed.
func Gathers(request string) bool {
	return gathering.MatchString(request) && !slices.ContainsFunc(Acts(request), func(act Act) bool { return act >= Edit })
}
