package skills

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"

	"cinch/skills/internal/scan"
)

// materialise returns the folder, shared by all sessions, that holds a snapshot.
// A copy that differs from the snapshot in any way is made again.
func (l *Library) materialise(ctx context.Context, hash string, files []File) (string, error) {
	unlock, err := l.lock(ctx, hash)
	if err != nil {
		return "", err
	}
	defer unlock()
	folder := l.cache("snapshots", hash)
	if matches(folder, files) {
		return folder, nil
	}
	if err := os.RemoveAll(folder); err != nil {
		return "", err
	}
	return folder, scan.Write(folder, files, 0o444)
}

func matches(folder string, files []File) bool {
	return !slices.ContainsFunc(files, func(file File) bool {
		target := filepath.Join(folder, file.Path)
		info, err := os.Lstat(target)
		if err != nil || !info.Mode().IsRegular() || runtime.GOOS != "windows" && file.Executable != (info.Mode()&0o100 != 0) {
			return true
		}
		content, err := os.ReadFile(target)
		return err != nil || scan.HashOf(content) != file.Hash
	})
}

// linkTree gives a snapshot a second path. Hard links keep ../ meaningful, which symbolic ones would not.
func linkTree(from, to string, files []File) error {
	for _, file := range files {
		target := filepath.Join(to, file.Path)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if os.Link(filepath.Join(from, file.Path), target) != nil {
			if err := scan.Write(to, []File{file}, 0o444); err != nil {
				return err
			}
		}
	}
	return nil
}

// Collect deletes the snapshots that no skill and no session refers to, and the shelves of sessions that died.
func (l *Library) Collect(ctx context.Context) error {
	hashes, err := l.catalog.Collect(ctx)
	if err != nil {
		return fmt.Errorf("collect snapshots: %w", err)
	}
	for _, hash := range hashes {
		err = errors.Join(err, os.RemoveAll(l.cache("snapshots", hash)), os.RemoveAll(l.cache("locks", hash)))
	}
	shelves, readErr := os.ReadDir(l.cache("shelves"))
	if !errors.Is(readErr, fs.ErrNotExist) {
		err = errors.Join(err, readErr)
	}
	for _, shelf := range shelves {
		lock := flock.New(l.cache("shelves", shelf.Name(), shelfLock), flock.SetFlag(os.O_RDONLY))
		if abandoned, _ := lock.TryLock(); abandoned {
			err = errors.Join(err, lock.Close(), os.RemoveAll(l.cache("shelves", shelf.Name())))
		}
	}
	return err
}
