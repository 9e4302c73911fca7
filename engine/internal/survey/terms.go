package survey

import (
	"regexp"
	"slices"
	"strings"
)

var (
	term = regexp.MustCompile(`[\pL\pN_][\pL\pN_-]{2,}`)
	// A request's own grammar would match by chance.
	plainWords = strings.Fields(`the and for from with that this into what which file files line lines write read find then its has have are was
		all one number value set change tell you can please should but not out any how many there they them those these our your make just
		need want put add new old too also does don now only more other same some when where will would could about been than very txt`)
)

// terms are the words of a text that could single out a file or a line.
func terms(text string) (words []string) {
	const maxWords = 60
	for _, word := range term.FindAllString(strings.ToLower(text), 10*maxWords) {
		if len(words) < maxWords && !slices.Contains(plainWords, word) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// mentions reports whether a text has a word or a path that is no part of a longer word.
func mentions(text, word string) bool {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] == '_' || text[i] >= '0' && text[i] <= '9' || text[i] >= 'a' && text[i] <= 'z')
	}
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return false
		}
		if from += i + 1; !inWord(from-2) && !inWord(from-1+len(word)) {
			return true
		}
	}
}

// akin is true of plugin and plugins, and of ignore and gitignore.
func akin(a, b string) bool {
	const least = 5
	return strings.TrimSuffix(a, "s") == strings.TrimSuffix(b, "s") || min(len(a), len(b)) >= least && (strings.Contains(a, b) || strings.Contains(b, a))
}
