package codemap

import (
	"slices"
	"strings"
)

// graph says which definitions mention which. It goes by names alone, so it needs no compiler, and is only a guess.
type graph struct {
	definitions []Found
	byName      map[string][]int
	mentions    [][]int
}

func graphOf(definitions []Found) graph {
	g := graph{definitions: definitions, byName: map[string][]int{}, mentions: make([][]int, len(definitions))}
	for i, d := range definitions {
		name := d.Short()
		// A constructor or an operator is reached through its class.
		if owner, _, isMember := strings.Cut(d.Name, "."); isMember && (strings.HasPrefix(name, "__") || name == "constructor") {
			name = owner
		}
		g.byName[name] = append(g.byName[name], i)
	}
	for i, d := range definitions {
		// A class would lead to all of its methods.
		if hasMembers := i+1 < len(definitions) && definitions[i+1].Path == d.Path && definitions[i+1].First <= d.Last; !hasMembers {
			g.mentions[i] = g.mentionedIn(d.Text)
		}
	}
	return g
}

func (g graph) mentionedIn(code string) (mentioned []int) {
	for _, name := range slices.Compact(slices.Sorted(names(code))) {
		mentioned = append(mentioned, g.byName[name]...)
	}
	return mentioned
}

// reach counts for each definition the pieces of code that lead to it. One that does so through others counts for less.
func (g graph) reach(pieces []string) []float64 {
	const depth, fading = 6, 0.9
	reach := make([]float64, len(g.definitions))
	for _, code := range pieces {
		seen, next, strength := make([]bool, len(reach)), g.mentionedIn(code), 1.0
		for range depth {
			var after []int
			for _, i := range next {
				if !seen[i] {
					seen[i], reach[i], after = true, reach[i]+strength, append(after, g.mentions[i]...)
				}
			}
			next, strength = after, strength*fading
		}
	}
	return reach
}
