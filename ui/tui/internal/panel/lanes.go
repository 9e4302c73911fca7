package panel

import (
	"slices"
	"strings"

	"cinch/engine/event"
)

// rail is the lines of a graph at one step. lead runs up to the step's mark, and
// under is what passes beneath it, the mark's own column included.
type rail struct{ lead, under string }

// rails draws dependencies as a tree whose branches can join. A step's line leaves its mark
// downwards, and enters from the left each step that needs it:
//
//	✓ a
//	├─✓ b
//	├─│─✓ c    needs a; the line of b only passes
//	╰─┴─○ d    needs a and b
func rails(steps []event.FlowStep) []rail {
	needs, lastUse := edges(steps)
	drawn := make([]rail, len(steps))
	// lanes holds the step whose line is in each column.
	var lanes []int
	for i := range steps {
		var lead, under strings.Builder
		joined := false
		for _, owner := range lanes {
			needed, goesOn := slices.Contains(needs[i], owner), lastUse[owner] > i
			lead.WriteString(junction(needed, goesOn, joined))
			joined = joined || needed
		}
		lanes = append(lanes, i)
		for _, owner := range lanes {
			under.WriteString(junction(false, lastUse[owner] > i, false))
		}
		drawn[i] = rail{lead.String(), under.String()}
		for len(lanes) > 0 && lastUse[lanes[len(lanes)-1]] <= i {
			lanes = lanes[:len(lanes)-1]
		}
	}
	return drawn
}

// edges gives the places of each step's needs, and of the last step that needs it.
// Two flows can use the same id, so a need is the nearest step above that has it.
func edges(steps []event.FlowStep) (needs [][]int, lastUse []int) {
	needs, lastUse = make([][]int, len(steps)), make([]int, len(steps))
	places := map[string]int{}
	for i, step := range steps {
		for _, id := range step.Needs {
			if at, known := places[id]; known {
				needs[i], lastUse[at] = append(needs[i], at), i
			}
		}
		places[step.ID] = i
	}
	return needs, lastUse
}

// junction is one column of a row. joined tells that a line comes in from its left.
func junction(needed, goesOn, joined bool) string {
	switch {
	case needed && goesOn && joined:
		return "┼─"
	case needed && goesOn:
		return "├─"
	case needed && joined:
		return "┴─"
	case needed:
		return "╰─"
	case goesOn && joined:
		return "│─"
	case goesOn:
		return "│ "
	case joined:
		return "──"
	}
	return "  "
}
