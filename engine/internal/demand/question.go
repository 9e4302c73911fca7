package demand

import (
	"regexp"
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
