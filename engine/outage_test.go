package engine_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/scripted"
)

func away(context.Context, model.Request) (model.Reply, error) {
	return model.Reply{}, fmt.Errorf("connection refused: %w", model.ErrUnavailable)
}

func silent(ctx context.Context, _ model.Request) (model.Reply, error) {
	<-ctx.Done()
	return model.Reply{}, ctx.Err()
}

func TestARestartCostsARetryAndNoSecondWrite(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes, r.config.Silence = true, time.Millisecond
	r.run(event.Done, text("go"), call("shell", `{"command":"echo x >> log"}`), away, away, say("ok"))
	r.equal(r.read("log"), "x\n")
	r.has(last[event.Notice](r).Text, "Trying again", "connection refused")
	r.equal(r.model.Requests[1], r.model.Requests[3])
	r.has(r.run(event.Failed, text("go"), slices.Repeat([]scripted.Step{away}, 8)...).Text, "connection refused")
}

func TestSilenceIsRetriedOnce(t *testing.T) {
	r := newRig(t, nil)
	r.config.Silence = time.Millisecond
	r.run(event.Done, text("go"), silent, say("ok"))
	r.has(r.run(event.Failed, text("go"), silent, silent).Text, "sent nothing for 1ms, twice", "--silence-limit")
}

func TestATimeoutEndsTheRunWithItsReason(t *testing.T) {
	r := newRig(t, nil)
	ctx, cancel := engine.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	end, err := r.try(ctx, text("go"), silent)
	check(t, err)
	r.equal([]any{end.Reason, end.Text}, []any{event.Failed, "the run timed out after 300ms"})
}
