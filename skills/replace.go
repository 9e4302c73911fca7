package skills

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ReplaceFile leaves an existing file as it was unless all of content is on disk. mode is for a new file.
func ReplaceFile(path string, content []byte, mode fs.FileMode) error {
	err := swapIn(path, content, mode)
	// The inner error would name the temporary file.
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func swapIn(path string, content []byte, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return os.WriteFile(path, content, mode)
		}
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return fs.ErrPermission
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	// A name that ends in ~ is no part of a skill, should it be left behind.
	draft, err := os.CreateTemp(filepath.Dir(path), ".cinch-*~")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := cmp.Or(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
