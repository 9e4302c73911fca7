package skills

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"cinch/skills/gitroot"
	"cinch/skills/secret"
)

// isSecretAmong also knows a secret under a link's name, which a snapshot holds as a file with the same content.
func isSecretAmong(files []File) func(File) bool {
	named := func(file File) bool { return secret.Named(file.Path) && !secret.IsHarmless(file.Path, file.Content) }
	var hashes []string
	for _, file := range files {
		if len(file.Content) > 0 && named(file) {
			hashes = append(hashes, file.Hash)
		}
	}
	// A template may be all that the real one has been filled in with so far.
	return func(file File) bool {
		return named(file) || slices.Contains(hashes, file.Hash) && !secret.IsTemplate(file.Path)
	}
}

// SecretsAmong has a line for each file that is a secret, or holds one.
func SecretsAmong(files []File) (faults []string) {
	isSecret := isSecretAmong(files)
	for _, file := range files {
		if isSecret(file) {
			faults = append(faults, file.Path+" is a secret; take it out")
		} else if secret.Mask(string(file.Content)) != string(file.Content) {
			faults = append(faults, file.Path+" holds what looks like a token or a private key; take it out, or write an example as a row of x")
		}
	}
	return faults
}

// HasSecret reports whether a file of an enabled skill is a secret, and so is kept off the model's shelf.
func (l *Library) HasSecret(ctx context.Context, name, file string) bool {
	skill, err := l.Lookup(ctx, name, User)
	if err != nil {
		return false
	}
	files, _ := l.catalog.Files(ctx, skill.Hash)
	i := slices.IndexFunc(files, func(f File) bool { return f.Path == path.Clean(file) })
	return i >= 0 && isSecretAmong(files)(files[i])
}

// ignoredAmong is true of the files of a folder that a .gitignore in or above it excludes. One that excludes the whole folder says nothing of them.
func ignoredAmong(folder string, files []File) func(File) bool {
	var patterns []gitignore.Pattern
	read := func(content []byte, domain []string) {
		for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
			if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns = append(patterns, gitroot.IgnorePattern(line, domain))
			}
		}
	}
	top, _ := gitroot.Find(folder)
	parts := func(name string) []string {
		rel, _ := filepath.Rel(top, filepath.Join(folder, name))
		return slices.DeleteFunc(strings.Split(filepath.ToSlash(rel), "/"), func(part string) bool { return part == "." })
	}
	own := parts(".")
	for depth := range own {
		content, _ := os.ReadFile(filepath.Join(top, filepath.Join(own[:depth]...), ".gitignore"))
		read(content, own[:depth])
	}
	if len(own) > 0 && gitignore.NewMatcher(patterns).Match(own, true) {
		patterns = nil
	}
	folders := []string{"."}
	for _, file := range files {
		folders = append(folders, path.Dir(file.Path))
	}
	slices.Sort(folders[1:])
	for _, inner := range slices.Compact(folders) {
		content, _ := os.ReadFile(filepath.Join(folder, inner, ".gitignore"))
		read(content, parts(inner))
	}
	matcher := gitignore.NewMatcher(patterns)
	return func(file File) bool {
		return file.Path != "SKILL.md" && !IsManifest(file.Path) && matcher.Match(parts(file.Path), false)
	}
}
