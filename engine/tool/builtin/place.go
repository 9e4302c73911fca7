package builtin

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/tool"
	"cinch/skills"
)

// place is a path that a file tool may touch. It is only ever opened through an
// os.Root on root, so a link swapped in after the check cannot lead outside.
type place struct {
	root string
	// rel is relative to root, with links resolved.
	rel string
	// name is how the model and the user know it.
	name     string
	readOnly bool
}

func (p place) abs() string { return filepath.Join(p.root, p.rel) }

// locate is the one way from a path that the model wrote to the file system.
func (c Config) locate(ctx context.Context, request tool.Request, written string) (place, error) {
	abs := filepath.Clean(written)
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(c.Workspace, abs)
	}
	if _, inWorkspace := within(c.Workspace, abs); !inWorkspace {
		if inside, ok := strings.CutPrefix(path.Clean(filepath.ToSlash(written)), skills.Root+"/"); ok {
			return c.locateOnShelf(ctx, request, inside)
		}
	}
	resolved, err := resolveLinks(abs)
	if err != nil {
		return place{}, tool.Errorf(tool.Forbidden, "%s cannot be followed: %v.", written, err)
	}
	folder, err := c.Shelf.FolderOf(ctx, resolved)
	if err != nil {
		return place{}, skillError(err)
	}
	if rel, ok := within(c.Workspace, resolved); ok {
		if c.hidden(resolved) {
			return place{}, tool.Errorf(tool.Forbidden, "%s is protected: it holds credentials or cinch's own data. Do without it.", written)
		}
		return place{root: c.Workspace, rel: rel, name: filepath.ToSlash(rel)}, nil
	}
	if rel, ok := within(folder, resolved); ok && folder != "" {
		return place{root: folder, rel: rel, name: written, readOnly: true}, nil
	}
	return place{}, tool.Errorf(tool.Forbidden, "%s is outside the workspace. Use a path inside it, such as notes.txt.", written)
}

func (c Config) locateOnShelf(ctx context.Context, request tool.Request, inside string) (place, error) {
	name, rel, _ := strings.Cut(inside, "/")
	folder, err := c.Shelf.Folder(ctx, name, snapshots(request))
	if err != nil {
		return place{}, skillError(err)
	}
	return place{root: folder, rel: filepath.Clean(filepath.FromSlash(rel)), name: skills.Root + "/" + inside, readOnly: true}, nil
}

// locateToRead also tries the loaded skills, whose instructions name their files by relative path.
func (c Config) locateToRead(ctx context.Context, request tool.Request, written string) (place, error) {
	found, err := c.locate(ctx, request, written)
	if filepath.IsAbs(written) || err == nil && found.exists() {
		return found, err
	}
	for _, skill := range slices.Backward(request.History.Loaded()) {
		inSkill, err := c.locate(ctx, request, path.Join(skills.Root, skill.Name, filepath.ToSlash(written)))
		if err == nil && inSkill.readOnly && inSkill.exists() {
			return inSkill, nil
		}
	}
	return found, err
}

func (p place) exists() bool {
	_, err := os.Lstat(p.abs())
	return err == nil
}

// hidden ignores a hidden folder that holds the workspace itself: the user chose to work there.
func (c Config) hidden(abs string) bool {
	return slices.ContainsFunc(c.Hidden, func(hidden string) bool {
		_, covers := within(hidden, abs)
		_, holdsWorkspace := within(hidden, c.Workspace)
		return covers && !holdsWorkspace
	})
}

func within(folder, abs string) (rel string, ok bool) {
	rel, err := filepath.Rel(folder, abs)
	return rel, err == nil && filepath.IsLocal(rel)
}

// resolveLinks resolves as much of a path as exists.
func resolveLinks(abs string) (string, error) {
	resolved, err := filepath.EvalSymlinks(abs)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(abs) == abs {
		return resolved, err
	}
	if _, err := os.Lstat(abs); err == nil {
		return "", errors.New("it is a link to nothing")
	}
	parent, err := resolveLinks(filepath.Dir(abs))
	return filepath.Join(parent, filepath.Base(abs)), err
}
