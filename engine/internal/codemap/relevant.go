package codemap

import (
	"cmp"
	"slices"
	"strings"
)

// query is a request's distinct terms, each with its weight.
type query struct {
	words   lexicon
	terms   []term
	weights []float64
}

// queryOf leaves the weights to be set.
func queryOf(text string) query {
	const mostTerms = 60
	words := newLexicon()
	terms := words.terms(text)
	return query{words: words, terms: slices.Compact(slices.Sorted(slices.Values(terms[:min(len(terms), mostTerms)])))}
}

// score is BM25 against a text of a usual length in terms. share is the part of the request's weight that the text has.
func (q query) score(terms []term, usual float64) (score, share float64) {
	const k1, b = 1.2, 0.5
	counts, whole := make([]float64, len(q.terms)), 0.0
	for _, t := range terms {
		if i, found := slices.BinarySearch(q.terms, t); found {
			counts[i]++
		}
	}
	for i, count := range counts {
		score += q.weights[i] * count / (count + k1*(1-b+b*float64(len(terms))/usual))
		share, whole = share+q.weights[i]*min(count, 1), whole+q.weights[i]
	}
	return score, share / cmp.Or(whole, 1)
}

// Likeness rates texts by how near their meaning is to a request's, with 0 for each where there is no embedder.
type Likeness func(texts []string) []float64

// Relevant finds the whole definitions that a request is about and a few lines from elsewhere, within room.
// There are none for a request about something else.
func (c Code) Relevant(request string, room int, likeness Likeness) ([]Found, []Line) {
	q := queryOf(request)
	sources := c.promising(&q)
	found := c.nearest(request, q, sources, room, likeness)
	if len(found) == 0 {
		return nil, nil
	}
	for _, f := range found {
		room -= len(f.Text)
	}
	return found, tellingLines(q, sources, found, room, likeness)
}

// BestLikeness is the highest among the definitions that Relevant finds, or 0 if there are none.
func (c Code) BestLikeness(request string, room int, likeness Likeness) (best float64) {
	q := queryOf(request)
	sources := c.promising(&q)
	for _, f := range c.nearest(request, q, sources, room, likeness) {
		best = max(best, f.likeness)
	}
	return best
}

// nearest leaves a share of room for lines.
func (c Code) nearest(request string, q query, sources []source, room int, likeness Likeness) []Found {
	// Embedding a definition takes about as long as a small model takes to read one token, so many are compared.
	const compared, likenessWeight, most, share = 120, 8, 6, 0.6
	const enoughShare, enoughLikeness = 0.45, 0.25
	const lineShare = 8
	room -= room / lineShare
	found, shares := c.matching(request, q, sources, room)
	if found = found[:min(len(found), compared)]; len(found) == 0 {
		return nil
	}
	gists := make([]string, len(found))
	for i, f := range found {
		gists[i] = f.gist()
	}
	top, isAbout := found[0].score, false
	for i, like := range likeness(gists) {
		found[i].likeness = like * weight(found[i].Path)
		found[i].score = found[i].score/top + likenessWeight*found[i].likeness
		isAbout = isAbout || found[i].likeness >= enoughLikeness || i < most && shares[found[i].Path+found[i].Name] >= enoughShare
	}
	if !isAbout {
		return nil
	}
	favourUsed(found)
	return within(found, room, most, share)
}

// favourUsed raises what the best definition uses, up to just below it: the answer is often in its helper or its constant.
func favourUsed(found []Found) {
	const gain, nearly = 0.5, 0.99
	best := slices.MaxFunc(found, func(a, b Found) int { return cmp.Compare(a.score, b.score) })
	used := slices.Collect(names(best.Text))
	for i, f := range found {
		if f.Short() != best.Short() && slices.Contains(used, f.Short()) {
			found[i].score = min(f.score+gain, nearly*best.score)
		}
	}
}

// gist is the start of a definition, without the layout that would cost an embedder time.
func (f Found) gist() string {
	const length = 400
	gist := strings.Join(strings.Fields(f.Text), " ")
	return strings.ToValidUTF8(gist[:min(len(gist), length)], "")
}

// faint keeps in the running the code that has no word of a request, which may be in other words or in another language.
const faint = 0.01

// matching lists the definitions that fit room, those with the best words of a request first, and how much of the request each has.
func (c Code) matching(request string, q query, sources []source, room int) (found []Found, shares map[string]float64) {
	const nameWeight, usualTerms = 0.5, 300
	// A word this long is seldom a definition's name by chance.
	const long = 9
	var written []string
	for name := range names(request) {
		if len(wordsOf(name)) > 1 || len(name) >= long || strings.Contains(request, "`"+name) || strings.Contains(request, name+"(") {
			written = append(written, name)
		}
	}
	shares = map[string]float64{}
	for _, s := range sources {
		for _, f := range c.definitionsIn(s) {
			body, share := q.score(q.words.terms(f.Text), usualTerms)
			name, _ := q.score(q.words.terms(f.Name), 3)
			// A type's comments speak of all that its functions do.
			if f.score = (body + nameWeight*name + faint) * weight(f.Path) * (3 + only(f.Function)) / 4; slices.Contains(written, f.Short()) {
				f.score, share = 2*(body+nameWeight*name)*weight(f.Path), 1
			}
			if len(f.Text) <= room {
				found, shares[f.Path+f.Name] = append(found, f), share
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Found) int { return cmp.Compare(b.score, a.score) })
	return found, shares
}

// promising reads the files with the most of a request's terms, and returns the few with the best passages, since only
// those are worth lexing. It gives the query its weights: rarity among passages tells more than among a few large files.
func (c Code) promising(q *query) (sources []source) {
	const mostRead, mostLexed, passageLines = 30, 10, 25
	q.weights = c.rarities(q.terms)
	passages, holders, count := map[string][][]term{}, make([]int, len(q.terms)), 0
	for _, name := range c.best(mostRead, func(f file) float64 { return (f.share(*q) + faint) * f.Weight }) {
		s := c.read(name)
		for lines := range slices.Chunk(s.lines, passageLines) {
			terms := q.words.terms(strings.Join(lines, ""))
			for i, t := range q.terms {
				holders[i] += int(only(slices.Contains(terms, t)))
			}
			passages[name], count = append(passages[name], terms), count+1
		}
		sources = append(sources, s)
	}
	for i, held := range holders {
		q.weights[i] = (q.weights[i] + 2*rarity(held, count)) / 3
	}
	best := map[string]float64{}
	for _, s := range sources {
		for _, terms := range passages[s.path] {
			score, _ := q.score(slices.Concat(terms, q.words.terms(stem(s.path))), 150)
			best[s.path] = max(best[s.path], (score+faint)*weight(s.path))
		}
	}
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(best[b.path], best[a.path]) })
	return sources[:min(len(sources), mostLexed)]
}
