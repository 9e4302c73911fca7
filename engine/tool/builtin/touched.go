package builtin

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool"
)

// maxWatched bounds the look before and after each command to a few milliseconds.
const maxWatched = 2000

// census holds the workspace's files and folders. It is nil for a workspace that is too large.
type census map[string]fs.FileInfo

func (c Config) census() census {
	found := census{}
	// What cannot be listed cannot be reported on either.
	_ = filepath.WalkDir(c.Workspace, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(c.Workspace, path)
		switch {
		case err != nil || name == ".":
			return nil //nolint:nilerr // The rest of the walk is still worth having.
		case len(found) == maxWatched:
			found = nil
			return fs.SkipAll
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			found[filepath.ToSlash(name)] = info
		}
		return nil
	})
	return found
}

// since is nil unless both are whole.
func (now census) since(before census) *event.Touched {
	if now == nil || before == nil {
		return nil
	}
	touched := &event.Touched{}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		switch is, was := now[name], before[name]; {
		case was == nil:
			touched.Created = append(touched.Created, name)
		case is.Mode() != was.Mode() || !is.IsDir() && (is.Size() != was.Size() || !is.ModTime().Equal(was.ModTime()) || !os.SameFile(is, was)):
			touched.Changed = append(touched.Changed, name)
		}
	}
	touched.Removed = slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(name string) bool { return now[name] != nil })
	return touched
}

// report tells the model what a silent command did, which it would otherwise guess.
func (c Config) report(ctx context.Context, request tool.Request, touched event.Touched, command string) string {
	const shown = 5
	var facts []string
	for i, names := range [][]string{touched.Created, touched.Changed, touched.Removed} {
		verb := []string{"Created ", "Changed ", "Removed "}[i]
		if len(names) > shown {
			facts = append(facts, verb+count(len(names), "path")+".")
		} else if len(names) > 0 {
			facts = append(facts, verb+strings.Join(names, ", ")+".")
		}
	}
	switch {
	// What git does to its own folder is not watched.
	case slices.Contains(strings.Fields(command), "git"):
		return ""
	case len(facts) == 0:
		return "\n[No file changed.]"
	}
	if written := slices.Concat(touched.Created, touched.Changed); len(written) == 1 && strings.Contains(command, ">") {
		facts = append(facts, c.peek(ctx, request, written[0]))
	}
	return "\n[" + strings.TrimSpace(strings.Join(facts, " ")) + "]"
}

// peek quotes a very short file, if read_file would show it unasked.
func (c Config) peek(ctx context.Context, request tool.Request, path string) string {
	const short = 60
	where, err := c.locateToRead(ctx, request, path)
	if err != nil || where.readApproval() != nil {
		return ""
	}
	content, err := where.readWhole()
	if err != nil || len(content) > short {
		return ""
	}
	return fmt.Sprintf("It holds %q.", strings.TrimSpace(content))
}
