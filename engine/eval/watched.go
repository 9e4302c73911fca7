package eval

import (
	"context"
	"errors"

	"cinch/engine/model"
)

// watched tells a server that fails from a model that does, since only the second is a result.
type watched struct {
	model.Model
	// failure is that of the last request, so one that a retry got past is forgotten.
	failure error
}

func (w *watched) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	reply, err := w.Model.Chat(ctx, request, stream)
	w.failure = err
	if ctx.Err() != nil || errors.Is(err, model.ErrOverflow) || errors.Is(err, model.ErrMalformed) || errors.Is(err, errScriptEnded) {
		w.failure = nil
	}
	return reply, err
}
