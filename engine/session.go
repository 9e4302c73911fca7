// Package engine runs a session: the loop between the model and its tools, and the gate between the two.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"cinch/engine/event"
	"cinch/engine/harness"
	"cinch/engine/model"
	"cinch/engine/prompt"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin"
	"cinch/skills"
)

// Config is what a session works with.
type Config struct {
	ID      string
	Journal event.Journal
	Tools   builtin.Config
	Skills  *skills.Library
	// Remote, if set, brings the tools of other programs.
	Remote tool.Source
	// Notes are facts kept by earlier sessions.
	Notes    []string
	MaxSteps int
	Think    bool
	// Yes approves every call whose approval need not be personal. It answers no question.
	Yes bool
	// Observe journals the verdicts of rules, allow-lists and flows, and enforces none. It is for measuring them in a scratch workspace.
	Observe bool
	// Without names the aids that are turned off, or AllAids.
	Without []string
	// PlanFirst has any model list its steps instead of calling tools, as the smallest do anyway.
	PlanFirst bool
	// Silence is how long the server may send nothing. With zero there is no limit, and no failed request is tried again.
	Silence time.Duration
	// Plan, if set, plans each call that the rules let through in its tool's place, and so can fail it or stand in for it.
	Plan func(tool.Tool, context.Context, tool.Request) (tool.Plan, error)
}

// Session is one conversation. All that it knows is folded from its journal,
// so opening it again after a crash and running it on are the same thing.
// It is not safe for concurrent use.
type Session struct {
	config   Config
	model    model.Model
	state    state
	observer event.Observer

	builtins *tool.Set
	// manifests holds each loaded snapshot's harness.yaml, or nil. guards and tools follow from them.
	manifests map[string]*harness.Harness
	guards    []guard
	tools     *tool.Set
	// remote holds all tools of other programs, of which tools has those in the prompt.
	remote        []tool.Tool
	remoteNotices []string
	// asking is the latest call that has asked a form midway, in this process.
	asking string
	// newsless is a revision of the library at which the model had heard all about it.
	newsless skills.Revision
	// latestMenu is the library's at menuRevision.
	latestMenu   []event.MenuEntry
	menuRevision skills.Revision
	outage       outage
	// announced is when the model was last asked, and missed why its cache could not serve then.
	announced time.Time
	missed    string
	mode      atomic.Int32
}

// ErrJournal marks a failure after which nothing more can be recorded.
var ErrJournal = errors.New("write journal")

// Open starts the session, or picks it up where its journal ends. It also returns the events so far.
func Open(ctx context.Context, config Config) (*Session, []event.Event, error) {
	history, err := config.Journal.Events(ctx, config.ID)
	if err != nil {
		return nil, nil, fmt.Errorf("open session %s: %w", config.ID, err)
	}
	if config.Plan == nil {
		config.Plan = tool.Tool.Plan
	}
	config.Tools = config.Tools.ForSession()
	s := &Session{config: config, state: newState(), builtins: tool.NewSet(builtin.Tools(config.Tools)...), manifests: map[string]*harness.Harness{}}
	if config.Yes {
		s.SetMode(AutoMode)
	}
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
// Showing a waiting form or a finished answer again needs none, and neither does a command.
func (s *Session) NeedsModel(input Input) bool {
	text := strings.TrimSpace(input.Text)
	if _, unloads := unloadCommand(text); unloads || text == undoCommand || input.Compact {
		return false
	}
	return input.Answer != nil || input.Command != "" || text != "" || s.state.waiting() == nil && !s.state.task.finished
}

// Run takes one input and works until the task is done, waits or stops.
// Cancelling ctx interrupts it, and its deadline ends it as failed. Every outcome is an End event, unless the input
// is refused with an *InputError or the journal cannot be written.
func (s *Session) Run(ctx context.Context, input Input, observer event.Observer) (event.End, error) {
	if s.observer, s.outage = observer, (outage{}); s.config.Remote != nil && s.NeedsModel(input) && input.Command == "" {
		s.config.Remote.Wait(ctx)
	}
	if err := s.regard(ctx); err != nil {
		return event.End{}, err
	}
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
		err = s.surmount(ctx, err)
	}
	if errors.Is(err, ErrJournal) {
		return event.End{}, err
	}
	var closing []event.Body
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		closing, end = s.state.abandonCalls("the time ran out"), &event.End{Reason: event.Failed, Text: context.Cause(ctx).Error()}
	case ctx.Err() != nil:
		closing, end = s.state.abandonCalls("the user interrupted the run"), &event.End{Reason: event.Interrupted, Text: "Interrupted."}
	default:
		closing, end = s.state.abandonCalls("the run failed"), &event.End{Reason: event.Failed, Text: err.Error()}
	}
	end.Aside = end.Aside || s.state.aside
	defer s.showStanding()
	return *end, s.commit(ctx, append(closing, *end)...)
}

// advance does the one thing that the state calls for, and returns an end if there is none.
func (s *Session) advance(ctx context.Context) (*event.End, error) {
	if err := cmp.Or(ctx.Err(), s.regard(ctx)); err != nil {
		return nil, err
	}
	if err := s.commit(ctx, s.flowNews()...); err != nil {
		return nil, err
	}
	if err := s.heed(ctx); err != nil {
		return nil, err
	}
	task, limits := &s.state.task, s.limits()
	undoing := len(s.state.open) > 0 && s.state.open[0].Undoes != ""
	switch {
	case len(task.rollback) > 0 && !undoing:
		return nil, s.undoNext(ctx)
	case s.state.aside && len(s.state.open) > 0:
		return s.gate(ctx)
	case s.state.aside:
		return &event.End{Reason: event.Done}, nil
	case task.stuck && len(s.state.open) > 0:
		return nil, s.commit(ctx, s.state.abandonCalls("a rollback failed")...)
	case len(s.state.open) > 0:
		return s.gate(ctx)
	case task.handover != nil:
		return &event.End{Reason: event.Handoff, Text: task.handover.Report, Form: &task.handover.Form}, nil
	case task.stuck || task.failures >= limits.MaxFailures:
		return nil, s.handOver(ctx)
	case len(s.nextPart()) > 0:
		return nil, s.commit(ctx, s.nextPart()...)
	case task.answer != "" && (task.finished || len(s.unfinished()) == 0):
		return &event.End{Reason: event.Done, Text: strings.Join(append(slices.Clone(task.agenda.said), task.answer), "\n\n")}, nil
	case task.answer != "" && task.refused:
		return &event.End{Reason: event.Handoff, Text: "The task is not done: you said no, so " + strings.Join(s.unfinished(), " and ") + " did not run."}, nil
	case task.answer != "" && task.broken:
		return nil, s.handOver(ctx)
	case task.answer != "":
		return nil, s.commit(ctx, event.Hint{Cause: event.Unfinished, Text: prompt.Unfinished(s.unfinished())})
	case !task.chosen && s.aids(aidSelection):
		return nil, s.chooseSkill(ctx)
	case task.steps >= limits.MaxSteps && task.course.again == nil:
		return &event.End{Reason: event.StepLimit, Text: fmt.Sprintf("Stopped at the limit of %d steps.", limits.MaxSteps)}, nil
	case task.rut.depth >= hopelessRut && s.aids(aidRepair):
		return nil, s.handOver(ctx)
	}
	if choice, err := s.chooseForPart(ctx); err != nil || len(choice) > 0 {
		return nil, cmp.Or(err, s.commit(ctx, choice...))
	}
	if work := s.flowWork(ctx); len(work) > 0 {
		return nil, s.commit(ctx, work...)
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
		return fmt.Errorf("%w: %w", ErrJournal, err)
	}
	for _, e := range events {
		s.state.apply(e)
		s.observer.Event(e)
	}
	return nil
}
