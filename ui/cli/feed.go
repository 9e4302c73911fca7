package cli

import (
	"context"
	"strings"
	"sync"

	"cinch/engine"
	"cinch/skills"
	"cinch/ui/tui"
)

// libraryFeed keeps the library current while the TUI runs, and tells the TUI of its state.
type libraryFeed struct {
	library *skills.Library
	updates chan tui.Library
	// changed wakes the embedding.
	changed chan struct{}

	mu                    sync.Mutex
	state                 tui.Library
	syncFault, embedFault string
}

// publish replaces an update that the TUI has not taken yet.
func (f *libraryFeed) publish(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
	f.state.Notice = strings.TrimSpace(f.syncFault + " " + f.embedFault)
	select {
	case <-f.updates:
	default:
	}
	f.updates <- f.state
}

func (f *libraryFeed) watch(ctx context.Context) {
	refreshed := func(report skills.Report, syncErr error) {
		menu, menuErr := f.library.Menu(ctx)
		names, namesErr := f.library.Names(ctx, skills.User)
		revision, revisionErr := f.library.Revision(ctx)
		faults := report.Errors
		for _, err := range []error{syncErr, menuErr, namesErr, revisionErr} {
			if err != nil {
				faults = append(faults, err.Error())
			}
		}
		f.publish(func() {
			f.state.Menu, f.state.Total, f.state.Revision = engine.MenuEntries(menu), len(names), string(revision)
			// A skill's warning stays up until the next edit of any skill.
			if faults = append(faults, warningLines(report.Warnings, 1)...); len(faults)+len(report.Added)+len(report.Changed)+len(report.Deprecated) > 0 {
				f.syncFault = strings.Join(faults, " ")
			}
		})
		select {
		case f.changed <- struct{}{}:
		default:
		}
	}
	refreshed(skills.Report{}, nil)
	f.library.Watch(ctx, refreshed)
}

func (f *libraryFeed) embed(ctx context.Context) {
	if !f.library.HasEmbedder() {
		f.publish(func() { f.embedFault = "Search is on keywords only." })
		return
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-f.changed:
		}
		err := f.library.Embed(ctx, func(done, total int) {
			f.publish(func() { f.state.Indexed, f.state.ToIndex = done, total })
		})
		f.publish(func() {
			if f.embedFault, f.state.Indexed = "", f.state.ToIndex; err != nil {
				f.embedFault = "Indexing stopped, so search is on keywords only: " + err.Error()
			}
		})
	}
}
