package cli

import (
	"context"
	"sync"
	"time"
)

const pulseEvery = 30 * time.Second

// pulse does something at intervals, from start until stop.
type pulse struct {
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func (p *pulse) start(every time.Duration, beat func(waited time.Duration)) {
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	p.running.Go(func() {
		for waited := every; ; waited += every {
			select {
			case <-ctx.Done():
				return
			case <-time.After(every):
				beat(waited)
			}
		}
	})
}

// stop returns once no beat is under way.
func (p *pulse) stop() {
	if p.cancel != nil {
		p.cancel()
		p.running.Wait()
	}
}
