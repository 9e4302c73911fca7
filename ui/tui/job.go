package tui

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"cinch/engine"
	"cinch/engine/event"
)

// mergeWindow is how long progress gathers before it costs a frame.
const mergeWindow = 60 * time.Millisecond

// report is an event or a standing, or else progress.
type report struct {
	event    event.Event
	standing *engine.Standing
	live     event.Live
}

// progressMsg says that the job has reports to take, or has ended.
type progressMsg struct{ done bool }

// job is one call of Agent.Run. As its observer it never blocks the agent, and drops nothing.
type job struct {
	input  engine.Input
	outbox *outbox
	phase  phase
	cancel context.CancelFunc
	// stopping is set once the user has interrupted.
	stopping bool

	wake chan struct{}
	// done is closed when err is set.
	done chan struct{}
	err  error

	mu      sync.Mutex
	pending []report
}

func startJob(ctx context.Context, agent Agent, input engine.Input, outbox *outbox) *job {
	ctx, cancel := context.WithCancel(ctx)
	j := &job{input: input, outbox: outbox, phase: phase{began: time.Now()}, cancel: cancel, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go func() {
		defer close(j.done)
		defer cancel()
		defer rescue(&j.err)
		j.err = agent.Run(ctx, input, j)
	}()
	return j
}

// rescue turns a panic into an error. Outside Bubble Tea's goroutines, it would leave the terminal raw.
func rescue(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the agent crashed: %v\n%s", cause, debug.Stack())
	}
}

func (j *job) Event(e event.Event) { j.add(report{event: e}) }

func (j *job) Live(live event.Live) { j.add(report{live: live}) }

func (j *job) Standing(standing engine.Standing) { j.add(report{standing: &standing}) }

func (j *job) Steering() string {
	return strings.Join(j.outbox.take(func(_ int, l letter) bool { return l.steers }), "\n")
}

func (j *job) add(r report) {
	j.mu.Lock()
	j.pending = append(j.pending, r)
	j.mu.Unlock()
	select {
	case j.wake <- struct{}{}:
	default:
	}
}

func (j *job) interrupt() {
	j.stopping = true
	j.cancel()
}

// next is the command that waits for more progress.
func (j *job) next() tea.Msg {
	select {
	case <-j.wake:
	case <-j.done:
	}
	select {
	case <-time.After(mergeWindow):
		return progressMsg{}
	case <-j.done:
		return progressMsg{done: true}
	}
}

// take hands over what was reported since the last call.
func (j *job) take() []report {
	j.mu.Lock()
	defer j.mu.Unlock()
	reports := j.pending
	j.pending = nil
	return reports
}
