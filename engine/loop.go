package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/gate"
	"cinch/engine/internal/task"
	"cinch/engine/model"
	"cinch/engine/prompt"
	"cinch/engine/tool/builtin"
)

// Run takes one input and works until the task is done, waits or stops.
// Cancelling ctx interrupts it, and its deadline ends it as failed. Every outcome is an End event, unless the input
// is refused with an *InputError or the journal cannot be written.
func (s *Session) Run(ctx context.Context, input Input, observer event.Observer) (event.End, error) {
	s.journal.observer = observer
	s.server.Forgive()
	end, err := intake{s}.accept(ctx, input)
	if err != nil {
		return event.End{}, err
	}
	// A command such as /undo has an answer of its own, which says nothing of the task.
	if end != nil && end.Reason == event.Done {
		return s.finish(ctx, *end)
	}
	for end == nil && err == nil {
		if end, err = s.advance(ctx); err != nil {
			err = s.retry(ctx, err)
		}
	}
	return s.close(ctx, end, err)
}

// advance does the one thing that is due, and returns an end if that is to stop.
func (s *Session) advance(ctx context.Context) (*event.End, error) {
	flows, commit := s.gate.Flows(), s.journal.Commit
	if err := cmp.Or(ctx.Err(), s.tools.Update(ctx)); err != nil {
		return nil, err
	}
	if err := s.journal.commitEach(ctx, sure(flows.News), sure(s.steering)); err != nil {
		return nil, err
	}
	terms := s.terms()
	switch due, end := s.state.Next(terms); due {
	case task.Ending:
		return &end, nil
	case task.Calling:
		return nil, s.runner.Advance(ctx)
	case task.Drafting:
		events, err := s.decider.Draft(ctx)
		return nil, cmp.Or(err, commit(ctx, events...))
	case task.Undoing:
		return nil, commit(ctx, flows.Undo()...)
	case task.Abandoning:
		return nil, commit(ctx, s.state.Calls.Abandon("a rollback failed")...)
	case task.HandingOver:
		return nil, s.handOver(ctx)
	case task.Reminding:
		return nil, commit(ctx, event.Hint{Cause: event.Unfinished, Text: prompt.Unfinished(s.state.Task.Flow.Missing())})
	case task.Checking:
		return nil, commit(ctx, s.state.Calls.New(builtin.ShellCall(terms.Check, event.ByCheck))...)
	case task.Choosing:
		events, err := s.decider.Choose(ctx, s.config.Skills, s.scout.Likeness)
		return nil, cmp.Or(err, commit(ctx, events...))
	}
	if work := flows.Work(ctx); len(work) > 0 {
		return nil, commit(ctx, work...)
	}
	if s.config.aids(aidGrounding) {
		if work := s.scout.Work(ctx); len(work) > 0 {
			return nil, commit(ctx, work...)
		}
	}
	return nil, s.step(ctx)
}

// step brings the conversation up to date, and asks the model once.
func (s *Session) step(ctx context.Context) error {
	return s.journal.commitEach(ctx,
		s.library.News,
		// A skill may have gone, and its tools with it.
		func(ctx context.Context) ([]event.Body, error) {
			return s.state.Notices(s.tools.Notices...), s.tools.Update(ctx)
		},
		s.reframe,
		sure(func() []event.Body { return s.compaction(false) }),
		sure(s.decider.Nudge),
		sure(s.gate.Flows().Note),
		func(ctx context.Context) ([]event.Body, error) { s.showStanding(); return s.decider.Step(ctx) },
		func(ctx context.Context) ([]event.Body, error) { return s.framer.Adapt(ctx, s.server.Model) },
	)
}

func (s *Session) terms() task.Terms {
	limits := s.tools.Limits()
	return task.Terms{
		MaxSteps: limits.MaxSteps, MaxFailures: limits.MaxFailures,
		Check: cmp.Or(s.config.Check, s.state.Task.Check), Selects: s.config.aids(aidSelection),
	}
}

func (s *Session) compaction(overflowed bool) []event.Body {
	if !s.config.aids(aidCompaction) {
		return nil
	}
	return s.state.Compaction(overflowed)
}

func (s *Session) handOver(ctx context.Context) error {
	handover := s.state.Handover()
	if err := s.journal.Commit(ctx, handover); err != nil {
		return err
	}
	return s.journal.Commit(ctx, s.tools.Notify(ctx, fmt.Sprintf("%s\nSession: %s\n", handover.Report, s.config.ID))...)
}

// retry returns nil if what failed with cause can be tried again.
func (s *Session) retry(ctx context.Context, cause error) error {
	switch {
	case errors.Is(cause, ErrJournal) || ctx.Err() != nil:
		return cause
	case !errors.Is(cause, model.ErrOverflow):
		return s.server.Outwait(ctx, cause, func(notice event.Notice) error { return s.journal.Commit(ctx, notice) })
	}
	if smaller := s.compaction(true); len(smaller) > 0 {
		return s.journal.Commit(ctx, smaller...)
	}
	return fmt.Errorf("%w; raise --context and resume, or start a new session", cause)
}

// close gives the run its named end, with the task's facts beside it.
func (s *Session) close(ctx context.Context, end *event.End, cause error) (event.End, error) {
	switch {
	case cause == nil:
	case errors.Is(cause, ErrJournal):
		return event.End{}, cause
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		end = &event.End{Reason: event.Failed, Text: context.Cause(ctx).Error()}
	case ctx.Err() != nil:
		end = &event.End{Reason: event.Interrupted, Text: "Interrupted."}
	default:
		end = &event.End{Reason: event.Failed, Text: cause.Error()}
	}
	if cause != nil {
		if err := s.journal.Commit(ctx, s.state.Calls.Abandon(gate.WhyStopped(ctx))...); err != nil {
			return event.End{}, err
		}
	}
	var ended []string
	if s.config.IsLast != nil && s.config.IsLast(end.Reason) {
		ended = s.config.Tools.EndJobs()
	}
	late, notices := s.runner.Watch.Settle(context.WithoutCancel(ctx), end)
	if end.Aside = s.state.Aside; !end.Aside {
		end.Facts = s.state.Task.Facts(late)
		end.Facts.Ended, end.Facts.Incomplete = ended, end.Facts.Incomplete || s.config.Tools.HasJobs()
	} else if len(ended) > 0 {
		notices = append(notices, event.Notice{Text: "Ended while it still ran: " + strings.Join(ended, "; ")})
	}
	if err := s.journal.Commit(ctx, notices...); err != nil {
		return event.End{}, err
	}
	return s.finish(ctx, *end)
}

func (s *Session) finish(ctx context.Context, end event.End) (event.End, error) {
	defer s.showStanding()
	s.config.Tools.SaveMap()
	return end, s.journal.Commit(ctx, end)
}
