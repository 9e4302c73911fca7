// Package engine runs a session: the loop between the model and its tools. The parts that it joins are in internal.
package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"cinch/engine/event"
	"cinch/engine/internal/brief"
	"cinch/engine/internal/decide"
	"cinch/engine/internal/gate"
	"cinch/engine/internal/task"
	"cinch/engine/internal/workspace"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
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
	Dialects dialect.Chooser
	// SpeedFolder, if set, remembers how fast each model reads.
	SpeedFolder string
	MaxSteps    int
	// MaxReply is the most tokens of one reply, or 0 for a share of the window.
	MaxReply int
	// Check is a command that must exit 0 before a task is done.
	Check string
	Think bool
	// Yes approves every call whose approval need not be personal. It answers no question.
	Yes bool
	// IsLast, if set, reports whether the process ends with a run that ends for this reason. Its jobs then end first.
	IsLast func(event.Reason) bool
	// Observe journals the verdicts of rules, allow-lists and flows, and enforces none. It is for measuring them in a scratch workspace.
	Observe bool
	// Without names the aids that are turned off, or AllAids.
	Without []string
	// Silence is how long the server may send nothing. With zero there is no limit, and no failed request is tried again.
	Silence time.Duration
	// Plan, if set, plans each call that the rules let through in its tool's place, and so can fail it or stand in for it.
	Plan func(tool.Tool, context.Context, tool.Request) (tool.Plan, error)
}

// Session is one conversation. All that it knows is folded from its journal,
// so opening it again after a crash and running it on are the same thing.
// It is not safe for concurrent use.
type Session struct {
	config  Config
	state   *task.State
	journal *journal
	tools   *gate.Toolbox
	gate    *gate.Gate
	runner  *gate.Runner
	server  *decide.Server
	decider *decide.Decider
	library *brief.Library
	framer  *brief.Framer
	scout   *brief.Scout
}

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
	s := &Session{config: config, state: task.Fold(history), server: &decide.Server{Silence: config.Silence, SpeedFolder: config.SpeedFolder}}
	s.journal = &journal{session: config.ID, store: config.Journal, state: s.state}
	s.tools = gate.NewToolbox(s.state, config.Tools, config.Skills, config.Remote)
	s.decider = &decide.Decider{
		State: s.state, Server: s.server, Workspace: config.Tools.Workspace,
		Live: s.journal.Live, Think: config.Think, Rescue: config.aids(aidRescue), Repair: config.aids(aidRepair),
	}
	s.gate = gate.New(s.tools, gate.Options{
		Session: config.ID, Observe: config.Observe, Lenient: config.aids(aidLeniency), Plan: config.Plan,
		Speed: s.decider.Speed, KnownSpeed: s.decider.KnownSpeed,
	})
	s.runner = &gate.Runner{Gate: s.gate, Journal: s.journal, Watch: gate.NewWatch(s.state, config.Tools, config.aids(aidEffects)), Unattended: config.Yes}
	s.scout = &brief.Scout{State: s.state, World: config.Tools, Speed: s.decider.Speed}
	s.library = &brief.Library{State: s.state, Skills: config.Skills}
	s.framer = &brief.Framer{
		State: s.state, Library: s.library, Workspace: config.Tools.Workspace, Notes: config.Notes,
		Dialects: config.Dialects, MaxReply: config.MaxReply, Demonstrates: config.aids(aidDemonstrations),
	}
	if config.aids(aidLeniency) {
		s.decider.Spell = s.tools.Spelled
	}
	if config.Yes {
		s.SetMode(AutoMode)
	}
	return s, history, nil
}

// Use sets the model for later runs.
func (s *Session) Use(m model.Model) { s.server.Model = m }

// Frame is the session's present frame. It is zero before the first request.
func (s *Session) Frame() event.Frame { return s.state.Frame }

func (s *Session) reframe(ctx context.Context) ([]event.Body, error) {
	// Native tools are part of the prefix, which an allow-list must not cost the server.
	if s.config.Observe || s.state.Conversation.IsNative() {
		return s.framer.Frame(ctx, s.server.Model, s.tools.Specs())
	}
	return s.framer.Frame(ctx, s.server.Model, s.tools.Allowed())
}

// NeedsModel reports whether Use must be called before the input is run.
// Showing a waiting form or a finished answer again needs none, and neither does a command.
func (s *Session) NeedsModel(input Input) bool {
	text := strings.TrimSpace(input.Text)
	if _, unloads := unloadCommand(text); unloads || isCheckpointCommand(text) || input.Rewind > 0 || input.Compact {
		return false
	}
	return input.Answer != nil || input.Command != "" || text != "" || s.state.Calls.Waiting() == nil && !s.state.Task.Finished
}

// Warmup returns a function that has the server load the model and read the conversation so far, so that the next
// request finds both ready. It changes nothing in the session, and may run beside it.
func (s *Session) Warmup(ctx context.Context) (func(context.Context) error, error) {
	if err := s.tools.Update(ctx); err != nil {
		return nil, err
	}
	frames, err := s.reframe(ctx)
	if err != nil {
		return nil, err
	}
	conversation := s.state.Conversation.Branch()
	for _, frame := range frames {
		conversation.Apply(frame)
	}
	request := conversation.Aside("Hello.", nil)
	request.Think = s.config.Think
	return s.server.Warmup(request), nil
}

// WithTimeout makes a run end as failed, and say why, once it has taken this long. With zero there is no limit.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("the run timed out after %s", limit))
}

// MenuEntries converts the library's menu for the journal and the screen.
func MenuEntries(menu skills.Menu) []event.MenuEntry { return brief.MenuEntries(menu) }

// WorkspaceFiles lists up to limit of the files that git would not ignore, the shallowest first.
func WorkspaceFiles(root string, limit int) []string { return workspace.Files(root, limit) }
