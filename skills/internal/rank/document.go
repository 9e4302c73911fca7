package rank

import (
	"slices"
	"strings"
)

// The two fields of a skill, each with statistics of its own: a word that is common
// in bodies can still be telling in a description.
const (
	Head = iota
	Body
	Fields
)

// Text beyond these many tokens adds cost and no accuracy.
const (
	maxAboutTokens = 1000
	maxBodyTokens  = 3000
)

// Document is a skill's terms in order. Name and About together are its head.
type Document struct{ Name, About, Body []Term }

// Keywords is a skill's stems, without stop words, for the full-text index.
type Keywords struct{ Name, About, Body string }

// Analyze prepares a skill for search.
func (a *Analyzer) Analyze(name, about, body string) (d Document, k Keywords) {
	d.Name, k.Name = split(a.Tokens(name, maxAboutTokens))
	d.About, k.About = split(a.Tokens(about, maxAboutTokens))
	d.Body, k.Body = split(a.Tokens(body, maxBodyTokens))
	return d, k
}

func split(tokens []Token) ([]Term, string) {
	terms := make([]Term, len(tokens))
	var stems strings.Builder
	for i, token := range tokens {
		if terms[i] = token.Term; !isStop(token.Term) {
			stems.WriteString(token.Stem)
			stems.WriteByte(' ')
		}
	}
	return terms, stems.String()
}

// Vocabulary returns a field's distinct words, and its length in words.
func (d Document) Vocabulary(field int) (distinct []Term, length int) {
	terms := slices.Clone(d.Body)
	if field == Head {
		terms = slices.Concat(d.Name, d.About)
	}
	terms = slices.DeleteFunc(terms, isStop)
	slices.Sort(terms)
	return slices.Compact(terms), len(terms)
}

// Statistics describe the whole index, as far as one request needs.
type Statistics struct {
	Skills int
	// Length is each field's total, in words.
	Length [Fields]int
	// Frequency tells in how many skills each field has a term.
	Frequency map[Term][Fields]int
}
