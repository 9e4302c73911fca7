package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cinch/engine/event"
	"cinch/engine/internal/task"
)

// ErrJournal marks a failure after which nothing more can be recorded.
var ErrJournal = errors.New("write journal")

// journal is the one way by which anything happens in a session.
type journal struct {
	session  string
	store    event.Journal
	state    *task.State
	observer event.Observer
}

// Commit stores events as one transaction, and only then folds and shows them.
// It goes ahead after an interrupt, which must be recorded too.
func (j *journal) Commit(ctx context.Context, bodies ...event.Body) error {
	if len(bodies) == 0 {
		return nil
	}
	events := make([]event.Event, len(bodies))
	for i, body := range bodies {
		events[i] = event.Event{Session: j.session, Seq: j.state.Seq + 1 + i, Time: time.Now().UTC(), Body: body}
	}
	if err := j.store.Append(context.WithoutCancel(ctx), events); err != nil {
		return fmt.Errorf("%w: %w", ErrJournal, err)
	}
	for _, e := range events {
		j.state.Apply(e)
		j.observer.Event(e)
	}
	return nil
}

// commitEach commits what each source has, in turn, so that each sees the state that those before it left.
func (j *journal) commitEach(ctx context.Context, sources ...source) error {
	for _, next := range sources {
		events, err := next(ctx)
		if err := errors.Join(err, j.Commit(ctx, events...)); err != nil {
			return err
		}
	}
	return nil
}

// source gives the events that are due from one part. Those beside an error are committed too.
type source func(context.Context) ([]event.Body, error)

// sure makes a source of a part that cannot fail.
func sure(events func() []event.Body) source {
	return func(context.Context) ([]event.Body, error) { return events(), nil }
}

// Live shows progress that is never stored.
func (j *journal) Live(live event.Live) { j.observer.Live(live) }
