package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"cinch/engine/tool"
)

const firstBackoff = 200 * time.Millisecond

// attempt is the first of the escape hatch's three levels. It tries again after a transient failure, unless that could make a write happen twice.
func (a admission) attempt(ctx context.Context) (outcome tool.Outcome, err error) {
	tries := uint(1)
	if !a.plan.Writes || a.plan.Idempotent {
		tries += uint(a.plan.Retries)
	}
	var retries []string
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		outcome, err = a.plan.Run(ctx, a.run)
		if failure, ok := errors.AsType[*tool.Error](err); ok && (failure.Code == tool.Timeout || slices.Contains(a.plan.Transient, failure.Code)) {
			return struct{}{}, err
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: firstBackoff, Multiplier: 2, MaxInterval: 10 * time.Second}),
		backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(func(err error, wait time.Duration) {
			retries = append(retries, err.Error())
			a.run.Output(fmt.Sprintf("%v; trying again in %s\n", err, wait))
		}))
	outcome.Retries = retries
	return outcome, err
}
