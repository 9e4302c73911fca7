package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cinch/engine/event"
	"cinch/engine/internal/workspace"
	"cinch/engine/tool"
)

// Restore takes back changes, which are in the order that they were made, and returns the files' names.
// If any file has changed since, it stops there before it has touched one.
func (c Config) Restore(ctx context.Context, changes []event.Change) ([]string, error) {
	var order []string
	current, wanted := map[string]string{}, map[string]string{}
	for _, change := range slices.Backward(changes) {
		if _, known := current[change.Path]; !known {
			hash, err := c.restored(change.Path).hash()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", change.Path, err)
			}
			order, current[change.Path], wanted[change.Path] = append(order, change.Path), hash, hash
		}
		// A write that failed, or an undo that was cut short, left the file as it was before.
		if now := wanted[change.Path]; now != change.After && now != change.Before && now != firstBefore(changes, change.Path) {
			return nil, fmt.Errorf("%s has changed since the agent wrote it", change.Path)
		}
		wanted[change.Path] = change.Before
	}
	for _, path := range order {
		if wanted[path] == current[path] {
			continue
		}
		if err := c.putBack(ctx, c.restored(path), wanted[path]); err != nil {
			return nil, fmt.Errorf("restore %s: %w", path, err)
		}
	}
	slices.Sort(order)
	return order, c.removeFolders(changes)
}

// removeFolders removes those that the changes made, unless something else is in them by now.
func (c Config) removeFolders(changes []event.Change) error {
	root, err := os.OpenRoot(c.Workspace)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, change := range slices.Backward(changes) {
		folder := filepath.FromSlash(change.Path)
		for range change.Folders {
			folder = filepath.Dir(folder)
			if info, err := root.Lstat(folder); err == nil && info.IsDir() {
				_ = root.Remove(folder) // It fails on a folder that is not empty.
			}
		}
	}
	return nil
}

func firstBefore(changes []event.Change, path string) string {
	return changes[slices.IndexFunc(changes, func(c event.Change) bool { return c.Path == path })].Before
}

func (c Config) restored(path string) place {
	return place{root: c.Workspace, rel: filepath.FromSlash(path), name: path}
}

// hash is empty for a file that does not exist.
func (p place) hash() (string, error) {
	content, err := p.readWhole()
	if failure, ok := errors.AsType[*tool.Error](err); ok && failure.Code == tool.NotFound {
		return "", nil
	}
	return workspace.Hash(content), err
}

func (c Config) putBack(ctx context.Context, p place, hash string) error {
	if hash != "" {
		content, err := c.Keeper.Checkpoint(ctx, hash)
		if err != nil {
			return err
		}
		return p.replace(string(content))
	}
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Remove(p.rel)
}
