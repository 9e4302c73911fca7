package engine

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/internal/survey"
	"cinch/engine/model"
	"cinch/engine/prompt"
	"cinch/engine/tool/builtin"
	"cinch/skills"
)

const (
	shownCandidates = 5
	// pickTokens is room for the JSON around the longest name.
	pickTokens = 64
)

// chooseSkill is a step of its own, because a small model left alone does not load skills.
// Search decides the clear cases, and the model only those in between.
func (s *Session) chooseSkill(ctx context.Context) error {
	s.observer.Live(event.Live{Phase: event.Choosing})
	// The words of a fact to remember are no call for their expert.
	if fact, _ := demand.Fact(s.state.task.request); fact != "" {
		return s.commit(ctx, event.Choice{How: event.NothingFits})
	}
	began := time.Now()
	results, err := s.config.Skills.Search(ctx, s.skillQuery(s.state.task.request))
	if err != nil {
		return err
	}
	choice := event.Choice{How: event.NothingFits, Candidates: builtin.Candidates(results.Hits)}
	switch results.Verdict {
	case skills.ClearWinner:
		choice.How, choice.Skill = event.ClearWinner, choice.Candidates[0].Name
	case skills.Unsure:
		if choice.How, choice.Skill, err = s.pick(ctx, choice.Candidates[:results.Contenders]); err != nil {
			return err
		}
	}
	choice.Millis = time.Since(began).Milliseconds()
	var events []event.Body
	if results.Notice != "" && !s.state.noticed[results.Notice] {
		events = append(events, event.Notice{Text: results.Notice})
	}
	events = append(events, choice)
	if choice.Skill != "" {
		events = append(events, s.state.newCalls(selectCall(choice.Skill, event.ByHarness))...)
	}
	return s.commit(ctx, events...)
}

func (s *Session) skillQuery(request string) skills.Query {
	return skills.Query{Text: request, Limit: shownCandidates, Whole: true, Chore: s.isChore(request)}
}

// isChore reports whether a request is plain work on the workspace's own text files.
func (s *Session) isChore(request string) bool {
	acts, workspace := demand.Acts(request), s.config.Tools.Workspace
	if len(acts) > 0 && acts[0] == demand.Work {
		return false
	}
	shown := slices.ContainsFunc(namedFiles(workspace, request), func(path string) bool { return len(s.state.seen[path]) > 0 })
	handles := slices.ContainsFunc(acts, func(act demand.Act) bool { return act >= demand.Append || act == demand.Compute })
	return shown || (handles || demand.Inquires(request) && len(s.state.seen) > 0) && survey.Alludes(workspace, request)
}

// chooseForPart gives each part of a checklist its own skill, where search alone is sure of one.
func (s *Session) chooseForPart(ctx context.Context) ([]event.Body, error) {
	task := &s.state.task
	if task.agenda.opened == 0 || task.agenda.sought || task.skilled || task.steps > task.partBegan || !s.aids(aidSelection) {
		return nil, nil
	}
	results, err := s.config.Skills.Search(ctx, s.skillQuery(task.goal()))
	if err != nil || results.Verdict != skills.ClearWinner {
		return nil, err
	}
	candidates := builtin.Candidates(results.Hits)
	choice := event.Choice{How: event.ClearWinner, Skill: candidates[0].Name, Candidates: candidates}
	return append([]event.Body{choice}, s.state.newCalls(selectCall(choice.Skill, event.ByHarness))...), nil
}

func (s *Session) pick(ctx context.Context, candidates []event.Candidate) (event.How, string, error) {
	s.announce(ctx, event.Live{Phase: event.Choosing})
	question, format := prompt.Pick(candidates)
	request := s.state.conversation.Aside(question)
	request.Format, request.MaxTokens = format, pickTokens
	reply, err := s.chat(ctx, request, func(model.Delta) {})
	if err != nil {
		return "", "", err
	}
	// Some servers ignore the schema, so the reply can be anything.
	var picked struct{ Skill string }
	valid := json.Unmarshal([]byte(strings.TrimSpace(reply.Text)), &picked) == nil
	switch {
	case valid && slices.ContainsFunc(candidates, func(c event.Candidate) bool { return c.Name == picked.Skill }):
		return event.Picked, picked.Skill, nil
	case valid && picked.Skill == prompt.NoSkill:
		return event.Picked, "", nil
	}
	return event.InvalidPick, "", nil
}
