package bench

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// Sample returns n of the cases, or all if there are fewer. It orders them by a hash of the seed and
// the query, so that a seed gives the same sample on any machine and for any order of the lines.
func Sample(cases []Case, n int, seed uint64) []Case {
	lots := make(map[string][]byte, len(cases))
	for _, c := range cases {
		lot := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, c.Query))
		lots[c.Query] = lot[:]
	}
	drawn := slices.SortedStableFunc(slices.Values(cases), func(a, b Case) int { return bytes.Compare(lots[a.Query], lots[b.Query]) })
	return drawn[:min(max(n, 0), len(drawn))]
}
