package workspace

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"cinch/engine/event"
	"cinch/skills/secret"
)

const (
	// mostInFolder is how many paths of a new or removed folder are named, before the folder stands for them.
	mostInFolder = 20
	// A step's diff has the text of mostTexts files, of up to maxText bytes each.
	mostTexts = 200
	maxText   = 1 << 20
)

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

// Between compares two snapshots. byAgent is set if only its commands ran between them.
func (t *Tracker) Between(ctx context.Context, before, after Snapshot, byAgent bool) (diff Diff, err error) {
	deltas, err := compare(ctx, t.store, "", before.top, after.top)
	if byAgent {
		t.noteMade(deltas)
	}
	diff.Partial = slices.ContainsFunc(after.Unrecorded, func(u Unrecorded) bool { return u.IsFolder && !u.IsPackages })
	deltas = slices.DeleteFunc(deltas, func(d delta) bool {
		_, rest, isGits := inGit(d.path)
		diff.Repository = diff.Repository || isGits && (isState(rest) || d.after == nil && strings.HasPrefix(rest, "objects")) &&
			!t.sameStaged(ctx, d.path, d.before, d.after)
		return isGits || same(d.before, d.after)
	})
	for len(deltas) > 0 {
		first, name := deltas[0], t.options.name(deltas[0].path)
		if first.before.isFolder() == first.after.isFolder() {
			diff.Changes, deltas = append(diff.Changes, t.changeOf(first)), deltas[1:]
			continue
		}
		end := 1
		for end < len(deltas) && strings.HasPrefix(deltas[end].path, first.path+"/") {
			end++
		}
		diff.Changes, deltas = append(diff.Changes, t.wholeFolder(deltas[:end])...), deltas[end:]
		if first.before.isFolder() {
			diff.Gone = append(diff.Gone, name+"/")
		} else {
			diff.Made = append(diff.Made, name+"/")
		}
	}
	for i := range diff.Changes[:min(len(diff.Changes), mostTexts)] {
		t.addText(ctx, &diff.Changes[i], maxText, before, after)
	}
	return diff, err
}

func (t *Tracker) changeOf(d delta) Change {
	change := Change{Path: t.options.name(d.path), Before: d.before, After: d.after}
	if d.before.isFolder() || d.after.isFolder() {
		change.Path += "/"
	}
	return change
}

// wholeFolder lists the files of a folder that came or went. One with none or with many, or a tool's new cache, is listed itself.
func (t *Tracker) wholeFolder(deltas []delta) (changes []Change) {
	folder := deltas[0]
	// A file may have taken its place, or given it its own.
	if file := folder; folder.before != nil && folder.after != nil {
		if folder.before.isFolder() {
			file.before, folder.after = nil, nil
		} else {
			file.after, folder.before = nil, nil
		}
		changes = append(changes, t.changeOf(file))
	}
	files := slices.DeleteFunc(slices.Clone(deltas[1:]), func(d delta) bool { return d.before.isFolder() || d.after.isFolder() })
	isCache := slices.ContainsFunc(files, func(d delta) bool { return d.before == nil && d.path == folder.path+"/"+cacheTag })
	if len(files) == 0 || len(files) > mostInFolder || isCache {
		files = []delta{folder}
	}
	for _, file := range files {
		changes = append(changes, t.changeOf(file))
	}
	return changes
}

func (t *Tracker) addText(ctx context.Context, change *Change, limit int64, snapshots ...Snapshot) {
	old, hasOld := t.text(ctx, change.Before, limit)
	now, hasNew := t.text(ctx, change.After, limit)
	if !hasOld || !hasNew || secret.Named(change.Path) {
		return
	}
	change.Old, _ = Decode(old)
	change.New, _ = Decode(now)
	change.HasText = true
	for _, s := range snapshots {
		change.Withheld = change.Withheld || sharesLine(change.Old+change.New, s.secretTexts)
	}
}

// text is a file's bytes, if it is not binary.
func (t *Tracker) text(ctx context.Context, entry *Entry, limit int64) (string, bool) {
	if entry == nil {
		return "", true
	}
	if !entry.Mode.IsRegular() || entry.Hash == "" || entry.Stamp.Size > limit {
		return "", false
	}
	content, err := t.Content(ctx, entry.Hash)
	return content, err == nil && (!strings.ContainsRune(content, 0) || EncodingOf(content).IsWide())
}

// sharesLine reports whether a text has a line of one of the secrets. A very short line, such as a brace, tells nothing.
func sharesLine(text string, secrets []string) bool {
	const telling = 4
	for _, said := range secrets {
		for line := range strings.Lines(said) {
			if line = strings.TrimSpace(line); len(line) > telling && strings.Contains(text, line) {
				return true
			}
		}
	}
	return false
}

// Touched is the diff as the journal keeps it.
func (d Diff) Touched() *event.Touched {
	touched := &event.Touched{Repository: d.Repository, Partial: d.Partial, Undefined: d.undefined()}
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
