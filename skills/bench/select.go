package bench

import (
	"context"
	"slices"

	"cinch/skills"
	"cinch/skills/internal/document"
)

// Outcome is how the selection step ended for a case.
type Outcome string

const (
	RightSkill Outcome = "right_skill"
	WrongSkill Outcome = "wrong_skill"
	// OtherSkill is for a case that only names skills to avoid, when some other is loaded.
	OtherSkill  Outcome = "other_skill"
	NoSkill     Outcome = "none"
	LeftToModel Outcome = "left_to_model"
)

// SelectScore holds shares of the queries, from 0 to 1. Those of the five outcomes add up to 1.
type SelectScore struct {
	Queries int `json:"queries"`
	// Correct is the right skill, none where none is relevant, or anything but a skill to avoid.
	Correct     float64 `json:"correct"`
	RightSkill  float64 `json:"right_skill"`
	WrongSkill  float64 `json:"wrong_skill"`
	OtherSkill  float64 `json:"other_skill"`
	NoSkill     float64 `json:"none"`
	LeftToModel float64 `json:"left_to_model"`
	// AskedModel is the share that a model settled. They are counted under its choice.
	AskedModel float64 `json:"asked_model"`
}

// Miss is a case that did not end correctly.
type Miss struct {
	Query   string  `json:"query"`
	Outcome Outcome `json:"outcome"`
	Loaded  string  `json:"loaded,omitempty"`
}

// SelectReport is the selection step's score on all cases and on each source.
type SelectReport struct {
	SelectScore
	Sources map[string]SelectScore `json:"sources"`
	Misses  []Miss                 `json:"misses"`
	Notices []string               `json:"notices,omitempty"`
}

// Settle has a model choose for a request that search is unsure of. It returns a skill's name, or "" for none.
type Settle func(ctx context.Context, query string) (string, error)

// Select scores the selection step's verdicts, among the skills that the agent is offered. settle may be nil.
func Select(ctx context.Context, library *skills.Library, cases []Case, ranking skills.Ranking, settle Settle, progress func(done int)) (SelectReport, error) {
	var labels Report
	if err := labels.checkLabels(ctx, library, cases, skills.Model); err != nil {
		return SelectReport{}, err
	}
	report := SelectReport{Sources: map[string]SelectScore{}, Misses: []Miss{}, Notices: labels.Notices}
	for i, c := range cases {
		results, err := library.Search(ctx, skills.Query{Text: c.Query, Limit: depth, Whole: true, Caller: skills.Model, Trial: &ranking})
		if err != nil {
			return report, err
		}
		if results.Notice != "" && !slices.Contains(report.Notices, results.Notice) {
			report.Notices = append(report.Notices, results.Notice)
		}
		var loaded string
		asked := results.Verdict == skills.Unsure && settle != nil
		if results.Verdict == skills.ClearWinner {
			loaded = results.Hits[0].Name
		} else if asked {
			if loaded, err = settle(ctx, c.Query); err != nil {
				return report, err
			}
		}
		outcome := c.outcome(loaded)
		if results.Verdict == skills.Unsure && !asked {
			outcome = LeftToModel
		}
		if !c.correct(outcome) {
			report.Misses = append(report.Misses, Miss{c.Query, outcome, loaded})
		}
		if report.SelectScore = report.plus(c, outcome, asked); c.Source != "" {
			report.Sources[c.Source] = report.Sources[c.Source].plus(c, outcome, asked)
		}
		progress(i + 1)
	}
	report.SelectScore = report.shares()
	for source, sums := range report.Sources {
		report.Sources[source] = sums.shares()
	}
	return report, nil
}

func (c Case) outcome(loaded string) Outcome {
	same := func(name string) bool { return document.Key(name) == document.Key(loaded) }
	switch {
	case loaded == "":
		return NoSkill
	case slices.ContainsFunc(c.Relevant, same):
		return RightSkill
	case c.Relevant != nil || slices.ContainsFunc(c.NotRelevant, same):
		return WrongSkill
	}
	return OtherSkill
}

func (c Case) correct(outcome Outcome) bool {
	return outcome == RightSkill || outcome == OtherSkill || outcome == NoSkill && len(c.Relevant) == 0
}

// plus adds a case to a score that still holds sums.
func (s SelectScore) plus(c Case, outcome Outcome, asked bool) SelectScore {
	s.Queries++
	s.Correct += one(c.correct(outcome))
	s.RightSkill += one(outcome == RightSkill)
	s.WrongSkill += one(outcome == WrongSkill)
	s.OtherSkill += one(outcome == OtherSkill)
	s.NoSkill += one(outcome == NoSkill)
	s.LeftToModel += one(outcome == LeftToModel)
	s.AskedModel += one(asked)
	return s
}

func (s SelectScore) shares() SelectScore {
	for _, sum := range []*float64{&s.Correct, &s.RightSkill, &s.WrongSkill, &s.OtherSkill, &s.NoSkill, &s.LeftToModel, &s.AskedModel} {
		*sum /= float64(max(s.Queries, 1))
	}
	return s
}
