// Package rank scores skills against a request. It does no I/O.
package rank

import (
	"hash/fnv"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Term is the hash of a word's stem. Its top bit marks a stop word, which counts only beside another word.
type Term = uint32

const stopBit Term = 1 << 31

func isStop(term Term) bool { return term&stopBit != 0 }

const stopWords = `a about after all also am an and any are as at be because been before being both but by can could d did do
does doing don for from had has have having he her here him his how i if in into is it its just let ll m me my no nor not
of on once only or other our ours please re s she should so some such t than that the their them then there these they
this those through to too until us ve very was we were what when where which while who whom why will with would you your yours`

// Token is one word of a text.
type Token struct {
	Term Term
	// Word is as written, in lower case. Stem is what the keyword index holds.
	Word, Stem string
}

// Analyzer turns text into tokens, and remembers the stems that it has made. It is not safe for concurrent use.
type Analyzer struct{ known map[string]Token }

// NewAnalyzer returns an analyzer that knows only the stop words.
func NewAnalyzer() *Analyzer {
	a := &Analyzer{known: map[string]Token{}}
	for word := range strings.FieldsSeq(stopWords) {
		a.known[word] = Token{hash(word) | stopBit, word, word}
	}
	return a
}

func hash(stem string) Term {
	h := fnv.New32a()
	h.Write([]byte(stem))
	return h.Sum32() &^ stopBit
}

// bytesPerToken bounds how much text is read for a number of tokens.
const bytesPerToken = 32

// Tokens returns at most limit tokens from the start of text.
func (a *Analyzer) Tokens(text string, limit int) []Token {
	text = strings.ToLower(norm.NFKC.String(text[:min(len(text), limit*bytesPerToken)]))
	tokens := make([]Token, 0, min(limit, len(text)/4))
	for word := range words(text) {
		if len(tokens) == limit {
			break
		}
		token, ok := a.known[word]
		if !ok {
			token = a.learn(strings.Clone(word))
		}
		tokens = append(tokens, token)
	}
	return tokens
}

func (a *Analyzer) learn(word string) Token {
	const maxKnown = 100_000
	stemmer := snowballstem.NewEnv(word)
	english.Stem(stemmer)
	token := Token{hash(stemmer.Current()), word, stemmer.Current()}
	if len(a.known) < maxKnown {
		a.known[word] = token
	}
	return token
}

// unspaced scripts are indexed as overlapping pairs of characters, so that any word of two or more can be found.
func unspaced(r rune) bool {
	return r >= 0x3040 && r <= 0x30ff || r >= 0x3400 && r <= 0x9fff || r >= 0xac00 && r <= 0xd7af
}

func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Mc, r)) && !unspaced(r)
}

// words splits at anything but letters and digits, and keeps the ends of c++ and c#.
func words(text string) iter.Seq[string] {
	runOf := func(text string, member func(rune) bool) int {
		if end := strings.IndexFunc(text, func(r rune) bool { return !member(r) }); end >= 0 {
			return end
		}
		return len(text)
	}
	return func(yield func(string) bool) {
		for text != "" {
			first, end := utf8.DecodeRuneInString(text)
			switch {
			case unspaced(first):
				const width = 3 // All of them take three bytes.
				end = runOf(text, unspaced)
				for start := 0; start == 0 || start+2*width <= end; start += width {
					if !yield(text[start:min(start+2*width, end)]) {
						return
					}
				}
			case inWord(first):
				end = runOf(text, inWord)
				for _, symbol := range []string{"++", "#"} {
					if rest, ok := strings.CutPrefix(text[end:], symbol); ok && (rest == "" || rest[0] < 'a' || rest[0] > 'z') {
						end += len(symbol)
						break
					}
				}
				if !yield(text[:end]) {
					return
				}
			}
			text = text[end:]
		}
	}
}
