package engine

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/tool"
)

const maxConcurrent = 8

// execute commits the start of each call, runs them side by side, and commits their results in call order.
func (s *Session) execute(ctx context.Context, batch []admission) (*event.End, error) {
	var starts []event.Body
	for _, a := range batch {
		start := event.Start{Call: a.call.ID, Writes: a.plan.Writes, Approved: a.approved, Steps: a.steps, Change: a.plan.Change}
		if a.plan.Idempotent {
			start.RequestID = a.request.Identity
		}
		if !bytes.Equal(canonical(a.call.Args), canonical(a.request.Args)) {
			start.Args = a.request.Args
		}
		starts = append(append(starts, a.verdicts...), start)
	}
	if err := s.commit(ctx, starts...); err != nil {
		return nil, err
	}
	results, question := s.runAll(ctx, batch)
	if question != nil {
		s.asking = batch[0].call.ID
		return s.ask(ctx, event.Ask{Call: s.asking, Form: question.Form, Midway: true})
	}
	for i, result := range results {
		if result == nil {
			continue
		}
		if offer := s.offerGrant(batch[i].call, *result); offer != nil && len(batch) == 1 && !batch[i].plan.Reports {
			return s.ask(ctx, *offer)
		}
		if err := s.commit(ctx, append([]event.Body{*result}, s.rollback(batch[i], *result)...)...); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// runAll leaves out the result of a call that an interrupt cut short. Only a call that runs alone can have a question.
func (s *Session) runAll(ctx context.Context, batch []admission) (_ []*event.Result, question *tool.Question) {
	s.observer.Live(event.Live{Phase: event.Running})
	results := make([]*event.Result, len(batch))
	var showing sync.Mutex
	var running sync.WaitGroup
	for i, a := range batch {
		a.run.Output = func(text string) {
			showing.Lock()
			defer showing.Unlock()
			s.observer.Live(event.Live{Phase: event.Running, Text: text})
		}
		running.Go(func() {
			began := time.Now()
			outcome, err := s.attempt(ctx, a)
			if len(batch) == 1 && errors.As(err, &question) {
				return
			}
			result := success(a.call.Call, outcome)
			if err != nil {
				result = failure(a.call.Call, err)
				result.Retries, result.Refusal = outcome.Retries, outcome.Refusal
			}
			if result.Millis = time.Since(began).Milliseconds(); err == nil || ctx.Err() == nil {
				results[i] = &result
			}
		})
	}
	running.Wait()
	return results, question
}

// offerGrant asks whether to lift what the sandbox refused. Under --yes nobody is expected to be there, and --yes itself grants nothing.
func (s *Session) offerGrant(call *openCall, result event.Result) *event.Ask {
	grant := result.Refusal
	if grant == nil || s.config.Yes || slices.Contains(call.grants, *grant) {
		return nil
	}
	const shownLines = 8
	lines := strings.Split(strings.TrimSpace(result.View), "\n")
	output := call.Subject() + "\n\n" + strings.Join(lines[max(len(lines)-shownLines, 0):len(lines)-1], "\n")
	return &event.Ask{Call: call.ID, Form: form.OfferGrant(grant.String(), output, s.config.Tools.MayKeep(*grant)), Personal: true, Otherwise: &result}
}
