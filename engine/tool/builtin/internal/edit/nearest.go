package edit

import "strings"

// Miss means that the text is not there. Nearest, which starts at Line, is the
// passage most like it, or empty when none is.
type Miss struct {
	Line    int
	Nearest string
}

func (*Miss) Error() string { return "old is not in the file" }

// comparedLines bounds the work for a long quotation; its opening is enough to place it.
const comparedLines = 5

// nearest finds the passage of have that is most like want, and returns it from lines with one line around it.
func nearest(lines, have, want []string) *Miss {
	var wanted []map[string]bool
	for _, line := range want[:min(len(want), comparedLines)] {
		pairs := map[string]bool{}
		for i := range max(len(line)-1, 0) {
			pairs[line[i:i+2]] = true
		}
		wanted = append(wanted, pairs)
	}
	best, bestScore := 0, 0.0
	for start := range have {
		score := 0.0
		for i, pairs := range wanted[:min(len(wanted), len(have)-start)] {
			score += likeness(have[start+i], pairs)
		}
		if score > bestScore {
			best, bestScore = start, score
		}
	}
	if bestScore == 0 {
		return &Miss{}
	}
	from, to := max(best-1, 0), min(best+len(want)+1, len(lines))
	return &Miss{from + 1, strings.ReplaceAll(strings.Join(lines[from:to], ""), "\r\n", "\n")}
}

// likeness is the share of byte pairs that a line has in common with another.
func likeness(line string, pairs map[string]bool) float64 {
	shared := 0
	for i := range max(len(line)-1, 0) {
		if pairs[line[i:i+2]] {
			shared++
		}
	}
	return float64(min(shared, len(pairs))) / float64(max(len(line)+len(pairs), 1))
}
