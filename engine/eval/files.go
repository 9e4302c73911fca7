package eval

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/sandbox"
)

const maxCopiedFile = 16 << 20

// files is what a workspace starts with, by name. It may be written as a list of files to copy.
type files map[string]file

// file is written as its content, or as {from: PATH}.
type file struct {
	From    string `json:"from"`
	content string
}

func (f *files) UnmarshalJSON(data []byte) error {
	if !isList(data) {
		return decodeStrictly(data, (*map[string]file)(f))
	}
	var paths []string
	err := decodeStrictly(data, &paths)
	*f = files{}
	for _, path := range paths {
		name := path
		if !filepath.IsLocal(name) {
			name = filepath.Base(path)
		}
		(*f)[name] = file{From: path}
	}
	return err
}

func (f *file) UnmarshalJSON(data []byte) error {
	if isMapping(data) {
		type plain file
		return decodeStrictly(data, (*plain)(f))
	}
	return decodeStrictly(data, &f.content)
}

func (f file) MarshalJSON() ([]byte, error) { return []byte(jsonText(f.content)), nil }

// load reads the files that are to be copied, from the first of the folders that has each.
func (f files) load(folders ...string) error {
	for name, source := range f {
		if source.From == "" {
			continue
		}
		var content []byte
		var err error
		for _, folder := range folders {
			if content, err = readUpTo(beside(folder, source.From), maxCopiedFile+1); err == nil {
				break
			}
		}
		if err != nil {
			return fmt.Errorf("files: %w", err)
		}
		if len(content) > maxCopiedFile {
			return fmt.Errorf("files: %s is over the limit of %d MiB", source.From, maxCopiedFile>>20)
		}
		f[name] = file{content: string(content)}
	}
	return nil
}

func (f files) inScratchFolder() (string, error) {
	folder, err := os.MkdirTemp("", "cinch-eval-")
	if err != nil {
		return "", err
	}
	if err := f.write(folder); err != nil {
		return "", errors.Join(err, sandbox.RemoveScratch(folder))
	}
	return filepath.EvalSymlinks(folder)
}

func (f files) write(workspace string) error {
	for name, file := range f {
		path := filepath.Join(workspace, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		mode := os.FileMode(0o644)
		if strings.HasPrefix(file.content, "#!") {
			mode = 0o755
		}
		if err := os.WriteFile(path, []byte(file.content), mode); err != nil {
			return err
		}
	}
	return nil
}

func beside(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// locate resolves a case's paths from its file. A case within a skill's folder tests that skill.
func (c *Case) locate(path string) error {
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return err
	}
	for i, written := range c.Skills {
		c.Skills[i] = beside(folder, written)
		if _, err := os.ReadDir(c.Skills[i]); err != nil {
			return fmt.Errorf("skills: %w", err)
		}
	}
	c.file = path
	if skill := enclosingSkill(folder); skill != "" {
		c.Skills = slices.Insert(slices.DeleteFunc(c.Skills, func(other string) bool { return other == skill }), 0, skill)
		return c.Files.load(folder, skill)
	}
	return c.Files.load(folder)
}

func enclosingSkill(folder string) string {
	const maxDepth = 3
	for range maxDepth {
		entries, _ := os.ReadDir(folder)
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") }) {
			return folder
		}
		folder = filepath.Dir(folder)
	}
	return ""
}

// differing lists the paths that two readings of a workspace disagree on.
func differing(before, after map[string]string) (paths []string) {
	for path := range before {
		if _, kept := after[path]; !kept {
			paths = append(paths, path)
		}
	}
	for path, content := range after {
		if old, existed := before[path]; !existed || old != content {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
