// Package engine runs a session: the loop between the model and its tools, and the gate between the two.
package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/tool"
	"cinch/skills"
)

// Config is what a session works with.
type Config struct {
	ID        string
	Workspace string
	Journal   event.Journal
	Tools     *tool.Set
	Skills    *skills.Library
	// Notes are facts kept by earlier sessions.
	Notes    []string
	MaxSteps int
	Think    bool
	// Yes approves every call whose approval need not be personal. It answers no question.
	Yes bool
}

// Session is one conversation. All that it knows is folded from its journal,
// so opening it again after a crash and running it on are the same thing.
// It is not safe for concurrent use.
type Session struct {
	config   Config
	model    model.Model
	state    state
	observer event.Observer
}

// errJournal marks a failure after which nothing more can be recorded.
var errJournal = errors.New("write journal")

// Open starts the session, or picks it up where its journal ends. It also returns the events so far.
func Open(ctx context.Context, config Config) (*Session, []event.Event, error) {
	history, err := config.Journal.Events(ctx, config.ID)
	if err != nil {
		return nil, nil, fmt.Errorf("open session %s: %w", config.ID, err)
	}
	s := &Session{config: config, state: newState()}
	for _, e := range history {
		s.state.apply(e)
	}
	return s, history, nil
}

// Use sets the model for later runs.
func (s *Session) Use(m model.Model) { s.model = m }

// Frame is the session's present frame. It is zero before the first request.
func (s *Session) Frame() event.Frame { return s.state.frame }

// NeedsModel reports whether Use must be called before the input is run.
// Showing a waiting form or a finished answer again needs none.
func (s *Session) NeedsModel(input Input) bool {
	return input.Answer != nil || strings.TrimSpace(input.Text) != "" || s.state.waiting() == nil && s.state.task.answer == ""
}

// Run takes one input and works until the task is done, waits or stops.
// Cancelling ctx interrupts it. Every outcome is an End event, unless the input
// is refused with an *InputError or the journal cannot be written.
func (s *Session) Run(ctx context.Context, input Input, observer event.Observer) (event.End, error) {
	s.observer = observer
	opening, err := s.accept(ctx, input)
	if err != nil {
		return event.End{}, err
	}
	if err := s.commit(ctx, opening.events...); err != nil {
		return event.End{}, err
	}
	end := opening.end
	for end == nil && err == nil {
		end, err = s.advance(ctx)
	}
	if errors.Is(err, errJournal) {
		return event.End{}, err
	}
	var closing []event.Body
	switch {
	case err == nil:
	case ctx.Err() != nil:
		closing, end = s.state.abandonCalls("the user interrupted the run"), &event.End{Reason: event.Interrupted, Text: "Interrupted."}
	default:
		closing, end = s.state.abandonCalls("the run failed"), &event.End{Reason: event.Failed, Text: err.Error()}
	}
	return *end, s.commit(ctx, append(closing, *end)...)
}

// advance does the one thing that the state calls for, and returns an end if there is none.
func (s *Session) advance(ctx context.Context) (*event.End, error) {
	task := &s.state.task
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(s.state.open) > 0:
		return s.gate(ctx, s.state.open[0])
	case task.answer != "":
		return &event.End{Reason: event.Done, Text: task.answer}, nil
	case !task.chosen:
		return nil, s.chooseSkill(ctx)
	case task.steps >= task.limit:
		return &event.End{Reason: event.StepLimit, Text: fmt.Sprintf("Stopped at the limit of %d steps.", task.limit)}, nil
	}
	return nil, s.step(ctx)
}

// commit journals events as one transaction, and only then acts on them and shows them.
// It goes ahead after an interrupt, which must be recorded too.
func (s *Session) commit(ctx context.Context, bodies ...event.Body) error {
	if len(bodies) == 0 {
		return nil
	}
	events := make([]event.Event, len(bodies))
	for i, body := range bodies {
		events[i] = event.Event{Session: s.config.ID, Seq: s.state.seq + 1 + i, Time: time.Now().UTC(), Body: body}
	}
	if err := s.config.Journal.Append(context.WithoutCancel(ctx), events); err != nil {
		return fmt.Errorf("%w: %w", errJournal, err)
	}
	for _, e := range events {
		s.state.apply(e)
		s.observer.Event(e)
	}
	return nil
}
