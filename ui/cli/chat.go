package cli

import (
	"context"
	"sync"
	"time"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/skills"
	"cinch/ui/tui"
)

// keepLoadedEvery is less than the five minutes for which Ollama keeps a model that another client used last.
const keepLoadedEvery = 4 * time.Minute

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
	warming, stopWarming := context.WithCancel(ctx)
	defer stopWarming()
	// The first request meets the same failures, and reports them.
	if warm, err := s.Warmup(ctx); err == nil {
		background.Go(func() { _ = warm(warming) })
	}
	if loader, ok := s.model.(model.Loader); ok {
		var keep pulse
		keep.start(keepLoadedEvery, func(time.Duration) { _ = loader.Load(ctx) })
		background.Go(func() { <-ctx.Done(); keep.stop() })
	}
	return tui.Run(ctx, tui.Options{
		Agent: agent{s, stopWarming}, Session: s.id, Model: s.model.Name(), Workspace: a.workspace, Window: s.model.Window(), MaxSteps: a.settings.MaxSteps,
		History: s.history, Notices: a.notices, Library: feed.updates, Draft: draft,
	})
}

// agent is a session as the TUI sees it.
type agent struct {
	*session
	stopWarming func()
}

func (a agent) Run(ctx context.Context, input engine.Input, observer event.Observer) error {
	if a.NeedsModel(input) {
		a.stopWarming()
	}
	defer a.library.PauseEmbedding()()
	_, err := a.session.Run(ctx, input, observer)
	return err
}

func (a agent) SkillNames(ctx context.Context) ([]string, error) {
	return a.library.Names(ctx, skills.User)
}
