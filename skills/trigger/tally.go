package trigger

import (
	"context"
	"fmt"
	"slices"
)

// Tally counts what the selection step did with one request, over several runs.
type Tally struct {
	Runs   int     `json:"runs"`
	Loaded int     `json:"loaded"`
	Rate   float64 `json:"rate"`
	// Instead counts the other skills that were chosen. The remaining runs loaded none.
	Instead  map[string]int `json:"instead"`
	Troubles []string       `json:"troubles,omitempty"`
}

// triggered follows the convention of the files' authors: half of the runs are enough.
func (t *Tally) triggered() bool { return 2*t.Loaded >= t.Runs }

func tally(ctx context.Context, query, skill string, options Options) (*Tally, error) {
	t := &Tally{Runs: options.Runs, Instead: map[string]int{}}
	for range options.Runs {
		selection, err := options.Select(ctx, query, skill)
		switch {
		case err != nil:
			return nil, fmt.Errorf("choose a skill for %s: %w", quoted(query), err)
		case selection.Skill == skill:
			t.Loaded++
		case selection.Skill != "":
			t.Instead[selection.Skill]++
		case selection.Trouble != "" && !slices.Contains(t.Troubles, selection.Trouble):
			t.Troubles = append(t.Troubles, selection.Trouble)
		}
	}
	t.Rate = float64(t.Loaded) / float64(t.Runs)
	return t, nil
}
