package trigger

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"cinch/skills"
)

// Depth is how many hits are ranked. More would widen the pool of candidates, and so differ from the selection step.
const Depth = 20

// maxWorkers is as many connections as the database keeps open.
const maxWorkers = 4

// Options say what passes.
type Options struct {
	// MaxRank is the lowest place at which a query that should trigger has found its skill.
	MaxRank int
	// Select, if set, takes a request through the agent's selection step Runs times, and then decides in place of the rank.
	Select   func(ctx context.Context, query, skill string) (Selection, error)
	Runs     int
	Progress func(done, total int)
}

// Selection is how one run of the selection step ended.
type Selection struct {
	// Skill is empty when none was loaded.
	Skill string
	// Trouble says what kept the step from loading anything, if something did.
	Trouble string
}

// Step is what the selection step does with a skill, as far as search alone decides it.
type Step string

const (
	Loads      Step = "loads"
	AsksModel  Step = "asks_model"
	PassesOver Step = "passes_over"
)

// Result is one case's outcome.
type Result struct {
	Skill string `json:"skill"`
	Case
	Passed bool `json:"passed"`
	// Rank is 0 for a skill that is not among the first Depth hits.
	Rank int `json:"rank"`
	// Winner is the first hit, which may be the skill itself.
	Winner string `json:"winner"`
	Step   Step   `json:"selection"`
	Why    string `json:"why"`
	Hits   []Hit  `json:"hits"`
	Model  *Tally `json:"model,omitempty"`
}

// Hit is one of the first hits, or the skill's own.
type Hit struct {
	Name  string  `json:"name"`
	Rank  int     `json:"rank"`
	Score float64 `json:"score"`
	skills.Explanation
}

// Report is all results, in the order of the suites.
type Report struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	// Library counts the skills that the model could load, those under test included.
	Library int      `json:"library"`
	Results []Result `json:"results"`
	// Untested names the skills that have no case.
	Untested []string `json:"untested"`
}

// Run tests the skills that are on trial in the library.
func Run(ctx context.Context, library *skills.Library, suites []Suite, options Options) (Report, error) {
	onTrial, err := library.OnTrial(ctx)
	if err != nil {
		return Report{}, err
	}
	names, err := library.Names(ctx, skills.Model)
	if err != nil {
		return Report{}, err
	}
	report := Report{Library: len(names), Untested: []string{}}
	var attempts []attempt
	for _, suite := range suites {
		i := slices.IndexFunc(onTrial, func(s skills.Skill) bool { return s.Path == suite.Path })
		if i < 0 {
			return report, fmt.Errorf("the skill in %s appeared during the run; run it again", suite.Path)
		}
		if len(suite.Cases) == 0 {
			report.Untested = append(report.Untested, onTrial[i].Name)
		}
		for _, c := range suite.Cases {
			attempts = append(attempts, attempt{&onTrial[i], c})
		}
	}
	report.Results, err = tryAll(ctx, library, attempts, options)
	for _, result := range report.Results {
		if result.Passed {
			report.Passed++
		}
	}
	report.Failed = len(attempts) - report.Passed
	return report, err
}

type attempt struct {
	skill *skills.Skill
	Case
}

// tryAll searches side by side. A model is asked one thing at a time, since it needs every core.
func tryAll(ctx context.Context, library *skills.Library, attempts []attempt, options Options) ([]Result, error) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	if options.Select != nil {
		workers = 1
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	var counting sync.Mutex
	results, done := make([]Result, len(attempts)), 0
	options.Progress(0, len(attempts))
	for i, a := range attempts {
		group.Go(func() (err error) {
			if err = ctx.Err(); err != nil {
				return err
			}
			if results[i], err = try(ctx, library, *a.skill, a.Case, options); err != nil {
				return err
			}
			counting.Lock()
			defer counting.Unlock()
			done++
			options.Progress(done, len(attempts))
			return nil
		})
	}
	return results, group.Wait()
}

// Ask makes a suite of one query that should trigger, for whichever skill on trial it fits best.
func Ask(ctx context.Context, library *skills.Library, query string) (Suite, error) {
	onTrial, err := library.OnTrial(ctx)
	if err != nil {
		return Suite{}, err
	}
	onTrial = slices.DeleteFunc(onTrial, func(s skills.Skill) bool { return s.Status == skills.Deprecated })
	if len(onTrial) == 0 {
		return Suite{}, errors.New("there is no skill to test")
	}
	found, err := search(ctx, library, query)
	best := onTrial[0]
	if i := slices.IndexFunc(found.Hits, func(h skills.Hit) bool { return h.Source == best.Source }); i >= 0 {
		best = found.Hits[i].Skill
	}
	return Suite{best.Path, []Case{{Query: query, ShouldTrigger: true}}}, err
}

// search fails where the agent would go on without vectors, since ranks from another method would mislead.
func search(ctx context.Context, library *skills.Library, query string) (skills.Results, error) {
	found, err := library.Search(ctx, skills.Query{Text: query, Limit: Depth, Whole: true})
	if err == nil && found.Notice != "" && library.HasEmbedder() {
		err = errors.New(found.Notice)
	}
	found.Hits = slices.DeleteFunc(found.Hits, func(h skills.Hit) bool { return h.Fuzzy })
	return found, err
}

func try(ctx context.Context, library *skills.Library, skill skills.Skill, c Case, options Options) (Result, error) {
	const listedHits = 3
	found, err := search(ctx, library, c.Query)
	if err != nil {
		return Result{}, err
	}
	result := Result{Skill: skill.Name, Case: c, Step: PassesOver, Hits: []Hit{}}
	for i, hit := range found.Hits {
		if hit.ID == skill.ID {
			result.Rank = i + 1
		}
		if i < listedHits || hit.ID == skill.ID {
			hit.Words = append([]string{}, hit.Words...)
			result.Winner, result.Hits = found.Hits[0].Name, append(result.Hits, Hit{hit.Name, i + 1, hit.Score, hit.Explanation})
		}
	}
	switch {
	case found.Verdict == skills.ClearWinner && result.Rank == 1:
		result.Step = Loads
	case found.Verdict == skills.Unsure && result.Rank > 0 && result.Rank <= found.Contenders:
		result.Step = AsksModel
	}
	if obstacle := obstacleOf(library, skill); obstacle != "" {
		// A skill that nothing can load stays out of every request, which proves nothing unless its author chose that.
		result.Passed, result.Why = skill.UserOnly && !c.ShouldTrigger, obstacle
		return result, nil
	}
	result.Why = explain(skill, c.Query, found, result.Rank)
	switch {
	case options.Select != nil:
		result.Model, err = tally(ctx, c.Query, skill.Name, options)
		result.Passed = err == nil && result.Model.triggered() == c.ShouldTrigger
	case c.ShouldTrigger:
		result.Passed = result.Rank > 0 && result.Rank <= options.MaxRank
	default:
		// In a small library one shared word takes first place, so that alone is no fault.
		result.Passed = result.Rank != 1 || result.Step == PassesOver
	}
	return result, err
}
