package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// tolerance is how far tool-sequence accuracy and the end state may drop. noise is rounding.
	tolerance, noise = 0.02, 1e-9
	maxBaseline      = 16 << 20
)

// Baseline is a report without its runs or any path, fit to commit.
type Baseline struct {
	Version  int               `json:"version"`
	Settings Settings          `json:"settings"`
	Hashes   map[string]string `json:"skill_hashes"`
	Results  []Mark            `json:"results"`
}

// Mark is one case of a baseline.
type Mark struct {
	ID       string  `json:"id"`
	Hash     string  `json:"hash"`
	PassRate float64 `json:"pass_rate"`
	Scores
}

// Comparison is a report against a baseline, over the cases that both have. Its means leave out the model-judged ones.
type Comparison struct {
	Cases       int          `json:"cases"`
	Before      Scores       `json:"before"`
	After       Scores       `json:"after"`
	Regressions []Regression `json:"regressions"`
	// Changes lists what else differs from the baseline's run, as a lead to the cause.
	Changes []string `json:"changes"`
}

// Regression is a gate that failed, with the cases that dropped.
type Regression struct {
	Gate  string   `json:"gate"`
	Cases []string `json:"cases"`
}

// AsBaseline returns the file that keeps a report for later comparison.
func (r *Report) AsBaseline() ([]byte, error) {
	baseline := Baseline{Version: Version, Settings: r.Settings, Hashes: r.Hashes}
	for _, result := range r.Results {
		baseline.Results = append(baseline.Results, Mark{result.ID, result.Hash, result.PassRate, result.Scores})
	}
	encoded, err := json.MarshalIndent(baseline, "", "  ")
	return append(encoded, '\n'), err
}

// ReadBaseline reads a file that AsBaseline made.
func ReadBaseline(path string) (*Baseline, error) {
	content, err := readUpTo(path, maxBaseline+1)
	if err != nil {
		return nil, fmt.Errorf("read the baseline: %w", err)
	}
	if len(content) > maxBaseline {
		return nil, fmt.Errorf("the baseline %s is over the limit of %d MiB", path, maxBaseline>>20)
	}
	var baseline Baseline
	content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err = cmp.Or(err, checkVersion(content), decodeStrictly(content, &baseline)); err == nil && len(baseline.Results) == 0 {
		err = errors.New("it has no results")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a baseline from --save-baseline: %w", path, err)
	}
	return &baseline, nil
}

// Covers fails when no case could be compared, since such a gate could never close.
func (b *Baseline) Covers(cases []Case) error {
	if !slices.ContainsFunc(cases, func(c Case) bool { return b.mark(string(c.ID)) != nil }) {
		return errors.New("the baseline has none of these cases; make one with --save-baseline")
	}
	return nil
}

func (b *Baseline) mark(id string) *Mark {
	if i := slices.IndexFunc(b.Results, func(m Mark) bool { return m.ID == id }); i >= 0 {
		return &b.Results[i]
	}
	return nil
}

// Compare lets a baseline decide whether the report passes. A case that is in it
// may fall short as it did before, and one that is not must pass.
func (r *Report) Compare(b *Baseline) {
	comparison := &Comparison{Regressions: []Regression{}, Changes: r.changesSince(b)}
	var shared, judged []Result
	var newFailures []string
	for _, result := range r.Results {
		switch known := b.mark(result.ID) != nil; {
		case known && result.Judged:
			judged = append(judged, result)
		case known:
			shared = append(shared, result)
		case !result.Passed:
			newFailures = append(newFailures, result.ID)
		}
	}
	before := func(result Result) Scores { return b.mark(result.ID).Scores }
	after := func(result Result) Scores { return result.Scores }
	comparison.Cases, comparison.Before, comparison.After = len(shared), meanScores(shared, before), meanScores(shared, after)
	gate := func(name string, results []Result, tolerant bool, of func(Scores) float64) {
		var dropped []string
		for _, result := range results {
			if of(result.Scores) < of(before(result))-noise {
				dropped = append(dropped, result.ID)
			}
		}
		if len(dropped) > 0 && (!tolerant || of(meanScores(results, after)) < of(meanScores(results, before))-tolerance-noise) {
			comparison.Regressions = append(comparison.Regressions, Regression{name, dropped})
		}
	}
	gate("tool_sequence_accuracy", shared, true, func(s Scores) float64 { return s.ToolSequence })
	// One case's gain does not excuse a broken constraint in another.
	gate("constraint_compliance", shared, false, func(s Scores) float64 { return s.Constraints })
	gate("end_state", shared, true, func(s Scores) float64 { return s.EndState })
	// These have whole marks for tools and constraints, which would water down the means above.
	gate("model_judged", judged, true, func(s Scores) float64 { return s.EndState })
	if len(newFailures) > 0 {
		comparison.Regressions = append(comparison.Regressions, Regression{"new_cases", newFailures})
	}
	r.Baseline, r.Passed = comparison, len(comparison.Regressions) == 0
}

func (r *Report) changesSince(b *Baseline) []string {
	changes := []string{}
	then, _ := decode([]byte(jsonText(b.Settings))).(map[string]any)
	now, _ := decode([]byte(jsonText(r.Settings))).(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if then[key] != now[key] {
			changes = append(changes, fmt.Sprintf("%s was %s, and is %s", key, jsonText(then[key]), jsonText(now[key])))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Hashes)) {
		if old, known := b.Hashes[name]; known && old != r.Hashes[name] {
			changes = append(changes, name+" has changed")
		}
	}
	var unrun []string
	for _, mark := range b.Results {
		if i := slices.IndexFunc(r.Results, func(result Result) bool { return result.ID == mark.ID }); i < 0 {
			unrun = append(unrun, mark.ID)
		} else if r.Results[i].Hash != mark.Hash {
			changes = append(changes, "the case "+mark.ID+" has changed")
		}
	}
	if len(unrun) > 0 {
		changes = append(changes, "these cases were not run: "+strings.Join(unrun, ", "))
	}
	return changes
}
