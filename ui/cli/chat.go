package cli

import (
	"context"
	"strings"
	"sync"

	"cinch/engine"
	"cinch/skills/lint"
	"cinch/ui/tui"
)

const (
	// historySessions is how many of the latest sessions the composer's history draws on.
	historySessions = 20
	maxCompletions  = 50_000
)

// chat opens the TUI, with draft in its composer.
func (a *app) chat(ctx context.Context, which sessionChoice, draft string) error {
	if (!isTerminal(a.In) || !isTerminal(a.Out)) && !a.flags.Changed("plain") {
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
	// From here on the interface takes the signals: SIGINT interrupts a run, not the program.
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	feed := &libraryFeed{library: s.library, updates: make(chan tui.Library, 1), changed: make(chan struct{}, 1)}
	var background sync.WaitGroup
	background.Go(func() { feed.watch(ctx) })
	background.Go(func() { feed.embed(ctx) })
	defer background.Wait()
	defer stop()
	d := &desk{app: a, ctx: ctx}
	defer d.coolDown()
	opened := d.seat(s)
	if a.plain() {
		return a.converse(ctx, d, opened, draft)
	}
	return tui.Run(ctx, tui.Options{
		Agent: opened.Agent, Session: s.id, Model: s.model.Name(), Workspace: a.workspace, Window: s.model.Window(), MaxSteps: a.settings.MaxSteps,
		History: opened.History, Notices: opened.Notices, Library: feed.updates, Draft: draft, Theme: strings.ToLower(a.settings.Theme),
		Earlier:  func() ([]string, error) { return a.db.Requests(ctx, a.workspace, historySessions) },
		Sessions: sessionList{d}, Models: modelList{d, s.served}, Shelf: shelf{s.library, a.heldAgainst(s.library, lint.Options{})},
		Files: func() []string { return engine.WorkspaceFiles(a.workspace, maxCompletions) },
	})
}
