package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cinch/engine/event"
	"cinch/engine/model"
)

// A server that is away is tried this often, at growing intervals: about half a minute in all.
const (
	outageTries = 7
	firstPause  = 500 * time.Millisecond
	lastPause   = 8 * time.Second
)

var errSilent = errors.New("the server sent nothing")

// outage counts the failed requests since one was answered.
type outage struct{ refusals, silences int }

// chat is the one way to the model. It gives up on a server that stays silent.
func (s *Session) chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	limit := s.config.Silence
	if limit == 0 {
		return s.model.Chat(ctx, request, stream)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watch := time.AfterFunc(limit, func() { cancel(errSilent) })
	defer watch.Stop()
	reply, err := s.model.Chat(ctx, request, func(delta model.Delta) {
		watch.Reset(limit)
		stream(delta)
	})
	if err == nil {
		s.outage = outage{}
	} else if errors.Is(context.Cause(ctx), errSilent) {
		err = fmt.Errorf("%w for %s", errSilent, limit)
	}
	return reply, err
}

// outwait returns nil when it is time to ask a failed server again.
func (s *Session) outwait(ctx context.Context, cause error) error {
	switch {
	case s.config.Silence == 0:
		return cause
	case errors.Is(cause, errSilent):
		if s.outage.silences++; s.outage.silences > 1 {
			return fmt.Errorf("%w, twice; see its log, or raise --silence-limit if it is only slow", cause)
		}
	case !errors.Is(cause, model.ErrUnavailable) || s.outage.refusals == outageTries:
		return cause
	}
	pause := min(firstPause<<s.outage.refusals, lastPause, s.config.Silence)
	if s.outage.refusals++; s.outage.refusals == 1 {
		if err := s.commit(ctx, event.Notice{Text: fmt.Sprintf("Trying again: %v.", cause)}); err != nil {
			return err
		}
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
