package tui

import (
	"context"
	"errors"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/ui/tui/internal/dialog"
)

// start runs the agent on an input.
func (m *model) start(input engine.Input) tea.Cmd {
	m.submitted, m.dialog = m.dialog, nil
	m.job = startJob(m.ctx, m.options.Agent, input)
	m.transcript.Follow()
	return tea.Batch(m.job.next, m.tick())
}

func (m *model) apply(e event.Event) {
	m.state.Apply(e)
	m.transcript.Apply(e)
}

func (m *model) catchUp() {
	for _, r := range m.job.take() {
		if r.event.Body != nil {
			m.apply(r.event)
			continue
		}
		m.job.phase.note(r.live, time.Now())
		m.transcript.Live(r.live)
	}
}

func (m *model) progress(msg progressMsg) tea.Cmd {
	m.catchUp()
	if !msg.done {
		return m.job.next
	}
	job := m.job
	m.job = nil
	var refusal *engine.InputError
	switch {
	case errors.As(job.err, &refusal):
		m.transcript.Warn(refusal.Reason)
		m.dialog = m.submitted
		m.giveBack(job.input.Text)
	case errors.Is(job.err, context.Canceled):
		m.giveBack(job.input.Text)
		m.offer()
	case job.err != nil:
		m.transcript.Fail("Error: " + job.err.Error())
		m.giveBack(job.input.Text)
		m.offer()
	case job.stopping:
		m.giveBack("")
		m.offer()
	case len(m.queue) > 0 && m.state.Form() == nil:
		// Text declines a waiting form, so the queue waits until the form is answered.
		request := m.queue[0]
		m.queue = m.queue[1:]
		return m.start(engine.Input{Text: request})
	default:
		m.offer()
	}
	return nil
}

// giveBack returns unsent text, and all that was queued behind it, to the composer.
func (m *model) giveBack(unsent string) {
	if all := strings.TrimSpace(unsent + "\n" + strings.Join(m.queue, "\n")); all != "" {
		m.composer.GiveBack(all)
		m.composing = true
	}
	m.queue = nil
}

// offer opens the dialog that the session waits on, if any. A draft keeps the keys.
func (m *model) offer() {
	if f := m.state.Form(); f != nil {
		m.dialog = dialog.New(m.theme, *f)
	} else if m.state.Ended == event.StepLimit {
		m.dialog = dialog.GoOn(m.theme, m.options.MaxSteps)
	}
	m.composing = !m.composer.Empty()
}

// stop interrupts the job, if there is one, and waits for it.
func (m *model) stop() error {
	if m.job == nil {
		return nil
	}
	m.job.interrupt()
	<-m.job.done
	m.catchUp()
	var refusal *engine.InputError
	if errors.As(m.job.err, &refusal) || errors.Is(m.job.err, context.Canceled) {
		return nil
	}
	return m.job.err
}
