package rank

// Among scores documents against each other, with no index: a word counts for as much as it sets some apart from the rest.
func (r *Request) Among(documents []Document) (scores []float64) {
	for _, match := range r.MatchAmong(documents) {
		scores = append(scores, match.Score)
	}
	return scores
}

// MatchAmong is Among with what each score rests on.
func (r *Request) MatchAmong(documents []Document) []Match {
	// Each counts many times over, or rarity would take them for a corner of a large library.
	const copies = 1000
	stats := Statistics{Skills: copies * len(documents), Frequency: map[Term][Fields]int{}}
	for _, d := range documents {
		for field := range Fields {
			terms, length := d.Vocabulary(field)
			stats.Length[field] += copies * length
			for _, term := range terms {
				frequency := stats.Frequency[term]
				frequency[field] += copies
				stats.Frequency[term] = frequency
			}
		}
	}
	matches := make([]Match, len(documents))
	for i, d := range documents {
		matches[i] = r.Match(d, stats)
	}
	return matches
}
