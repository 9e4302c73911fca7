package scan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// FindGiven scans what an author named: a SKILL.md, a skill's folder, or a folder with skills below it.
// It returns that folder too, and fails rather than pass over a part of it or find nothing.
func FindGiven(path string) (root string, tree Tree, err error) {
	info, err := os.Stat(path)
	switch root = path; {
	case err != nil:
		return "", Tree{}, err
	case info.IsDir():
	case strings.EqualFold(filepath.Base(path), Main):
		root = filepath.Dir(path)
	default:
		return "", Tree{}, fmt.Errorf("%s is not a %s; give a skill's folder, or a folder of skills", path, Main)
	}
	absolute, err := filepath.Abs(root)
	if err != nil {
		return "", Tree{}, err
	}
	tree, err = Find(absolute, false)
	if err = errors.Join(append(tree.Unreadable, err)...); err == nil && len(tree.Skills) == 0 {
		err = fmt.Errorf("there is no %s in or below %s", Main, path)
	}
	return root, tree, err
}

// Names lists the paths of the skill's files within it.
func (f *Folder) Names() []string {
	names := make([]string, len(f.files))
	for i, file := range f.files {
		names[i] = file.path
	}
	return names
}
