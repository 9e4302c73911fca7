package workspace

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"cinch/engine/event"
)

// mostInFolder is how many paths of a new or removed folder are named, before the folder stands for them.
const mostInFolder = 20

// Change is one path that differs between two snapshots. A side on which it does not exist is nil.
type Change struct {
	// Path has slashes, and ends in one for a folder.
	Path          string
	Before, After *Entry
	// Old and New are the contents of a text file that is no secret. HasText is set if both sides are known.
	Old, New string
	HasText  bool
	// Withheld is set when they have a line of a secret, as a copy of one does.
	Withheld bool
}

// Diff is what happened between two snapshots.
type Diff struct {
	Changes []Change
	// Made and Gone hold the outermost folders that came and went.
	Made, Gone          []string
	Repository, Partial bool
}

// Since takes a snapshot, and compares an earlier one with it. That must be the last.
func (t *Tracker) Since(before Snapshot) Diff {
	after := t.Snapshot()
	diff := Diff{Repository: before.repository != after.repository, Partial: before.partial || after.partial}
	diff.compare(before, after, ".")
	for i := range diff.Changes {
		change := &diff.Changes[i]
		old, hasOld := t.text(change.Before)
		now, hasNew := t.text(change.After)
		if hasOld && hasNew && !IsSecret(change.Path) {
			change.Old, change.New, change.HasText = old, now, true
			change.Withheld = sharesLine(old+now, slices.Concat(before.secrets, after.secrets))
		}
	}
	return diff
}

func (t *Tracker) text(entry *Entry) (string, bool) {
	if entry == nil {
		return "", true
	}
	content, kept := t.contents[entry.Hash]
	return content, kept && entry.Mode.IsRegular() && utf8.ValidString(content) && !strings.ContainsRune(content, 0)
}

func (d *Diff) compare(before, after Snapshot, folder string) {
	was, readBefore := before.folders[folder]
	is, readAfter := after.folders[folder]
	if !readBefore || !readAfter {
		return
	}
	for _, name := range namesIn(was, is) {
		old, existed := was[name]
		now, exists := is[name]
		name = path.Join(folder, name)
		switch {
		case existed && exists && old.Mode.IsDir() && now.Mode.IsDir():
			if old.Mode != now.Mode {
				d.Changes = append(d.Changes, Change{Path: name + "/", Before: &old, After: &now})
			}
			d.compare(before, after, name)
		case existed && exists && !old.Mode.IsDir() && !now.Mode.IsDir():
			if !old.sameAs(now) {
				d.Changes = append(d.Changes, Change{Path: name, Before: &old, After: &now})
			}
		default:
			for _, gone := range before.below(name, old, existed) {
				d.Changes = append(d.Changes, Change{Path: gone.path, Before: &gone.Entry})
			}
			for _, made := range after.below(name, now, exists) {
				d.Changes = append(d.Changes, Change{Path: made.path, After: &made.Entry})
			}
			if existed && old.Mode.IsDir() {
				d.Gone = append(d.Gone, name+"/")
			} else if exists && now.Mode.IsDir() {
				d.Made = append(d.Made, name+"/")
			}
		}
	}
}

func namesIn(a, b map[string]Entry) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

func (e Entry) sameAs(other Entry) bool {
	if e.Hash != "" && other.Hash != "" {
		return e.Hash == other.Hash && e.Mode == other.Mode
	}
	return e.sameStat(other) && e.Mode == other.Mode
}

type placed struct {
	path string
	Entry
}

// below lists a file, or the files of a folder. A folder with none, or with many, is listed itself.
func (s Snapshot) below(name string, entry Entry, exists bool) (files []placed) {
	if !exists {
		return nil
	}
	if !entry.Mode.IsDir() {
		return []placed{{name, entry}}
	}
	for _, inner := range namesIn(s.folders[name], nil) {
		files = append(files, s.below(path.Join(name, inner), s.folders[name][inner], true)...)
	}
	if len(files) == 0 || len(files) > mostInFolder {
		return []placed{{name + "/", entry}}
	}
	return files
}

// Touched is the diff as the journal keeps it.
func (d Diff) Touched() *event.Touched {
	touched := &event.Touched{Repository: d.Repository, Partial: d.Partial}
	for _, change := range d.Changes {
		switch {
		case change.Before == nil:
			touched.Created = append(touched.Created, change.Path)
		case change.After == nil:
			touched.Removed = append(touched.Removed, change.Path)
		default:
			touched.Changed = append(touched.Changed, change.Path)
		}
		if change.Shrunk() {
			touched.Shrunk = append(touched.Shrunk, event.Change{Path: change.Path, Before: change.Before.Hash, After: change.After.Hash})
		}
	}
	for paths, folders := range map[*[]string][]string{&touched.Created: d.Made, &touched.Removed: d.Gone} {
		for _, folder := range folders {
			if !slices.Contains(*paths, folder) {
				*paths = append(*paths, folder)
			}
		}
	}
	return touched
}

// Only keeps the change of one path.
func (d Diff) Only(name string) Diff {
	return Diff{Changes: slices.DeleteFunc(d.Changes, func(c Change) bool { return c.Path != name })}
}

// Unified is empty for a change with no text to show.
func (c Change) Unified() string {
	if c.Withheld {
		return ""
	}
	from, to := c.Path, c.Path
	if c.Before == nil {
		from = "/dev/null"
	} else if c.After == nil {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, c.Old, c.New)
}

// Shrunk reports whether a file is still there, with half of its lines or fewer.
func (c Change) Shrunk() bool {
	return c.HasText && c.After != nil && filledLines(c.Old) > 0 && 2*filledLines(c.New) <= filledLines(c.Old)
}

func filledLines(text string) (n int) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			n++
		}
	}
	return n
}

// modeChange is the new permissions, if they differ from the old.
func (c Change) modeChange() (fs.FileMode, bool) {
	if c.Before == nil || c.After == nil {
		return 0, false
	}
	return c.After.Mode.Perm(), c.Before.Mode.Perm() != c.After.Mode.Perm()
}
