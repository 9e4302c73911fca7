package trigger

// Move is a case whose outcome differs between two runs. Before is nil for a new case, and After for one that is gone.
type Move struct {
	Before *Result `json:"before"`
	After  *Result `json:"after"`
}

// Moves compares the report with an earlier one.
func (r Report) Moves(earlier Report) []Move {
	type identity struct{ skill, query string }
	unmatched := map[identity]*Result{}
	for _, result := range earlier.Results {
		unmatched[identity{result.Skill, result.Query}] = &result
	}
	moves := []Move{}
	for _, after := range r.Results {
		id := identity{after.Skill, after.Query}
		if before := unmatched[id]; before == nil || before.outcome() != after.outcome() {
			moves = append(moves, Move{before, &after})
		}
		delete(unmatched, id)
	}
	for _, before := range earlier.Results {
		if unmatched[identity{before.Skill, before.Query}] != nil {
			moves = append(moves, Move{Before: &before})
		}
	}
	return moves
}

type outcome struct {
	passed       bool
	rank, loaded int
	step         Step
}

func (r Result) outcome() outcome {
	o := outcome{passed: r.Passed, rank: r.Rank, step: r.Step}
	if r.Model != nil {
		o.loaded = r.Model.Loaded
	}
	return o
}
