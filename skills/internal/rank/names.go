package rank

import (
	"cmp"
	"slices"
	"strings"
)

// NearestNames returns the names that a mistyped or shortened one may have meant, the likeliest first.
func NearestNames(typed string, names []string, limit int) []string {
	const maxTyped, floor = 128, 0.45
	if len(typed) > maxTyped {
		return nil
	}
	wanted := letterPairs(typed)
	likeness := map[string]float64{}
	var near []string
	for _, name := range names {
		own := letterPairs(name)
		shared := 0
		for _, p := range own {
			if slices.Contains(wanted, p) {
				shared++
			}
		}
		score := 2 * float64(shared) / float64(len(own)+len(wanted))
		if len(typed) >= 3 && strings.Contains(name, typed) {
			score += floor
		}
		if score >= floor {
			near, likeness[name] = append(near, name), score
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(likeness[b], likeness[a]) })
	return near[:min(len(near), limit)]
}

// letterPairs ignores the order within a pair, so that two swapped letters cost little.
func letterPairs(name string) []pair {
	var pairs []pair
	previous := ' '
	for _, r := range strings.ReplaceAll(name, "_", "-") + " " {
		if p := near(Term(previous), Term(r)); !slices.Contains(pairs, p) {
			pairs = append(pairs, p)
		}
		previous = r
	}
	return pairs
}
