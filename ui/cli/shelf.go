package cli

import (
	"context"
	"path/filepath"

	"cinch/engine/prompt"
	"cinch/skills"
	"cinch/skills/lint"
	"cinch/ui/tui"
)

const browserHits = 20

// shelf is a tui.Shelf.
type shelf struct {
	library *skills.Library
	lint    lint.Options
}

func (s shelf) List(ctx context.Context) ([]skills.Skill, error) {
	if _, err := s.library.Refresh(ctx); err != nil {
		return nil, err
	}
	return s.library.List(ctx)
}

func (s shelf) Search(ctx context.Context, query string) (names []string, err error) {
	results, err := s.library.Search(ctx, skills.Query{Text: query, Limit: browserHits, Caller: skills.User})
	for _, hit := range results.Hits {
		names = append(names, hit.Name)
	}
	return names, err
}

func (s shelf) Do(ctx context.Context, action skills.Action, name string) error {
	return s.library.Do(ctx, action, []string{name})
}

// Preview lints a skill that is read in place. Of any other it has the warnings of the last sync.
func (s shelf) Preview(ctx context.Context, skill skills.Skill) (p tui.Preview, err error) {
	p.Origin = s.library.Origin(skill)
	if skill.Status == skills.Active {
		if p.Body, _, err = s.library.Read(ctx, skill); err != nil {
			return p, err
		}
	}
	p.Tokens, p.MenuTokens = prompt.TokensIn(p.Body), prompt.TokensIn("- "+skill.Name+": "+skill.Brief)
	if filepath.IsAbs(p.Origin) && skill.Folder != "" && skill.Status != skills.Deprecated {
		report, err := lint.Run(ctx, []string{skill.Folder}, s.lint)
		p.File, p.Findings = p.Origin, report.Findings
		return p, err
	}
	for _, w := range skill.Warnings {
		p.Findings = append(p.Findings, lint.Finding{File: w.File, Line: w.Line, Problem: w.Problem, Fix: w.Fix, Severity: lint.Warning})
	}
	return p, nil
}
