package prompt

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cinch/engine/event"
)

// maxPrecedents is how many worked examples a request gets. Each costs about 100 tokens.
const maxPrecedents = 2

// precedent is a worked example for one kind of request. A small model follows a near example far better than any instruction.
// In text/precedents.txt each starts with its family and its cues, which are patterns joined by &&. One with ! must not match.
type precedent struct {
	event.Example
	family       string
	wants, shuns []*regexp.Regexp
}

var precedents = sync.OnceValue(func() (all []precedent) {
	for _, entry := range strings.Split("\n"+render("precedents", nil), "\n=== ")[1:] {
		head, body, _ := strings.Cut(entry, "\n")
		family, cues, _ := strings.Cut(head, ": ")
		p := precedent{family: family}
		p.User, p.Assistant, _ = strings.Cut(body, "\n--- reply\n")
		for cue := range strings.SplitSeq(cues, " && ") {
			if shunned, ok := strings.CutPrefix(cue, "!"); ok {
				p.shuns = append(p.shuns, regexp.MustCompile("(?is)"+shunned))
			} else {
				p.wants = append(p.wants, regexp.MustCompile("(?is)"+cue))
			}
		}
		all = append(all, p)
	}
	return all
})

// Precedents are the worked examples that suit a request, the best last. traits are words for what it is about, such as "table".
func (c *Conversation) Precedents(request string, traits []string) (examples []event.Example) {
	subject := strings.ReplaceAll(request[:min(len(request), repeatedBytes)], "’", "'") + "\n[" + strings.Join(traits, "] [") + "]"
	var families []string
	for _, p := range precedents() {
		fits := !slices.ContainsFunc(p.wants, func(cue *regexp.Regexp) bool { return !cue.MatchString(subject) }) &&
			!slices.ContainsFunc(p.shuns, func(cue *regexp.Regexp) bool { return cue.MatchString(subject) })
		if !fits || slices.Contains(families, p.family) || len(families) == maxPrecedents {
			continue
		}
		if families = append(families, p.family); !c.Holds(p.User) {
			examples = slices.Insert(examples, 0, p.Example)
		}
	}
	return examples
}

var (
	exampleWords = regexp.MustCompile(`(?i)oilskins|tides\.py|boat\.cfg|dinghy\.cfg|\bOban\b|\bLeith\b`)
	exampleFile  = regexp.MustCompile(`\b\w{3,}\.(?:csv|json|log|txt|md|ini|cfg|toml|py|sh)\b`)
)

// Borrows reports whether a reply takes the examples for things that happened.
func (c *Conversation) Borrows(reply string) bool {
	words := exampleWords.FindAllString(reply, -1)
	for _, name := range exampleFile.FindAllString(reply, -1) {
		if slices.ContainsFunc(c.precedents, func(text string) bool { return slices.Contains(exampleFile.FindAllString(text, -1), name) }) {
			words = append(words, name)
		}
	}
	return c.frame.Plans() && slices.ContainsFunc(words, func(word string) bool { return !c.wasTold(word) })
}
