package decide

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/prompt"
	"cinch/engine/tool/builtin"
	"cinch/skills"
)

const shownCandidates = 5

// Choose looks for the task's skill. It is a step of its own, because a small model left alone does not load skills.
// Search decides the clear cases, and the model only those in between. codeLikeness rates the workspace's code for the request.
func (d *Decider) Choose(ctx context.Context, library *skills.Library, codeLikeness func(context.Context) float64) ([]event.Body, error) {
	d.Live(event.Live{Phase: event.Choosing})
	began := time.Now()
	results, err := library.Search(ctx, skills.Query{Text: d.State.Task.Request, Limit: shownCandidates, Whole: true})
	if err != nil {
		return nil, err
	}
	if results.Verdict == skills.ClearWinner && isOutdone(ctx, library, results.Hits[0], codeLikeness) {
		results.Verdict, results.Contenders = skills.Weak, 1
	}
	choice := event.Choice{How: event.NothingFits, Candidates: builtin.Candidates(results.Hits)}
	switch results.Verdict {
	case skills.ClearWinner:
		choice.How, choice.Skill = event.ClearWinner, choice.Candidates[0].Name
	case skills.Weak:
		choice.Offered = results.Contenders
	case skills.Own:
		// A model that makes native calls loads a skill of its menu by itself.
		if d.State.Conversation.IsNative() {
			break
		}
		results.Contenders = 1
		fallthrough
	case skills.Unsure:
		if choice.How, choice.Skill, err = d.pick(ctx, choice.Candidates[:results.Contenders]); err != nil {
			return nil, err
		}
	}
	choice.Millis = time.Since(began).Milliseconds()
	events := append(d.State.Notices(results.Notice), choice)
	if choice.Skill != "" {
		events = append(events, d.State.Calls.New(builtin.SelectCall(choice.Skill, event.ByHarness))...)
	}
	return events, nil
}

// isOutdone is true where the workspace's code is nearer to the request than a skill that the user did not put forward.
// Among thousands of skills, one often shares the words of a question about the code.
func isOutdone(ctx context.Context, library *skills.Library, hit skills.Hit, codeLikeness func(context.Context) float64) bool {
	return hit.State != skills.Pinned && !library.Own(hit.Skill) && hit.Likeness > 0 && codeLikeness(ctx) > hit.Likeness
}

func (d *Decider) pick(ctx context.Context, candidates []event.Candidate) (event.How, string, error) {
	if d.Server.load(ctx, d.Live) {
		d.Live(event.Live{Phase: event.Choosing})
	}
	// A server that ignores the schema would let the model talk on.
	const longest = 256
	streaming, stop := context.WithCancel(ctx)
	defer stop()
	written := 0
	reply, err := d.Server.chat(streaming, d.State.Conversation.Pick(candidates), func(delta model.Delta) {
		if written += len(delta.Text); written > longest {
			stop()
		}
	})
	if err != nil && (written <= longest || ctx.Err() != nil) {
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
