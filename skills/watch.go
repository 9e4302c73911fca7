package skills

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle lets an editor finish saving.
	settle = 80 * time.Millisecond
	// pollInterval is used only where the system will not watch all the folders.
	pollInterval = 700 * time.Millisecond
)

func (l *Library) setWatched(dirs []string, reset bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if reset {
		l.watched = nil
	}
	l.watched = append(l.watched, dirs...)
}

// Watch refreshes the library whenever a skill's file changes or another process
// changes the catalog, and tells refreshed each time. A change in one of the folders
// in also counts too. It returns when ctx ends.
func (l *Library) Watch(ctx context.Context, refreshed func(Report, error), also ...string) {
	w := &watcher{library: l, also: also, inside: map[string]bool{}}
	var events chan fsnotify.Event
	var failures chan error
	if notifier, err := fsnotify.NewWatcher(); err == nil {
		defer notifier.Close()
		w.notifier, events, failures = notifier, notifier.Events, notifier.Errors
	}
	_ = os.MkdirAll(filepath.Dir(l.bell()), 0o700) // If this fails, so does the watch, and polling takes over.
	due := w.cover()
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if due == nil && w.matters(event.Name) {
				due = time.After(settle)
			}
		case <-failures:
			due = time.After(settle)
		case <-due:
			report, err := l.Refresh(ctx)
			if ctx.Err() == nil {
				refreshed(report, err)
			}
			due = w.cover()
		}
	}
}

type watcher struct {
	library  *Library
	notifier *fsnotify.Watcher
	also     []string
	// inside holds the folders in which every change matters.
	inside map[string]bool
	// roots are watched from above too, since they may not exist yet.
	roots []string
}

// cover watches the folders that the last refresh saw. It returns when to refresh
// again regardless: a file may have changed before its folder was watched.
func (w *watcher) cover() <-chan time.Time {
	if w.notifier == nil {
		return time.After(pollInterval)
	}
	l := w.library
	l.mu.Lock()
	dirs := slices.Concat(l.watched, w.also, []string{filepath.Dir(l.bell())})
	l.mu.Unlock()
	clear(w.inside)
	for _, dir := range dirs {
		w.inside[dir] = true
	}
	w.roots, _ = l.usualPlaces()
	for _, source := range l.Sources() {
		if source.Kind == Folder || source.Kind == trial {
			w.roots = append(w.roots, source.Location)
		}
	}
	for _, root := range w.roots {
		dirs = append(dirs, nearestFolder(filepath.Dir(root)))
	}
	watching := map[string]bool{}
	for _, dir := range w.notifier.WatchList() {
		watching[dir] = true
	}
	for _, dir := range dirs {
		if !watching[dir] && w.notifier.Add(dir) != nil {
			return time.After(pollInterval)
		}
	}
	if len(w.notifier.WatchList()) > len(watching) {
		return time.After(settle)
	}
	return nil
}

func (w *watcher) matters(path string) bool {
	return w.inside[filepath.Dir(path)] || w.inside[path] || slices.ContainsFunc(w.roots, func(root string) bool { return within(path, root) })
}

func nearestFolder(dir string) string {
	for dir != filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}
