package tui

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"cinch/engine/setup"
)

// errand changes the session or its model. Nothing is sent to the agent meanwhile.
type errand struct {
	began    time.Time
	progress atomic.Pointer[setup.Progress]
	cancel   context.CancelFunc
	// done is closed when the work has returned.
	done chan struct{}
}

func (m *model) busy() bool { return m.job != nil || m.errand != nil }

// idle warns if it is not.
func (m *model) idle() bool {
	if m.busy() {
		m.warn("That must wait for the run to end. Esc interrupts it.")
	}
	return !m.busy()
}

// startErrand runs work, and then what that returns, back on the screen's goroutine.
func (m *model) startErrand(label string, work func(context.Context, *errand) (then, error)) tea.Cmd {
	if !m.idle() {
		return nil
	}
	ctx, cancel := context.WithCancel(m.ctx)
	e := &errand{began: time.Now(), cancel: cancel, done: make(chan struct{})}
	e.progress.Store(&setup.Progress{Label: label})
	m.errand = e
	var next then
	var err error
	go func() {
		defer close(e.done)
		defer cancel()
		defer rescue(&err)
		next, err = work(ctx, e)
	}()
	return tea.Batch(m.tick(), func() tea.Msg {
		<-e.done
		return then(func() tea.Cmd {
			m.errand = nil
			if err == nil {
				return tea.Batch(next(), m.sendQueued())
			}
			if m.giveBack(""); !errors.Is(err, context.Canceled) {
				m.warn(err.Error())
			}
			return nil
		})
	})
}
