package rank

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// plainWords are those of work that needs no skill. They help to rank skills, but are no sign that one is wanted.
const plainWords = `file folder directory subfolder path line word text letter character row column name title heading content list item entry number size date time hour minute day week month year
create make write add append insert put save copy move rename delete remove replace change edit set fix correct keep leave
read open show print tell say give find look search count sort call contain mention run try ask answer mean explain
first second third last next top bottom end start new old empty same different each every many much more most few long short small big large
one two three four five six seven eight nine ten up down out under over without here now again still instead else anything everything something nothing
want need like know think get got go take use see thing way today yes ok thanks hello
function variable script program loop string value`

var (
	plainTerms = sync.OnceValue(func() []Term {
		terms, _ := split(NewAnalyzer().Tokens(plainWords, len(plainWords)))
		return slices.Sorted(slices.Values(terms))
	})
	fileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./~-]*\.[a-z][a-z0-9]{0,5}\b`) })
)

// tellingWords marks the words that say what a request is about: not plain words, numbers, or parts of a file's name.
func tellingWords(analyzer *Analyzer, text string, words []Token) []bool {
	prose := map[Term]bool{}
	text = text[:min(len(text), maxRequestTokens*bytesPerToken)]
	for _, token := range analyzer.Tokens(fileName().ReplaceAllString(text, " "), maxRequestTokens) {
		prose[token.Term] = true
	}
	telling := make([]bool, len(words))
	for i, word := range words {
		_, plain := slices.BinarySearch(plainTerms(), word.Term)
		telling[i] = prose[word.Term] && !plain && strings.Trim(word.Word, "0123456789") != ""
	}
	return telling
}

// Telling counts the request's telling words.
func (r *Request) Telling() (n int) {
	for _, telling := range r.telling {
		if telling {
			n++
		}
	}
	return n
}

// Overlap is what a skill has of a request's telling words.
type Overlap struct {
	InName, InHead int
	// Mass sums the IDF of those in any field. Rarest is the highest IDF of those in the head.
	Mass, Rarest float64
}

func (o *Overlap) add(word Token, d Document, inHead bool, stats Statistics) {
	frequency := stats.Frequency[word.Term]
	weight := idf(max(frequency[Head], frequency[Body]), stats.Skills)
	o.Mass += weight
	if inHead {
		o.InHead, o.Rarest = o.InHead+1, max(o.Rarest, weight)
	}
	if slices.Contains(d.Name, word.Term) {
		o.InName++
	}
}
