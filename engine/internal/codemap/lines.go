package codemap

import (
	"cmp"
	"slices"
	"strings"
)

// Line is one line of a source file, without its indent.
type Line struct {
	Path, Text string

	score float64
}

// tellingLines finds, outside the definitions that are shown, the few lines nearest to a request. A default, a message or an
// option is often one line of a definition that is too long to show, or that is about much else.
func tellingLines(q query, sources []source, shown []Found, room int, likeness Likeness) (taken []Line) {
	const compared, most, wrapping = 40, 5, 40
	lines := matchingLines(q, sources, shown)
	lines = lines[:min(len(lines), compared)]
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	for i, like := range likeness(texts) {
		lines[i].score = like
	}
	// With no embedder, the order by words stays.
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.score, a.score) })
	for _, line := range lines {
		if room -= len(line.Path) + len(line.Text) + wrapping; room < 0 || len(taken) == most {
			break
		}
		taken = append(taken, line)
	}
	return taken
}

// matchingLines lists the product's lines that share words with a request, the best first. One that a file repeats tells no place.
func matchingLines(q query, sources []source, shown []Found) (lines []Line) {
	const longest, usualTerms = 160, 12
	for _, s := range sources {
		if weight(s.path) < 1 {
			continue
		}
		times := map[string]int{}
		for _, text := range s.lines {
			times[strings.TrimSpace(text)]++
		}
		for i, text := range s.lines {
			isShown := slices.ContainsFunc(shown, func(f Found) bool { return f.Path == s.path && f.First <= i+1 && i < f.Last })
			if text = strings.TrimSpace(text); isShown || len(text) > longest || times[text] > 1 {
				continue
			}
			if score, _ := q.score(q.words.terms(text), usualTerms); score > 0 {
				lines = append(lines, Line{s.path, text, score})
			}
		}
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.score, a.score) })
	return lines
}
