package rank

import (
	"cmp"
	"math"
	"slices"
)

const maxRequestTokens = 2000

// A pair of terms is near when they are words at most two apart, in either order, and
// glued when one is a stop word right beside the other, as in "to build".
type pair [2]Term

func near(a, b Term) pair { return pair{min(a, b), max(a, b)} }

// Request is a text prepared for scoring. It is not safe for concurrent use.
type Request struct {
	// Words are its distinct words, without stop words.
	Words []Token
	// slots gives each feature its place in counts; a stop word has -1.
	slots  map[Term]int
	pairs  map[pair]int
	weight []float64
	counts []int
	// filter turns most terms away before a map is asked.
	filter [1 << 13]bool
}

// How much a pair counts, where a word of middling rarity counts 1.
const (
	nearWeight  = 0.5
	gluedWeight = 0.25
	nameRepeats = 3
)

// NewRequest finds the words and pairs of a text.
func NewRequest(text string) *Request {
	r := &Request{slots: map[Term]int{}, pairs: map[pair]int{}}
	tokens := NewAnalyzer().Tokens(text, maxRequestTokens)
	for _, token := range tokens {
		if _, seen := r.slots[token.Term]; seen {
			continue
		}
		if r.slots[token.Term], r.filter[token.Term%Term(len(r.filter))] = -1, true; !isStop(token.Term) {
			r.slots[token.Term], r.Words = len(r.Words), append(r.Words, token)
		}
	}
	r.weight = make([]float64, len(r.Words))
	terms, _ := split(tokens)
	r.visit(terms, func(int) {}, func(p pair, weight float64) {
		if _, seen := r.pairs[p]; !seen {
			r.pairs[p], r.weight = len(r.weight), append(r.weight, weight)
		}
	})
	r.counts = make([]int, len(r.weight))
	return r
}

// visit reports the words and pairs of terms that are made of the request's own terms, and returns the length in words.
func (r *Request) visit(terms []Term, word func(slot int), both func(p pair, weight float64)) (length int) {
	const none = Term(0)
	var previous Term
	var recent [2]Term
	for _, term := range terms {
		slot, shared := 0, r.filter[term%Term(len(r.filter))]
		if shared {
			slot, shared = r.slots[term]
		}
		known := none
		if shared {
			known = term
			if previous != none && isStop(previous) != isStop(term) {
				both(pair{previous, term}, gluedWeight)
			}
		}
		if previous = known; isStop(term) {
			continue
		}
		length++
		if shared {
			word(slot)
			for _, other := range recent {
				if other != none && other != term {
					both(near(other, term), nearWeight)
				}
			}
		}
		recent = [2]Term{known, recent[0]}
	}
	return length
}

// Terms lists the terms of Words.
func (r *Request) Terms() []Term {
	terms, _ := split(r.Words)
	return terms
}

// Clue is a stem to look up in an index, and what having it is worth to a skill.
type Clue struct {
	Stem   string
	Weight float64
}

// Distil returns the clues to look up in a field's index: the rarest first, for as long as
// their postings fit a budget. This bounds the cost of any request, however long.
func (r *Request) Distil(field int, stats Statistics) []Clue {
	const maxStems, maxPostings = 48, 10_000
	frequency := func(t Token) int { return stats.Frequency[t.Term][field] }
	present := slices.DeleteFunc(slices.Clone(r.Words), func(t Token) bool { return frequency(t) <= 0 })
	slices.SortFunc(present, func(a, b Token) int { return cmp.Or(frequency(a)-frequency(b), cmp.Compare(a.Stem, b.Stem)) })
	var clues []Clue
	postings := 0
	for _, token := range present[:min(len(present), maxStems)] {
		if postings += frequency(token); postings > min(stats.Skills, maxPostings) && len(clues) > 0 {
			break
		}
		clues = append(clues, Clue{token.Stem, rarity(frequency(token), stats.Skills)})
	}
	return clues
}

// Match is how well a skill's words fit a request.
type Match struct {
	// HeadScore is the head's part of Score.
	Score, HeadScore float64
	// InHead counts the request's words in the skill's head. Words lists those in any field.
	InHead int
	Words  []string
	Overlap
}

// Match is BM25 over the head plus BM25 over the body, with pairs as further terms.
func (r *Request) Match(d Document, stats Statistics) Match {
	const k1, b = 1.2, 0.75
	var match Match
	found := make([]bool, len(r.Words))
	for field := range Fields {
		average := max(float64(stats.Length[field])/float64(max(stats.Skills, 1)), 1)
		saturation := k1 * (1 - b + b*float64(r.count(d, field))/average)
		for slot, count := range r.counts {
			if count == 0 {
				continue
			}
			weight := r.weight[slot]
			if slot < len(r.Words) {
				if !found[slot] {
					match.add(r.Words[slot], d, field == Head, stats)
				}
				weight, found[slot] = rarity(stats.Frequency[r.Words[slot].Term][field], stats.Skills), true
				if field == Head {
					match.InHead++
				}
			}
			match.Score += weight * float64(count) / (float64(count) + saturation)
		}
		if field == Head {
			match.HeadScore = match.Score
		}
	}
	if match.InHead > 0 {
		head, _ := d.Vocabulary(Head)
		match.OfHead = float64(match.InHead) / float64(len(head))
	}
	for slot, token := range r.Words {
		if match.Whole += weightOf(token, stats); found[slot] {
			match.Words = append(match.Words, token.Word)
		}
	}
	return match
}

// count fills counts for one field, and returns its length.
func (r *Request) count(d Document, field int) int {
	clear(r.counts)
	add := func(terms []Term, repeats int) int {
		return r.visit(terms, func(slot int) { r.counts[slot] += repeats }, func(p pair, _ float64) {
			if slot, ok := r.pairs[p]; ok {
				r.counts[slot]++
			}
		})
	}
	if field == Head {
		return add(d.Name, nameRepeats) + add(d.About, 1)
	}
	return add(d.Body, 1)
}

// rarity is a damped IDF: one odd word should not outweigh several fitting ones.
func rarity(frequency, skills int) float64 { return math.Sqrt(idf(frequency, skills)) / 2 }

// idf counts a small library as a thousand skills, which keeps its scores on the same scale.
func idf(frequency, skills int) float64 {
	n, f := float64(max(skills, 1000)), float64(frequency)
	return math.Log(1 + (n-f+0.5)/(f+0.5))
}
