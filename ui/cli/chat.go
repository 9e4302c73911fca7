package cli

import (
	"context"
	"sync"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/skills"
	"cinch/ui/tui"
)

// chat opens the TUI, with draft in its composer.
func (a *app) chat(ctx context.Context, which sessionChoice, draft string) error {
	if !isTerminal(a.In) || !isTerminal(a.Out) {
		return usagef("the terminal interface needs a terminal; in a script, use `cinch run PROMPT`")
	}
	a.holdNotices = true
	s, err := a.openSession(ctx, which)
	if err != nil {
		return err
	}
	if err := a.connect(ctx, s); err != nil {
		return err
	}
	// From here on the TUI takes the signals: SIGINT interrupts a run, not the program.
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	feed := &libraryFeed{library: s.library, updates: make(chan tui.Library, 1), changed: make(chan struct{}, 1)}
	var background sync.WaitGroup
	background.Go(func() { feed.watch(ctx) })
	background.Go(func() { feed.embed(ctx) })
	defer background.Wait()
	defer stop()
	return tui.Run(ctx, tui.Options{
		Agent: agent{s}, Session: s.id, Model: s.model.Name(), Workspace: a.workspace, Window: s.model.Window(), MaxSteps: a.settings.MaxSteps,
		History: s.history, Notices: a.notices, Library: feed.updates, Draft: draft,
	})
}

// agent is a session as the TUI sees it.
type agent struct{ *session }

func (a agent) Run(ctx context.Context, input engine.Input, observer event.Observer) error {
	defer a.library.PauseEmbedding()()
	_, err := a.session.Run(ctx, input, observer)
	return err
}

func (a agent) SkillNames(ctx context.Context) ([]string, error) {
	return a.library.Names(ctx, skills.User)
}
